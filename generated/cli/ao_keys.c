/* Tangled from noweb/7-programs/ao_keys.nw; edit that file. */
#include "cli/ao_keys.h"
#include <ctype.h>
#include <strings.h>

static void set_layer_count(ao_config *c, size_t count)
{
    for (size_t k = c->o.layer_count; k < count; k++) {
        layer_config *l = &c->layers[k];
        *l = (layer_config){sw_layer_defaults(), 0, NAN, .unit_m = NAN};
        const setting keys[9] = {
            {"fraction", NUMBER, &l->layer.fraction, "",
             "of the turbulence; does not scale a screen", 0, .high = 1},
            {"height_m", NUMBER, &l->layer.height_m, "", "", -1e3, .high = 1e5},
            {"wind_m_s", NUMBER, &l->layer.wind_m_s, "", "", 0, .high = 1e4},
            {"direction_deg", NUMBER, &l->direction_deg, "",
             "of travel, from +x towards +y", -DBL_MAX, .high = DBL_MAX},
            {"screen", TEXT, &l->file, "",
             .help = "a FITS file, instead of drawing the layer"},
            {"periodic", FLAG, &l->layer.periodic, "",
             .help = "whether that screen may repeat"},
            {"pixel_scale_m", NUMBER, &l->pixel_scale_m, "",
             "overrides the screen's header", ABOVE_ZERO, .high = 1e4},
            {"unit_m", NUMBER, &l->unit_m, "",
             "optical path of a value of 1; likewise", ABOVE_ZERO, .high = 1}};
        memcpy(l->keys, keys, sizeof keys);
        for (setting *s = l->keys; s->name; s++)
            s->name = format("atmosphere.layers.%zu.%s", k, s->name);
    }
    c->o.layer_count = count;
}

