/* Tangled from noweb/7-programs/info_command.nw; edit that file. */
#include "cli/commands.h"

static void run(job *j, char **argv)
{
    read_arguments(j, (setting[]){{0}}, argv);
    size_t n = 1 + sw_gpu_count();
    double *gpu = lasting(4 * n, sizeof *gpu), *units = gpu + n,
           *available = units + n, *total = available + n;
    json_object *list = json_object_new_array();
    json_object_object_add(j->results, "devices", list);
    start_on_cpu(j);
    for (size_t k = 0; k < n; k++) {
        sw_device_info d = {.size = sizeof d};
        must(j, k ? sw_gpu_describe(j->ctx, k - 1, &d)
                  : sw_context_describe(j->ctx, &d));
        const char *device = k ? format("cuda:%zu", k - 1) : "cpu";
        gpu[k] = (double)k - 1;
        units[k] = (double)d.multiprocessors;
        available[k] = (double)d.free_bytes;
        total[k] = (double)d.total_bytes;
        json_object *entry = json_object_new_object();
        json_object_object_add(entry, "device", json_object_new_string(device));
        json_object_object_add(entry, "name", json_object_new_string(d.name));
        json_object_object_add(
            entry, "capability",
            number_json(k ? (double)d.capability / 10 : NAN));
        json_object_object_add(entry, "multiprocessors", number_json(units[k]));
        json_object_object_add(entry, "free_bytes", number_json(available[k]));
        json_object_object_add(entry, "total_bytes", number_json(total[k]));
        json_object_array_add(list, entry);
        say(j, device, "%s, %zu %s, %.1f of %.1f GB free", d.name,
            d.multiprocessors,
            k ? format("multiprocessors, capability %.1f",
                       (double)d.capability / 10)
              : "threads",
            1e-9 * available[k], 1e-9 * total[k]);
    }
    start(j, 0);
    write_product(j, &(product){.table = "DEVICES",
                                .rows = n,
                                .columns = (product_column[]){
                                    {"gpu", "", .values = gpu},
                                    {"multiprocessors", "", .values = units},
                                    {"free_bytes", "byte", .values = available},
                                    {"total_bytes", "byte", .values = total},
                                    {0}}});
    if (j->plot) {
        FILE *script = begin_plot(1, 1);
        const char *frame = format("set xrange [-1.5:%g]; set xtics 1; set "
                                   "yrange [0:*]; set style data boxes",
                                   (double)n - 1.5);
        plot_curve(script,
                   (curve_panel){"Free memory", "GPU number (-1 is the CPU)",
                                 "memory (GB)", n, gpu, available, 1e-9,
                                 .extra = frame});
        end_plot(script);
    }
}

const command info_command = {
    "info",
    "",
    "List the processors, and say which would be used",
    "skyweave info --json",
    run,
    NULL};
