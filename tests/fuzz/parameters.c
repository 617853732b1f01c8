/* The parameters of an instrument: a file or, after "--set ", an assignment. */
#include "fuzz/input.h"

static void check_value(void *user, const sw_parameter *p)
{
    REQUIRE(!user && *p->name);
    if (*p->text && (p->kind == SW_KEY_NUMBER || p->kind == SW_KEY_WHOLE))
        REQUIRE(p->number >= p->low && p->number <= p->high);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sw_context *ctx = context();
    sw_parameters *p = NULL;
    REQUIRE(sw_parameters_create(ctx, &p) == SW_OK);
    char *yaml = NULL, *text = size < 6 || memcmp(data, "--set ", 6) != 0
                                   ? NULL
                                   : strndup((const char *)data + 6, size - 6);
    sw_status status = text ? sw_parameters_set(ctx, p, text)
                            : sw_parameters_read(ctx, p, as_file(data, size));
    status =
        status ? status : sw_parameters_list(ctx, p, false, check_value, NULL);
    REQUIRE(status == SW_OK || (status == SW_EINVAL && *sw_message(ctx)));
    REQUIRE(status || sw_parameters_print(ctx, p, &yaml) == SW_OK);
    free(yaml);
    free(text);
    sw_parameters_destroy(p);
    return 0;
}