static ao_config *default_config(void)
{
    ao_config *c = lasting(1, sizeof *c);
    sw_ao_options *o = &c->o;
    *o = sw_ao_defaults();
    c->pupil = "gmt";
    c->phasing = o->phasing;
    c->diameter_m = c->obscuration = c->pixel_scale_m = NAN;
    c->frames = 1000;
    c->camera = sw_camera_defaults();
    c->photons = NAN;
    c->band = o->band;
    const setting keys[] = {
        {"telescope.pupil", TEXT, &c->pupil, "",
         .help = "gmt, circle or a FITS file"},
        {"telescope.phasing", CHOICE, &c->phasing, "none|ideal",
         .help = "or none; for the GMT's segments"},
        {"telescope.diameter_m", NUMBER, &c->diameter_m, "",
         "of a circle (8), or the width of a FITS image", ABOVE_ZERO,
         .high = 1e4},
        {"telescope.obscuration", NUMBER, &c->obscuration, "",
         "of a circle, as a ratio (0)", 0, .high = 1},
        {"telescope.pixel_scale_m", NUMBER, &c->pixel_scale_m, "",
         "of a FITS image, overriding its header", ABOVE_ZERO, .high = 1e4},
        {"telescope.zenith_deg", NUMBER, &c->zenith_deg, "", "", 0, .high = 80},
        {"atmosphere.r0_m", NUMBER, &o->turbulence.r0_m, "",
         "at 500 nm, at the zenith", ABOVE_ZERO, .high = DBL_MAX},
        {"atmosphere.outer_scale_m", NUMBER, &o->turbulence.outer_scale_m, "",
         "may be inf", ABOVE_ZERO, .high = INFINITY},
        {"star.magnitude", NUMBER, &o->magnitude, "",
         "for a diffractive sensor; none for no noise", -5, .high = 40},
        {"star.band", CHOICE, &c->band, "U|B|V|R|I|J|H|K",
         .help = "of that magnitude"},
        {"star.throughput", NUMBER, &o->throughput, "",
         "of air, optics and detector", 0, .high = 1},
        {"star.photons", NUMBER, &c->photons, "",
         "or electrons a frame in a full lenslet", 0, .high = 1e12},
        {"sensor.model", CHOICE, &c->model, "geometric|diffractive",
         .help = "or diffractive"},
        {"sensor.lenslets", WHOLE, &o->lenslets_across, "", "across the pupil",
         1, .high = 1024},
        {"sensor.pixels_per_lenslet", WHOLE, &o->pixels_per_lenslet, "", "", 2,
         .high = 256},
        {"sensor.min_lit_fraction", NUMBER, &o->min_lit_fraction, "",
         "of a valid lenslet", 0, .high = 1},
        {"sensor.wavelength_m", NUMBER, &o->sensor_wavelength_m, "", "", 1e-8,
         .high = 1e-2},
        {"sensor.detector_pixels", WHOLE, &c->camera.detector_pixels, "",
         "across a lenslet; 0 for 10, or pixels_per_lenslet", 0, .high = 64},
        {"sensor.sampling", NUMBER, &c->camera.sampling, "",
         "detector pixels for each lambda/d", 0.1, .high = 32},
        {"sensor.centre", CHOICE, &c->centre, "between|on",
         .help = "four pixels, or on one"},
        {"sensor.centroid", CHOICE, &c->centroid,
         "gravity|thresholded|weighted", .help = "or thresholded, or weighted"},
        {"sensor.threshold", NUMBER, &c->camera.threshold, "",
         "of the brightest pixel", 0, .high = 0.99},
        {"sensor.weight_fwhm_pixels", NUMBER, &c->camera.weight_fwhm_pixels, "",
         "in detector pixels", 0.5, .high = 1e3},
        {"sensor.read_noise_e", NUMBER, &c->camera.read_noise_e, "",
         "electrons rms", 0, .high = 1e6},
        {"sensor.background_e", NUMBER, &c->camera.background_e, "",
         "electrons a pixel and frame", 0, .high = 1e9},
        {"mirror.coupling", NUMBER, &o->coupling, "",
         "between neighbouring actuators", 0.01, .high = 0.9},
        {"loop.rate_hz", NUMBER, &o->rate_hz, "", "", ABOVE_ZERO,
         .high = DBL_MAX},
        {"loop.gain", NUMBER, &o->gain, "", "", 0, .high = DBL_MAX},
        {"loop.delay_frames", NUMBER, &o->delay_frames, "", "", 1, .high = 100},
        {"loop.leak", NUMBER, &o->leak, "", "of the commands, each frame", 0,
         .high = 1},
        {"loop.modes", WHOLE, &o->modes, "", "Karhunen-Loeve modes; 0 for all",
         0, .high = 32000},
        {"loop.svd_cut", NUMBER, &o->svd_cut, "",
         "relative to the largest singular value", 0, .high = 1},
        {"loop.settle_frames", WHOLE, &o->settle_frames, "",
         "run first, and not averaged", 0, .high = 1e12},
        {"loop.frames", WHOLE, &c->frames, "", "run next, and averaged", 1,
         .high = 1e12},
        {"science.wavelength_m", NUMBER, &o->science_wavelength_m, "", "", 1e-8,
         .high = 1e-2},
        {"science.wavelengths_m", LIST, &c->wavelengths, "",
         "a list, for more images", 1e-8, .high = 1e-2},
        {"science.off_axis_arcsec", LIST, &c->off_axis, "",
         "a list of directions", -2000, .high = 2000},
        {"science.direction_deg", LIST, &c->azimuth, "",
         "of all or each, from +x towards +y", -360, .high = 360},
        {"science.image_every", WHOLE, &o->image_every, "",
         "frames; 0 for no images", 0, .high = 1e12},
        {0}};
    _Static_assert(sizeof keys <= sizeof c->keys, "room for the keys");
    memcpy(c->keys, keys, sizeof keys);
    set_layer_count(c, 1);
    return c;
}

