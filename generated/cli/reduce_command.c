/* Tangled from noweb/7-programs/reduce_command.nw; edit that file. */
#include "cli/exposures.h"
#include "cli/reduce_report.h"

static void run(job *j, char **argv)
{
    size_t modes = 22;
    double post_height_m = NAN, rotation_deg = 0;
    telescope t;
    setting *options = telescope_options(
        &t, (const setting[]){
                {"--post-height-m", NUMBER, &post_height_m, "Z",
                 "of POST (as far beyond the focus as PRE is before)",
                 ABOVE_ZERO, .high = 1e10},
                {"--rotation-deg", NUMBER, &rotation_deg, "A",
                 "the camera's turn, from +x towards +y of the mask (0)", -360,
                 .high = 360},
                {"--modes", WHOLE, &modes, "N", "Zernike terms to fit (22)", 4,
                 .high = SW_MAX_ZERNIKE},
                {0}});
    find_setting((setting *[]){options, NULL}, "--detector-height-m")->help =
        "of PRE, above the vertex (23.9)";
    read_arguments(j, options, argv);
    if (j->operand_count < 2)
        die(WRONG_CALL, "name two exposures, before and beyond the focus");
    if (!strcmp(t.mask, "none"))
        die(WRONG_CALL, "--mask none leaves no spots to reduce");
    start(j, 0);
    exposure e[2] = {{j->operands[0], .height_m = t.height_m},
                     {j->operands[1], .height_m = post_height_m}};
    for (size_t k = 0; k < 2; k++) {
        open_exposure(j, &t, &e[k]);
        json_object_object_add(j->parameters, k ? "post" : "pre",
                               json_object_new_string(as_utf8(e[k].path)));
    }
    t.height_m = e[0].height_m;
    sw_hartmann_options o = settle_telescope(j, &t);
    e[0].height_m = t.height_m;
    post_height_m = e[1].height_m = isnan(e[1].height_m)
                                        ? 2 * o.focal_length_m - t.height_m
                                        : e[1].height_m;
    record(j, options);
    sw_hartmann *test;
    must(j, sw_hartmann_create(j->ctx, &o, &test));
    sw_holes_free(&t.holes);
    for (size_t k = 0; k < 2; k++)
        locate_spots(j, &t, test, sw_from_degrees(rotation_deg), &e[k]);
    size_t holes = sw_hartmann_hole_count(test);
    reduction r = {modes,
                   holes,
                   lasting(modes, sizeof(double)),
                   lasting(modes, sizeof(double)),
                   lasting(holes, sizeof(sw_reduced_ray)),
                   {.size = sizeof r.summary}};
    must(j, sw_hartmann_reduce(test, e[0].height_m, e[0].spots, e[1].height_m,
                               e[1].spots, modes, r.zernike_m, r.error_m,
                               r.rays, &r.summary));
    say(j, "spots", "%zu of %zu holes, at %g and %g m", r.summary.spots_used,
        holes, e[0].height_m, e[1].height_m);
    report_mirror(j, &o, &r);
    sw_hartmann_destroy(test);
}

static void show_sources(void)
{
    puts("\nPRE and POST are FITS images or tables of spots. The heights, "
         "diameter,\nfocal length and pixel that they give take the place of "
         "the defaults.");
}

const command reduce_command = {
    "hartmann-reduce",
    "PRE POST",
    "Recover a mirror's figure from two Hartmann exposures",
    "skyweave hartmann --zernike-um 8=0.2 --photons 1e8 -o pre.fits &&\n  "
    "skyweave hartmann --zernike-um 8=0.2 --photons 1e8 -o post.fits \\\n    "
    "--detector-height-m 24.148 &&\n  skyweave hartmann-reduce pre.fits "
    "post.fits",
    run,
    show_sources};
