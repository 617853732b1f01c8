/* Tables of text, ECSV, IPAC and refractiveindex.info. */
#include "fuzz/input.h"

/* An input that ends in ~ is given twice, with blank lines between, so that the
 * reader must refill its buffer part of the way through the second copy. */
static const char *straddling(const uint8_t *data, size_t size)
{
    static char text[2 * SW_MAX_LINE_BYTES];
    size_t second = SW_MAX_LINE_BYTES - size / 2;
    memset(text, ' ', second);
    memcpy(text, data, size);
    text[size] = text[second - 1] = '\n';
    memcpy(text + second, data, size);
    return as_file(text, second + size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    bool twice = size && size < SW_MAX_LINE_BYTES / 2 && data[size - 1] == '~';
    if (!is_fits(data, size))
        read_table(twice ? straddling(data, size - 1) : as_file(data, size));
    return 0;
}
