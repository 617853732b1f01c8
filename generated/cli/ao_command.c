/* Tangled from noweb/7-programs/ao_command.nw; edit that file. */
#include "cli/ao_report.h"
#include "cli/sweep.h"

static void run(job *j, char **argv)
{
    bool print = false;
    const char *sweep = NULL;
    json_object *sets = json_object_new_array();
    setting options[] = {
        {"--set", TEXTS, &sets, "section.key=value",
         .help = "change a parameter; may be repeated"},
        {"--sweep", TEXT, &sweep, "section.key=V1,V2,...",
         .help = "run once for each value; with -o it can resume"},
        {"--print-config", FLAG, &print, "",
         .help = "print the parameters as YAML, and stop"},
        {0}};
    read_arguments(j, options, argv);
    if (sweep && !print) {
        run_sweep(j, sets, sweep);
        json_object_put(sets);
        return;
    }
    ao_config *c = read_config(j, sets, NULL);
    json_object_put(sets);
    if (print) {
        if (j->output || j->plot)
            die(WRONG_CALL, "--print-config writes to standard output, and "
                            "takes no -o or --plot");
        if (!j->json)
            print_config(c);
        return;
    }
    size_t bytes = 0, frames = c->o.settle_frames + c->frames;
    start_on_cpu(j);
    load_config(c, j);
    must(j, sw_ao_estimate_bytes(j->ctx, &c->o, &bytes));
    sw_ao_telemetry t = {.size = sizeof t};
    bool keep = j->output || j->plot;
    if (keep) {
        must(j, sw_memory_check(j->ctx, 6 * frames * sizeof(double)));
        double *all = lasting(4 * frames, sizeof *all);
        t = (sw_ao_telemetry){sizeof t, all, all + frames, all + 2 * frames,
                              all + 3 * frames};
    }

    start(j, bytes);
    sw_ao *ao = NULL;
    sw_ao_summary s = {.size = sizeof s};
    sw_budget_summary b = {.size = sizeof b};
    must(j, sw_ao_create(j->ctx, &c->o, &ao));
    must(j, sw_ao_run(ao, frames, &t));
    must(j, sw_ao_summarize(ao, &s));
    must(j, sw_ao_budget(j->ctx, &c->o, &b));
    report_ao(j, c, ao, &s, &b, keep ? &t : NULL);
    sw_ao_destroy(ao);
    free_config(c);
}

static void show_keys(void)
{
    puts("\n--print-config lists every key of the parameter file, with its "
         "default.");
}

const command ao_command = {
    "ao",
    "[FILE.yaml]",
    "Simulate an adaptive-optics loop, by default on the GMT",
    "skyweave ao --set telescope.pupil=circle --set sensor.lenslets=16",
    run,
    show_keys};