/* Whether a key is only the name of a section, with nothing in it. */
static bool is_empty_section(setting *const *tables, const parameter *p)
{
    size_t n = strlen(p->key);
    for (; *tables && p->text && !*p->text; tables++)
        for (const setting *s = *tables; s->name; s++)
            if (strncmp(s->name, p->key, n) == 0 && s->name[n] == '.')
                return true;
    return false;
}

static void take_key(void *config, const parameter *p)
{
    ao_config *c = config;
    size_t k = 0;
    if (strncmp(p->key, "atmosphere.layers", 17) == 0) {
        const char *rest = p->key + 17;
        if (!*rest && !p->text && p->items >= 1 && p->items <= SW_MAX_LAYERS) {
            c->o.layer_count = 0;
            set_layer_count(c, p->items);
            return;
        }
        if (!*rest || (*rest == '.' && !isdigit((unsigned char)rest[1])))
            die(WRONG_CALL,
                "%satmosphere.layers must be a list of 1 to %d layers; a key "
                "of the first is atmosphere.layers.0.wind_m_s",
                p->where, SW_MAX_LAYERS);
        k = *rest == '.' ? strtoul(rest + 1, NULL, 10) : 0;
        if (k > c->o.layer_count || k >= SW_MAX_LAYERS)
            die(WRONG_CALL, "%s%s: the layers so far are numbered 0 to %zu",
                p->where, p->key, c->o.layer_count - 1);
        if (k == c->o.layer_count)
            set_layer_count(c, k + 1);
    }
    setting *tables[] = {c->keys, c->layers[k].keys, NULL};
    if (is_empty_section(tables, p))
        return;
    for (size_t i = 0; c->keys[i].name; i++) {
        setting *s = &c->keys[i];
        size_t n = strlen(s->name);
        if (s->kind != LIST || strncmp(p->key, s->name, n) != 0)
            continue;
        number_list *list = s->value;
        if (!p->key[n] && (!p->text || !*p->text)) {
            list->n = 0;
            return;
        }
        if (p->text && strcmp(p->key + n, format(".%zu", list->n)) == 0) {
            json_object *so_far = setting_json(s);
            const char *longer =
                so_far
                    ? format("%s,%s", json_object_get_string(so_far), p->text)
                    : p->text;
            json_object_put(so_far);
            assign(s, longer, p->where);
            return;
        }
    }
    setting *s = find_setting(tables, p->key, p->where);
    bool unset = s->kind == TEXT
                     ? !*(const char **)s->value
                     : s->kind == NUMBER && isnan(*(double *)s->value);
    if (p->text && !*p->text && unset)
        return;
    if (!p->text || !*p->text)
        die(WRONG_CALL, "%s%s needs %s", p->where, p->key,
            p->text ? "a value" : "one value, not a list");
    bool named = s->value == &c->pupil && (!strcasecmp(p->text, "gmt") ||
                                           !strcasecmp(p->text, "circle"));
    bool relative = s->kind == TEXT && !named && p->text[0] != '/';
    assign(s, relative ? format("%s%s", p->folder, p->text) : p->text,
           p->where);
}

