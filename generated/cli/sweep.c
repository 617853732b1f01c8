/* Tangled from noweb/7-programs/sweep.nw; edit that file. */
#include "cli/sweep.h"
#include "cli/lots.h"

enum {
    VALUE, /* 0 in an entry, as a value may be text */
    STREHL,
    BUDGET,
    RESIDUAL,
    OFF_AXIS,
    COLUMNS,
    CALIBRATED = COLUMNS
};

/* Runs an instrument into an entry, and returns it as the next one's donor. */
static sw_instrument *run_row(job *j, sw_parameters *p, sw_instrument *donor,
                              FILE *entry)
{
    sw_instrument *x = NULL;
    sw_target_summary axis = {.size = sizeof axis},
                      off = {sizeof off, .strehl = NAN};
    sw_budget_summary b = {sizeof b, .strehl = NAN};
    bool taken = false;
    must(j, sw_parameters_set(j->ctx, p,
                              "science={image_every: 0, wavelengths_m: []}"));
    sw_status status = sw_parameters_build(j->ctx, p, j->seed, &x);
    if (x && donor)
        must(j, sw_instrument_take_calibration(x, donor, &taken));
    if (x)
        sw_instrument_destroy(donor);
    status = status ? status : sw_instrument_run(x, frames_to_run(j, p));
    const char *problem = format("%s", status ? sw_message(j->ctx) : "");
    if (status != SW_EDIVERGED) {
        must(j, status);
        must(j, sw_instrument_summarize_target(x, 0, &axis));
        const sw_status may_lack[] = {
            sw_instrument_summarize_target(x, 1, &off),
            sw_parameters_budget(j->ctx, p, j->seed, &b)};
        for (int k = 0; k < 2; k++)
            must(j, may_lack[k] == SW_EINVAL ? SW_OK : may_lack[k]);
    }
    double found[COLUMNS + 1] = {
        0, axis.strehl, b.strehl, axis.residual_rms_m, off.strehl, x && !taken};
    for (size_t k = STREHL; k < COLUMNS && status; k++)
        found[k] = NAN;
    fwrite(found, sizeof found, 1, entry);
    fprintf(entry, "%s%c", problem, 0);
    return x ? x : donor;
}

static void stamp_key(void *user, const sw_parameter *p)
{
    uint64_t *stamp = user;
    if (p->kind == SW_KEY_FILE &&
        (isnan(p->number) || strcmp(p->name, "telescope.pupil") == 0))
        *stamp = stamp_file(*stamp, p->text);
}

static uint64_t stamp_parameters(job *j, const sw_parameters *p)
{
    uint64_t stamp = FIRST_STAMP;
    must(j, sw_parameters_list(j->ctx, p, false, stamp_key, &stamp));
    return stamp && isnan(parameter(j, p, "telescope.pupil")) &&
                   parameter(j, p, "telescope.phasing") != 0
               ? ~stamp
               : stamp;
}

static uint64_t stamp_of(void *stamps, size_t lot)
{
    return ((uint64_t *)stamps)[lot];
}

