/* JCAMP-DX, which the table reader knows by its first label. */
#include "fuzz/input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size >= 7 && !memcmp(data, "##TITLE", 7))
        read_table(as_file(data, size));
    return 0;
}
