/* Tangled from noweb/6-files/constants.nw; edit that file. */
#include "src/constants.h"
#include <yaml.h>

static const yaml_node_t *value_of(yaml_document_t *d, const yaml_node_t *map,
                                   const char *key, yaml_node_type_t type)
{
    if (!map || map->type != YAML_MAPPING_NODE)
        return NULL;
    for (const yaml_node_pair_t *p = map->data.mapping.pairs.start;
         p < map->data.mapping.pairs.top; p++) {
        const yaml_node_t *name = yaml_document_get_node(d, p->key),
                          *value = yaml_document_get_node(d, p->value);
        if (name->type == YAML_SCALAR_NODE &&
            !strcmp((const char *)name->data.scalar.value, key) &&
            value->type == type)
            return value;
    }
    return NULL;
}

/* Reads the first block of a type, if there is one. */
static void read_block(sw_call *call, yaml_document_t *d, const char *type,
                       sw_text *t, sw_rows *rows)
{
    const yaml_node_t *list =
        value_of(d, yaml_document_get_root_node(d), "DATA", YAML_SEQUENCE_NODE);
    for (const yaml_node_item_t *item = list ? list->data.sequence.items.start
                                             : NULL;
         item && item < list->data.sequence.items.top && !rows->count; item++) {
        const yaml_node_t *block = yaml_document_get_node(d, *item);
        const yaml_node_t *kind = value_of(d, block, "type", YAML_SCALAR_NODE),
                          *data = value_of(d, block, "data", YAML_SCALAR_NODE);
        if (!kind || !data ||
            strcmp((const char *)kind->data.scalar.value, type) != 0)
            continue;
        sw_record r = {(const char *)data->data.scalar.value,
                       .line = data->start_mark.line + 2};
        for (; *r.start && sw_ok(call);
             r.line++, r.start += r.length + (r.start[r.length] != '\0')) {
            r.length = sw_min_size(strcspn(r.start, "\n"), 1000);
            sw_split(call, t, ' ', r, &t->row);
            size_t wanted = strlen(type) - strlen("tabulated"), sound = 0;
            double v[3] = {NAN, NAN, NAN};
            for (size_t k = 0; k < wanted; k++)
                sound += sw_read_cell(sw_field(&t->row, k), v + k,
                                      &(char){0}) != SW_CELL_TEXT;
            if (t->row.count && (t->row.count != wanted || sound != wanted))
                sw_fail(call, SW_EFILE,
                        "%s, line %zu: a line of \"%s\" must have %zu numbers",
                        t->name, r.line, type, wanted);
            bool only_k = !strcmp(type, "tabulated k");
            if (t->row.count)
                sw_add_row(call, rows, v[0], only_k ? NAN : v[1],
                           only_k ? v[1] : v[2]);
        }
    }
}

void sw_read_constants(sw_call *call, char *file, sw_text *t, sw_rows *rows)
{
    yaml_parser_t parser;
    yaml_document_t d;
    if (!yaml_parser_initialize(&parser)) {
        sw_fail(call, SW_ENOMEM, "no memory to read %s", t->name);
        return;
    }
    yaml_parser_set_input_string(&parser, (const unsigned char *)file,
                                 strlen(file));
    if (yaml_parser_load(&parser, &d)) {
        sw_rows n = {0};
        read_block(call, &d, "tabulated nk", t, rows);
        read_block(call, &d, "tabulated k", t, rows);
        read_block(call, &d, "tabulated n", t, rows->count ? &n : rows);
        for (size_t i = 0, j = 0; n.count > 1 && i < rows->count; i++) {
            double *row = rows->values + 3 * i;
            while (j + 2 < n.count && n.values[3 * j + 3] < row[0])
                j++;
            const double *low = n.values + 3 * j, *high = low + 3;
            if (isnan(row[1]) && row[0] >= low[0] && row[0] <= high[0])
                row[1] = low[1] + (high[1] - low[1]) * (row[0] - low[0]) /
                                      (high[0] - low[0]);
        }
        free(n.values);
        yaml_document_delete(&d);
    } else if (!parser.problem) {
        sw_fail(call, SW_ENOMEM, "no memory to read %s", t->name);
    } else {
        sw_fail(call, SW_EFILE, "%s, line %zu: not YAML: %s", t->name,
                parser.problem_mark.line + 1, parser.problem);
    }
    yaml_parser_delete(&parser);
    if (!rows->count)
        sw_fail(call, SW_EFILE,
                "%s has no tabulated n or k; a formula is not read", t->name);
    sw_name_columns(t, "wavelength_um", "n", "k");
}
