/* Paged files, read as each type. The pages must account for every byte. */
#include "fuzz/input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const size_t widths[] = {4, 8, 4, 1};
    const char *path = as_file(data, size);
    for (int type = SW_PAGE_F32; type <= SW_PAGE_BYTE; type++) {
        sw_pages p;
        if (!accepted(sw_pages_read(context(), path, (sw_page_type)type, &p)))
            continue;
        size_t at = 4, held = 0;
        for (size_t k = 0; k < p.pages; k++) {
            size_t bytes = p.counts[k] * widths[type];
            REQUIRE(at + 4 + bytes <= size &&
                    !memcmp((char *)p.data + held, data + at + 4, bytes));
            at += 4 + bytes;
            held += bytes;
        }
        REQUIRE(at == size && held == p.total * widths[type]);
        sw_pages_free(&p);
    }
    return 0;
}
