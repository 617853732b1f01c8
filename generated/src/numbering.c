/* Tangled from noweb/3-telescope/numbering.nw; edit that file. */
#include "skyweave/numbering.h"
#include "skyweave/qr.h"
#include "src/hartmann.h"
#include <complex.h>

typedef double complex place;

typedef struct {
    size_t holes, n;
    place *expected, *found;
    sw_hole_index index; /* a disc round each expected spot */
    int32_t *hole_of;
} puzzle;

static double square(place z)
{
    return creal(z) * creal(z) + cimag(z) * cimag(z);
}

static int32_t hole_near(const puzzle *p, place z)
{
    return sw_hole_at(&p->index, (sw_point){creal(z), cimag(z)});
}

/* Notes each spot's hole under z -> scale z + shift, and counts those that have
 * one. */
static size_t try_guess(puzzle *p, place scale, place shift, bool to_the_end)
{
    size_t hits = 0;
    for (size_t k = 0; k < p->n && (to_the_end || k < 4 * hits + 6); k++) {
        size_t i = k * 7919 % p->n;
        hits +=
            (p->hole_of[i] = hole_near(p, scale * p->found[i] + shift)) >= 0;
    }
    return hits;
}

static void guess(puzzle *p)
{
    place best_scale = 1, best_shift = 0;
    double best = 0;
    for (size_t pair = 0; pair < 6; pair++) {
        place a = p->found[(2 * pair + 1) * p->n / 12], b = a;
        for (size_t i = pair % 2; i < p->n; i += 2)
            b = square(p->found[i] - a) > square(b - a) ? p->found[i] : b;
        place inverse = 1 / (b - a);
        for (size_t k = 0; k < p->holes * p->holes; k++) {
            place first = p->expected[k / p->holes],
                  scale = (p->expected[k % p->holes] - first) * inverse;
            if (!(creal(scale) > 0.7 && creal(scale) < 1.43 &&
                  fabs(cimag(scale)) < 0.0875 * creal(scale)))
                continue;
            double score =
                (double)try_guess(p, scale, first - scale * a, false) -
                square(scale - 1);
            if (score > best) {
                best = score;
                best_scale = scale;
                best_shift = first - scale * a;
            }
        }
    }
    try_guess(p, best_scale, best_shift, true);
}

static void monomials(place z, size_t count, double *row)
{
    double x = creal(z), y = cimag(z);
    const double all[10] = {1,     x,         y,         x * x,     x * y,
                            y * y, x * x * x, x * x * y, x * y * y, y * y * y};
    memcpy(row, all, count * sizeof *row);
}

static void follow(sw_call *call, puzzle *p, size_t terms, double *room)
{
    size_t used = 0;
    for (size_t i = 0; i < p->n; i++)
        used += p->hole_of[i] >= 0;
    if (used < 4 * terms)
        return;
    double *design = room, *targets = room + used * terms, fit[20], row[10];
    for (size_t i = 0, k = 0; i < p->n; i++)
        if (p->hole_of[i] >= 0) {
            monomials(p->found[i] - p->found[0], terms, design + k * terms);
            targets[k] = creal(p->expected[p->hole_of[i]]);
            targets[used + k++] = cimag(p->expected[p->hole_of[i]]);
        }
    sw_status status =
        sw_least_squares_f64(call->ctx, used, terms, design, 2, targets, fit);
    if (status !=
        SW_ESINGULAR) /* as for one ring of holes, which needs no such help */
        SW_TRY(call, status);
    for (size_t i = 0; i < p->n && status == SW_OK; i++) {
        place z = 0;
        monomials(p->found[i] - p->found[0], terms, row);
        for (size_t k = 0; k < terms; k++)
            z += row[k] * CMPLX(fit[k], fit[terms + k]);
        p->hole_of[i] = hole_near(p, z);
    }
}

