/* Tables of text, ECSV, IPAC and refractiveindex.info. */
#include "fuzz/input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!is_fits(data, size))
        read_table(as_file(data, size));
    return 0;
}