static void settle_config(ao_config *c, job *j)
{
    sw_ao_options *o = &c->o;
    o->pupil = !strcasecmp(c->pupil, "gmt")      ? SW_PUPIL_GMT
               : !strcasecmp(c->pupil, "circle") ? SW_PUPIL_CIRCLE
                                                 : SW_PUPIL_IMAGE;
    if (o->pupil == SW_PUPIL_GMT && !isnan(c->diameter_m))
        die(WRONG_CALL, "telescope.diameter_m is given, but the pupil is gmt; "
                        "set telescope.pupil to circle");
    if (o->pupil != SW_PUPIL_CIRCLE && !isnan(c->obscuration))
        die(WRONG_CALL,
            "telescope.obscuration applies only if telescope.pupil is circle");
    if (!isnan(c->pixel_scale_m) &&
        (o->pupil != SW_PUPIL_IMAGE || !isnan(c->diameter_m)))
        die(WRONG_CALL, "telescope.pixel_scale_m applies only to a FITS pupil "
                        "that is given no diameter_m");
    if (o->pupil == SW_PUPIL_IMAGE && !strpbrk(c->pupil, "./") &&
        access(c->pupil, F_OK))
        die(WRONG_CALL,
            "telescope.pupil is \"%s\"; it must be gmt, circle or a FITS file",
            c->pupil);
    if (o->pupil == SW_PUPIL_CIRCLE) {
        o->diameter_m = c->diameter_m =
            isnan(c->diameter_m) ? o->diameter_m : c->diameter_m;
        o->obscuration = c->obscuration =
            isnan(c->obscuration) ? 0 : c->obscuration;
    }
    o->phasing = (sw_phasing)c->phasing;
    o->seed = j->seed;
    const sw_camera_options usual = sw_camera_defaults(), *camera = &c->camera;
    const struct {
        const char *key;
        bool changed;
    } diffractive[] = {
        {"star.magnitude", !isnan(o->magnitude)},
        {"star.photons", !isnan(c->photons)},
        {"sensor.detector_pixels",
         camera->detector_pixels != usual.detector_pixels},
        {"sensor.sampling", camera->sampling != usual.sampling},
        {"sensor.centre", c->centre != 0},
        {"sensor.centroid", c->centroid != 0},
        {"sensor.threshold", camera->threshold != usual.threshold},
        {"sensor.weight_fwhm_pixels",
         camera->weight_fwhm_pixels != usual.weight_fwhm_pixels},
        {"sensor.read_noise_e", camera->read_noise_e != usual.read_noise_e},
        {"sensor.background_e", camera->background_e != usual.background_e}};
    if (!isnan(c->photons) && !isnan(o->magnitude))
        die(WRONG_CALL, "give star.magnitude or star.photons, not both");
    for (size_t k = 0; k < sizeof diffractive / sizeof *diffractive; k++)
        if (!c->model && diffractive[k].changed)
            die(WRONG_CALL,
                "%s is set, but a star and a detector need sensor.model: "
                "diffractive",
                diffractive[k].key);
    bool band = c->band != (int)sw_ao_defaults().band;
    if (isnan(o->magnitude) &&
        (band || o->throughput != sw_ao_defaults().throughput))
        die(WRONG_CALL, "star.%s applies only with star.magnitude",
            band ? "band" : "throughput");
    if (c->azimuth.n && !c->off_axis.n)
        die(WRONG_CALL,
            "science.direction_deg applies only with science.off_axis_arcsec");
    if (c->azimuth.n > 1 && c->azimuth.n != c->off_axis.n)
        die(WRONG_CALL,
            "science.direction_deg has %zu values, for %zu directions",
            c->azimuth.n, c->off_axis.n);
    c->camera.photons = isnan(c->photons) ? INFINITY : c->photons;
    c->camera.on_a_pixel = c->centre;
    c->camera.centroid = (sw_centroid)c->centroid;
    o->camera = c->model ? &c->camera : NULL;
    o->band = (sw_star_band)c->band;
    o->zenith = sw_from_degrees(c->zenith_deg);
    for (size_t k = 0; k < c->off_axis.n; k++) {
        sw_complex_f64 way =
            sw_cis_f64(c->azimuth.n ? c->azimuth.x[k % c->azimuth.n] / 360 : 0);
        c->directions[k] =
            (sw_point){sw_from_arcsec(c->off_axis.x[k]) * way.re,
                       sw_from_arcsec(c->off_axis.x[k]) * way.im};
    }
    o->off_axis_count = c->off_axis.n;
    o->off_axis = c->directions;
    o->wavelength_count = c->wavelengths.n;
    o->wavelengths_m = c->wavelengths.x;
    record(j, c->keys);
    for (size_t k = 0; k < o->layer_count; k++) {
        const layer_config *l = &c->layers[k];
        if (!l->file && (l->layer.periodic || !isnan(l->pixel_scale_m) ||
                         !isnan(l->unit_m)))
            die(WRONG_CALL,
                "atmosphere.layers.%zu has periodic, pixel_scale_m or unit_m, "
                "but no screen",
                k);
        record(j, l->keys);
    }
}

