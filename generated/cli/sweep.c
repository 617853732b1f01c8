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

/* Runs a system into an entry, and returns it as the next one's donor. */
static sw_ao *run_row(job *j, ao_config *c, sw_ao *donor, FILE *entry)
{
    sw_ao *ao = NULL;
    sw_ao_summary s = {.size = sizeof s};
    sw_budget_summary b = {.size = sizeof b};
    bool taken = false;
    c->o.image_every = c->o.wavelength_count = 0;
    sw_status status = sw_ao_create(j->ctx, &c->o, &ao);
    if (ao && donor)
        must(j, sw_ao_take_calibration(ao, donor, &taken));
    if (ao)
        sw_ao_destroy(donor);
    status =
        status ? status : sw_ao_run(ao, c->o.settle_frames + c->frames, NULL);
    if (status != SW_EDIVERGED) {
        must(j, status);
        must(j, sw_ao_summarize(ao, &s));
        must(j, sw_ao_budget(j->ctx, &c->o, &b));
    }
    double found[COLUMNS + 1] = {0,
                                 s.strehl,
                                 b.strehl,
                                 s.residual_rms_m,
                                 c->o.off_axis_count ? s.off_axis_strehl[0]
                                                     : NAN,
                                 ao && !taken};
    for (size_t k = STREHL; k < COLUMNS && status; k++)
        found[k] = NAN;
    fwrite(found, sizeof found, 1, entry);
    fprintf(entry, "%s%c", status ? sw_message(j->ctx) : "", 0);
    return ao ? ao : donor;
}

static uint64_t stamp_of(void *user, size_t lot)
{
    const ao_config *c = ((ao_config **)user)[lot];
    uint64_t stamp = stamp_file(FIRST_STAMP, c->pupil);
    for (size_t k = 0; k < c->o.layer_count; k++)
        if (c->layers[k].file)
            stamp = stamp_file(stamp, c->layers[k].file);
    return stamp;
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
    ao_config **configs = lasting(n, sizeof(void *));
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
    start_on_cpu(j);
    for (size_t k = 0; k < n; k++) {
        size_t bytes = 0;
        configs[k] = read_config(j, sets, format("%s=%s", key, texts[k]));
        load_config(configs[k], j);
        sw_status status = sw_ao_estimate_bytes(j->ctx, &configs[k]->o, &bytes);
        must(j, status == SW_EDIVERGED ? SW_OK : status);
        most = bytes > most ? bytes : most;
        free_config(configs[k]);
    }
    json_object_object_del(j->parameters, key);
    json_object_object_add(j->parameters, "sweep",
                           json_object_new_string(as_utf8(sweep)));
    j->shared = true;
    start(j, 2 * most);
    dealer *d = begin_dealing(j, n, stamp_of, configs);
    sw_ao *last = NULL;
    for (size_t k = 0; k < n; k++) {
        if (!takes_lot(d, k) || !takes_batch(d, 0))
            continue;
        load_config(configs[k], j);
        last = run_row(j, configs[k], last, begin_entry(d));
        end_entry(d, 0, true);
        free_config(configs[k]);
    }
    sw_ao_destroy(last);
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
        say(j, texts[k], "%-7.3f %-7.3f %-14.1f %s", cells[STREHL * n + k],
            cells[BUDGET * n + k], 1e9 * cells[RESIDUAL * n + k],
            isnan(off) ? "-" : format("%.3f", off));
    }
    json_object_object_add(j->results, "sweep", rows);
    write_product(j, &(product){.table = "SWEEP", n, .columns = columns});
    if (j->plot) {
        for (size_t k = 0; k < n && !numeric; k++)
            cells[k] = (double)k + 1;
        bool off_axis = configs[0]->o.off_axis_count > 0;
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