void run_sweep(job *j, json_object *sets, const char *sweep)
{
    char *key = format("%s", sweep), *list = strchr(key, '='),
         **texts = lasting(strlen(sweep) + 1, sizeof *texts);
    if (!list || !list[1])
        die(WRONG_CALL, "--sweep is \"%s\"; write it as section.key=v1,v2,...",
            sweep);
    size_t n = 0, width = 0;
    for (; list; list = strchr(list, ',')) {
        *list++ = '\0';
        texts[n++] = list;
    }
    double *cells = lasting(n, COLUMNS * sizeof *cells);
    sw_parameters **configs = lasting(n, sizeof(void *));
    uint64_t *stamps = lasting(n, sizeof *stamps);
    bool numeric = true;
    for (size_t k = 0; k < n; k++) {
        char *end;
        cells[k] = strtod(texts[k], &end);
        numeric &= !*end && isfinite(cells[k]);
        width += escape(texts[k], NULL);
    }
    if (j->operand && (!strcmp(j->operand, "-") || is_stream(j->operand)))
        die(WRONG_CALL,
            "a sweep reads its parameters again for each value, so they must "
            "be in a file, and not in a pipe or on standard input");
    size_t most = 0;
    for (size_t k = 0; k < n; k++) {
        size_t bytes = 0;
        configs[k] = read_parameters(j, sets, format("%s=%s", key, texts[k]));
        record_parameters(j, configs[k]);
        sw_status status =
            sw_parameters_estimate_bytes(j->ctx, configs[k], &bytes);
        must(j, status == SW_EDIVERGED ? SW_OK : status);
        most = bytes > most ? bytes : most;
        stamps[k] = stamp_parameters(j, configs[k]);
        must(j, sw_parameters_set(
                    j->ctx, configs[k],
                    "science.image_every=0")); /* lets its files go */
    }
    json_object_object_del(j->parameters, key);
    json_object_object_add(j->parameters, "sweep",
                           json_object_new_string(as_utf8(sweep)));
    j->shared = true;
    start(j, 2 * most);
    dealer *d = begin_dealing(j, n, stamp_of, stamps);
    sw_instrument *last = NULL;
    for (size_t k = 0; k < n; k++) {
        if (takes_lot(d, k) && takes_batch(d, 0)) {
            last = run_row(j, configs[k], last, begin_entry(d));
            end_entry(d, 0, true);
        }
        sw_parameters_destroy(configs[k]);
    }
    sw_instrument_destroy(last);
    journal *log = gather(d);
    double found[COLUMNS + 1], calibrations = 0;
    char *problem = NULL;
    for (size_t k = 0, room = 0; k < n; k++) {
        FILE *entry = read_entry(log, k);
        read_back(entry, found, sizeof found);
        if (*read_text(entry, &problem, &room))
            warn(format("%s=%s: %s", key, texts[k], problem));
        for (size_t c = STREHL; c < COLUMNS; c++)
            cells[c * n + k] = found[c];
        calibrations += found[CALIBRATED];
    }
    free(problem);
    result(j, "calibrations", calibrations);
    const char *names[COLUMNS] = {"value", "strehl", "budget_strehl",
                                  "residual_rms_m", "off_axis_strehl"};
    product_column columns[COLUMNS + 1] = {{0}};
    json_object *rows = json_object_new_array();
    for (size_t c = 0; c < COLUMNS; c++)
        columns[c] =
            (product_column){names[c], c == RESIDUAL ? "m" : "", cells + c * n,
                             c == VALUE && !numeric ? texts : NULL, width};
    say(j, "sweep", "%s", key);
    say(j, "value", "Strehl  budget  residual (nm)  off axis");
    for (size_t k = 0; k < n; k++) {
        json_object *row = json_object_new_object();
        for (size_t c = 0; c < COLUMNS; c++)
            json_object_object_add(
                row, names[c],
                columns[c].texts ? json_object_new_string(as_utf8(texts[k]))
                                 : number_json(cells[c * n + k]));
        json_object_array_add(rows, row);
        double off = cells[OFF_AXIS * n + k];
        say(j, texts[k], "%-7.3f %-7s %-14.1f %s", cells[STREHL * n + k],
            isnan(cells[BUDGET * n + k])
                ? "-"
                : format("%.3f", cells[BUDGET * n + k]),
            1e9 * cells[RESIDUAL * n + k],
            isnan(off) ? "-" : format("%.3f", off));
    }
    json_object_object_add(j->results, "sweep", rows);
    write_product(j, &(product){.table = "SWEEP", n, .columns = columns});
    if (j->plot) {
        for (size_t k = 0; k < n && !numeric; k++)
            cells[k] = (double)k + 1;
        bool off_axis = false;
        for (size_t k = 0; k < n; k++)
            off_axis |= !isnan(cells[OFF_AXIS * n + k]);
        FILE *script = begin_plot(1, 2);
        const char *label = numeric ? key : sweep;
        plot_curve(
            script,
            (curve_panel){"Strehl ratio",
                          label,
                          "Strehl ratio",
                          n,
                          cells,
                          cells + STREHL * n,
                          1,
                          "set yrange [0:1]; set style data linespoints",
                          false,
                          "on the axis",
                          {n, cells, cells + (off_axis ? OFF_AXIS : BUDGET) * n,
                           off_axis ? "off the axis" : "budget"}});
        plot_curve(
            script,
            (curve_panel){"Residual", label, "rms optical path (nm)", n, cells,
                          cells + RESIDUAL * n, 1e9,
                          .extra =
                              "set yrange [0:*]; set style data linespoints"});
        end_plot(script);
    }
}
