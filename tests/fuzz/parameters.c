/* The parameters of skyweave ao: a file or, after "--set ", an assignment. */
#include "cli/ao_keys.h"
#include "fuzz/input.h"
#include <setjmp.h>
#include <stdarg.h>
#include <yaml.h>

/* The command leaves it to the system to clear up after die. Here die returns
 * to the fuzzer, so the reader is compiled with a note of what it has open. */
static yaml_parser_t *open_parser;
static yaml_document_t *open_document;
static bool from_file;
static jmp_buf refusal;

#define yaml_parser_load(p, d) \
    yaml_parser_load(open_parser = (p), open_document = (d))
#define yaml_parser_delete(p) (open_parser = NULL, yaml_parser_delete(p))
#include "cli/parameters.c"

_Noreturn void die(int code, const char *text, ...)
{
    va_list values;
    va_start(values, text);
    int length = vsnprintf(NULL, 0, text, values);
    va_end(values);
    REQUIRE(code == WRONG_CALL && length > 0);
    yaml_parser_t *parser = open_parser;
    if (parser) {
        if (from_file)
            fclose(parser->input.file);
        yaml_document_delete(open_document);
        yaml_parser_delete(parser);
    }
    longjmp(refusal, 1);
}

void warn(const char *text)
{
    REQUIRE(*text);
}

static void check_config(const ao_config *c)
{
    REQUIRE(c->o.layer_count >= 1 && c->o.layer_count <= SW_MAX_LAYERS);
    REQUIRE(c->o.off_axis_count <= SW_MAX_OFF_AXIS);
    for (const setting *s = c->keys; s->name; s++)
        if (s->given && (s->kind == NUMBER || s->kind == WHOLE)) {
            double x = s->kind == NUMBER ? *(double *)s->value
                                         : (double)*(size_t *)s->value;
            REQUIRE(x >= s->low && x <= s->high);
        }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    from_file = size < 6 || memcmp(data, "--set ", 6) != 0;
    job j = {.operand = from_file ? as_file(data, size) : NULL,
             .parameters = json_object_new_object()};
    json_object *parameters = j.parameters, *sets = json_object_new_array();
    if (!from_file)
        json_object_array_add(sets, json_object_new_string_len(
                                        (const char *)data + 6, (int)size - 6));
    if (!setjmp(refusal))
        check_config(read_config(&j, sets, NULL));
    json_object_put(sets);
    json_object_put(parameters);
    end_program();
    return 0;
}
