/* Tangled from noweb/7-programs/parameters.nw; edit that file. */
#include "cli/parameters.h"
#include <yaml.h>

typedef struct {
    yaml_document_t document;
    const char *source, *folder;
    bool is_file, said_something;
    parameter_fn *take;
    void *user;
} walk;

static const char *place(const walk *w, yaml_mark_t mark)
{
    return w->is_file ? format("%s:%zu:%zu: ", w->source, mark.line + 1,
                               mark.column + 1)
                      : "--set: ";
}

static const char *word_of(walk *w, int key)
{
    const yaml_node_t *name = yaml_document_get_node(&w->document, key);
    return name->type == YAML_SCALAR_NODE
               ? (const char *)name->data.scalar.value
               : "?";
}

static void visit(walk *w, const char *key, yaml_mark_t mark,
                  const yaml_node_t *node, int depth)
{
    parameter p = {key, place(w, mark), "", 0, w->folder};
    if (depth > 8)
        die(WRONG_CALL, "%s%s is nested too deeply", p.where, key);
    if (node->type == YAML_SCALAR_NODE) {
        p.text = (const char *)node->data.scalar.value;
        if (node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
            (!strcmp(p.text, "null") || !strcmp(p.text, "~")))
            p.text = "";
        w->take(w->user, &p);
    } else if (node->type == YAML_SEQUENCE_NODE) {
        const yaml_node_item_t *items = node->data.sequence.items.start;
        p.text = NULL;
        p.items = (size_t)(node->data.sequence.items.top - items);
        w->take(w->user, &p);
        for (size_t k = 0; k < p.items; k++) {
            const yaml_node_t *item =
                yaml_document_get_node(&w->document, items[k]);
            visit(w, format("%s.%zu", key, k), item->start_mark, item,
                  depth + 1);
        }
    } else {
        const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
        if (pair == node->data.mapping.pairs.top && *key)
            w->take(w->user, &p);
        for (; pair < node->data.mapping.pairs.top; pair++) {
            const yaml_node_t *name =
                yaml_document_get_node(&w->document, pair->key);
            const char *word = word_of(w, pair->key);
            bool merges = strcmp(word, "<<") == 0;
            if (merges && pair != node->data.mapping.pairs.start)
                die(WRONG_CALL, "%sput << first in its section",
                    place(w, name->start_mark));
            const char *inner =
                merges ? key : format("%s%s%s", key, *key ? "." : "", word);
            for (const yaml_node_pair_t *before =
                     node->data.mapping.pairs.start;
                 before < pair; before++)
                if (strcmp(word_of(w, before->key), word) == 0)
                    die(WRONG_CALL, "%s%s is given twice",
                        place(w, name->start_mark), inner);
            visit(w, inner, name->start_mark,
                  yaml_document_get_node(&w->document, pair->value), depth + 1);
        }
    }
}

static void load(walk *w, yaml_parser_t *parser, const char *key)
{
    for (bool more = true; more;) {
        if (!yaml_parser_load(parser, &w->document)) {
            if (!parser->problem)
                die(FAILED_JOB, "no memory to read %s", w->source);
            if (parser->error == YAML_READER_ERROR)
                die(WRONG_CALL,
                    "%s: %s at byte %zu; a parameter file is text in UTF-8",
                    w->source, parser->problem, parser->problem_offset);
            bool token = strstr(parser->problem, "cannot start any token") ||
                         strstr(parser->problem, "tab");
            die(WRONG_CALL, "%snot valid YAML: %s%s",
                place(w, parser->problem_mark), parser->problem,
                token ? "; look for a tab or a stray character" : "");
        }
        const yaml_node_t *root = yaml_document_get_root_node(&w->document);
        more = root != NULL;
        bool empty = !root || (root->type == YAML_SCALAR_NODE &&
                               !root->data.scalar.length);
        if (!empty && !*key && root->type != YAML_MAPPING_NODE)
            die(WRONG_CALL,
                "%sexpected lines of \"key: value\"; see skyweave ao "
                "--print-config",
                place(w, root->start_mark));
        w->said_something |= !empty;
        if (!empty)
            visit(w, key, root->start_mark, root, 0);
        yaml_document_delete(&w->document);
    }
    yaml_parser_delete(parser);
}

void read_parameter_file(const char *path, parameter_fn *take, void *user)
{
    FILE *file = strcmp(path, "-") ? fopen(path, "rb") : stdin;
    if (!file || (ungetc(getc(file), file) == EOF && ferror(file)))
        die(FAILED_JOB, "cannot read %s: %s", path, strerror(errno));
    const char *slash = strrchr(path, '/');
    walk w = {.source = path,
              .folder =
                  format("%.*s", slash ? (int)(slash + 1 - path) : 0, path),
              .is_file = true,
              .take = take,
              .user = user};
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser))
        die(FAILED_JOB, "no memory to read %s", w.source);
    yaml_parser_set_input_file(&parser, file);
    load(&w, &parser, "");
    fclose(file);
    if (!w.said_something)
        warn(format("%s is empty, so the defaults are used", path));
}

void read_assignment(const char *assignment, parameter_fn *take, void *user)
{
    const char *text = strchr(assignment, '=');
    if (!text || text == assignment)
        die(WRONG_CALL, "--set \"%s\" must be written section.key=value",
            assignment);
    char *key = lasting(strlen(assignment), 1), *end = key;
    for (const char *c = assignment; c < text; c++)
        if (*c != ']')
            *end++ = (char)(*c == '[' ? '.' : *c);
    if (text[1] != '[' && text[1] != '{') {
        take(user, &(parameter){key, "--set: ", text + 1, 0, ""});
        return;
    }
    walk w = {.source = "--set", .folder = "", .take = take, .user = user};
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser))
        die(FAILED_JOB, "no memory to read %s", w.source);
    yaml_parser_set_input_string(&parser, (const unsigned char *)text + 1,
                                 strlen(text + 1));
    load(&w, &parser, key);
}