ao_config *read_config(job *j, json_object *sets, const char *last)
{
    ao_config *c = default_config();
    if (j->operand)
        read_parameter_file(j->operand, take_key, c);
    for (size_t k = 0; k < json_object_array_length(sets); k++)
        read_assignment(
            json_object_get_string(json_object_array_get_idx(sets, k)),
            take_key, c);
    if (last)
        read_assignment(last, take_key, c);
    settle_config(c, j);
    return c;
}

void load_config(ao_config *c, job *j)
{
    if (c->o.pupil == SW_PUPIL_IMAGE) {
        c->image = read_pupil(j, c->pupil, c->pixel_scale_m, c->diameter_m);
        c->o.pupil_image = c->image.values;
        c->o.pupil_grid = c->image.grid;
    }
    sw_layer *layers = lasting(c->o.layer_count, sizeof *layers);
    for (size_t k = 0; k < c->o.layer_count; k++) {
        layer_config *l = &c->layers[k];
        if (l->file)
            must(j,
                 sw_fits_read_screen(j->ctx, l->file, fmax(l->pixel_scale_m, 0),
                                     fmax(l->unit_m, 0), &l->image));
        layers[k] = l->layer;
        layers[k].direction = sw_from_degrees(l->direction_deg);
        layers[k].screen_m = l->image.values;
        layers[k].screen_grid = l->image.grid;
    }
    c->o.layers = layers;
}

void free_config(ao_config *c)
{
    sw_image_free_f32(&c->image);
    for (size_t k = 0; k < c->o.layer_count; k++)
        sw_image_free_f32(&c->layers[k].image);
}

static void print_key(const char *indent, const setting *s)
{
    json_object *value = setting_json(s);
    const char *text = value ? json_object_get_string(value) : "";
    if (value && s->kind == TEXT && strcasecmp(text, "gmt") != 0 &&
        strcasecmp(text, "circle") != 0) {
        char *path = realpath(text, NULL);
        if (path)
            json_object_set_string(value, path);
        free(path);
        text = json_object_to_json_string_ext(value,
                                              JSON_C_TO_STRING_NOSLASHESCAPE);
    }
    if (s->kind == NUMBER && strchr(text, 'e') && !strchr(text, '.'))
        text = format("%.*s.0%s", (int)strcspn(text, "e"), text,
                      strchr(text, 'e'));
    if (value && s->kind == LIST)
        text = format("[%s]", text);
    const char *line = format("%s%s%s: %s", indent, value ? "" : "# ",
                              strrchr(s->name, '.') + 1, text);
    puts(*s->help ? format("%-27s # %s", line, s->help) : line);
    json_object_put(value);
}

void print_config(const ao_config *c)
{
    printf("# skyweave ao --seed %zu\n", (size_t)c->o.seed);
    for (const setting *s = c->keys; s->name; s++) {
        int n = (int)strcspn(s->name, ".");
        if (s == c->keys || strncmp(s->name, s[-1].name, (size_t)n + 1) != 0)
            printf("%.*s:\n", n, s->name);
        print_key("  ", s);
        if (s->value != &c->o.turbulence.outer_scale_m)
            continue;
        puts("  layers:");
        for (size_t k = 0; k < c->o.layer_count; k++)
            for (const setting *t = c->layers[k].keys; t->name; t++)
                print_key(t == c->layers[k].keys ? "    - " : "      ", t);
    }
}
