/* Tangled from noweb/7-programs/ao_keys.nw; edit that file. */
#include "cli/ao_keys.h"

sw_parameters *read_parameters(job *j, json_object *sets,
                               const char *const *swept)
{
    sw_parameters *p = NULL;
    must(j, sw_parameters_create(j->ctx, &p));
    if (j->operand)
        must(j, sw_parameters_read(j->ctx, p, j->operand));
    for (size_t k = 0, n = json_object_array_length(sets);
         k < n || swept[k - n]; k++) {
        sw_status status = sw_parameters_set(
            j->ctx, p,
            k < n ? json_object_get_string(json_object_array_get_idx(sets, k))
                  : swept[k - n]);
        if (status == SW_EINVAL)
            die(WRONG_CALL, "%s: %s", k < n ? "--set" : "--sweep",
                sw_message(j->ctx));
        must(j, status);
    }
    must(j, sw_parameters_check(j->ctx, p));
    return p;
}

static void note(void *user, const sw_parameter *p)
{
    json_object_object_add(
        user, p->name,
        p->kind == SW_KEY_FLAG     ? json_object_new_boolean(p->number != 0)
        : p->kind == SW_KEY_WHOLE  ? json_object_new_uint64((uint64_t)p->number)
        : p->kind == SW_KEY_NUMBER ? number_json(p->number)
                                   : json_object_new_string(as_utf8(p->text)));
}

void record_parameters(job *j, const sw_parameters *p)
{
    must(j, sw_parameters_list(j->ctx, p, false, note, j->parameters));
}

double parameter(job *j, const sw_parameters *p, const char *name)
{
    double x = NAN;
    must(j, sw_parameters_get(j->ctx, p, name, &x));
    return x;
}

size_t frames_to_run(job *j, const sw_parameters *p)
{
    return (size_t)(parameter(j, p, "loop.settle_frames") +
                    parameter(j, p, "loop.frames"));
}