sw_status sw_hartmann_number(sw_hartmann *test, double height_m, size_t n,
                             const sw_point *found_m, sw_point *centres_m)
{
    if (!test)
        return SW_EINVAL;
    sw_call call = sw_begin(test->ctx);
    size_t holes = test->optics.holes.count;
    puzzle p = {holes, n, SW_HOST_SCRATCH(&call, place, holes),
                SW_HOST_SCRATCH(&call, place, n),
                .hole_of = SW_HOST_SCRATCH(&call, int32_t, n + holes)};
    SW_GIVEN(&call, found_m);
    SW_GIVEN(&call, centres_m);
    sw_check_within(&call, "the number of holes", (double)holes, 3, 4096);
    if (n < 3)
        sw_fail(
            &call, SW_EINVAL,
            "%zu spots were found; is the image blank, or too near the focus?",
            n);
    sw_spot *spots = SW_HOST_SCRATCH(&call, sw_spot, holes);
    sw_hole *discs = SW_HOST_SCRATCH(&call, sw_hole, holes);
    SW_TRY(&call, sw_hartmann_spots(test, height_m, spots));
    for (size_t k = 0; k < n && sw_ok(&call); k++)
        p.found[k] = CMPLX(found_m[k].x, found_m[k].y);
    for (size_t k = 0; k < holes && sw_ok(&call); k++) {
        sw_point c = spots[k].centre_m;
        double nearest = 1;
        for (size_t other = 0; other < holes; other++)
            if (other != k)
                nearest = fmin(nearest, hypot(c.x - spots[other].centre_m.x,
                                              c.y - spots[other].centre_m.y));
        p.expected[k] = CMPLX(c.x, c.y);
        double radius = isnan(c.x) ? 1e-9 : fmax(nearest / 3, 1e-9);
        discs[k] = (sw_hole){isnan(c.x) ? (sw_point){0, 0} : c,
                             {radius, radius},
                             SW_HOLE_ELLIPSE};
    }
    void *owner = sw_new_plan(&call, 1);
    p.index = sw_index_holes(&call, owner, holes, discs);
    p.index.holes = discs;
    if (sw_ok(&call)) {
        size_t bins = (size_t)p.index.side * (size_t)p.index.side;
        p.index.starts = SW_ON_HOST(&call, p.index.starts, bins + 1);
        p.index.listed = SW_ON_HOST(&call, p.index.listed,
                                    sw_ok(&call) ? p.index.starts[bins] : 0);
    }
    double *room = SW_HOST_SCRATCH(&call, double, 12 * n);
    if (sw_ok(&call))
        guess(&p);
    for (int round = 0; round < 5 && sw_ok(&call); round++)
        follow(&call, &p, round < 2 ? 3 : 10, room);
    if (sw_ok(&call)) {
        int32_t *claims = memset(p.hole_of + n, 0, holes * sizeof *claims);
        size_t matched = 0;
        for (size_t i = 0; i < n; i++)
            if (p.hole_of[i] >= 0)
                claims[p.hole_of[i]]++;
        for (size_t k = 0; k < holes; k++)
            matched += claims[k] == 1;
        if (5 * matched < 4 * n)
            sw_fail(&call, SW_EINVAL,
                    "only %zu of %zu spots fit the mask; check the mask, the "
                    "height and the camera's rotation",
                    matched, n);
        else if (matched < n)
            sw_log(&call, SW_LOG_WARNING,
                   "%zu spots fit no hole; if they are the markers, the image "
                   "is turned, mirrored, or from the other side of the focus",
                   n - matched);
        for (size_t k = 0; k < holes && sw_ok(&call); k++)
            centres_m[k] = (sw_point){NAN, NAN};
        for (size_t i = 0; i < n && sw_ok(&call); i++)
            if (p.hole_of[i] >= 0 && claims[p.hole_of[i]] == 1)
                centres_m[p.hole_of[i]] =
                    (sw_point){creal(p.found[i]), cimag(p.found[i])};
    }
    if (owner)
        sw_free_owned(test->ctx, owner);
    return sw_end(&call);
}
