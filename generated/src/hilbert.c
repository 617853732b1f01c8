/* Tangled from noweb/4-matter/hilbert.nw; edit that file. */
#include "src/hilbert.cu"
#include "skyweave/kk.h"
#include "src/fft.h"
#include "src/vendors.h"
#include <cblas.h>
#include <string.h>

static void fill_matrix(sw_call *call, const sw_hilbert *h, size_t first_row,
                        size_t rows)
{
    far_weights_args a = {h->t + 1, h->points, first_row, h->sign, h->matrix};
    SW_RUN(call, far_weights, h->points, rows, &a);
    SW_RUN(call, near_weights, h->points, rows, &a);
}

sw_hilbert sw_hilbert_uneven(sw_call *call, const void *plan, size_t points,
                             const double *t, double sign)
{
    sw_hilbert h = {.points = points, .sign = sign};
    sw_check_within(call, "the number of uneven wavenumbers", (double)points, 2,
                    SW_MAX_KK_UNEVEN);
    double *ends = SW_HOST_SCRATCH(call, double, points + 2);
    if (ends) {
        memcpy(ends + 1, t, points * sizeof *t);
        ends[0] = fmax(0, 2 * t[0] - t[1]);
        ends[points + 1] = 2 * t[points - 1] - t[points - 2];
    }
    size_t most = (size_t)1 << (sw_on_gpu(call) ? 24 : 21);
    h.rows = points <= 4096 ? points : most / points + 1;
    h.t = SW_KEEP(call, plan, double, points + 2, ends);
    h.matrix = SW_KEEP(call, plan, double, sw_times(h.rows, points), NULL);
    if (h.rows == points && sw_ok(call))
        fill_matrix(call, &h, 0, points);
    return h;
}

static void by_matrix(sw_call *call, const sw_hilbert *h, size_t count,
                      const double *in, double *out)
{
    const double one = 1, zero = 0;
    for (size_t first = 0; first < h->points && sw_ok(call); first += h->rows) {
        int rows = (int)sw_min_size(h->rows, h->points - first),
            n = (int)h->points;
        if (h->rows < h->points) {
            fill_matrix(call, h, first, (size_t)rows);
            sw_progress(call, "the transform",
                        (double)(first + (size_t)rows) / n);
        }
        if (sw_on_gpu(call))
            SW_CUBLAS(call, cublasDgemm, CUBLAS_OP_T, CUBLAS_OP_N, rows,
                      (int)count, n, &one, h->matrix, n, in, n, &zero,
                      out + first, n);
        else if (sw_ok(call))
            SW_OPENBLAS(cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans,
                                    rows, (int)count, n, one, h->matrix, n, in,
                                    n, zero, out + first, n));
    }
}

sw_hilbert sw_hilbert_even(sw_call *call, const void *plan, size_t points,
                           double first, double step, double sign,
                           bool alternate)
{
    sw_hilbert h = {.points = points,
                    .sign = sign,
                    .length = sw_fft_good_size(2 * points),
                    .first = first,
                    .step = step,
                    .alternate = alternate};
    h.kernels = SW_KEEP(call, plan, sw_complex_f64, 2 * h.length, NULL);
    SW_RUN(call, even_weights, 2 * h.length, &(even_args){.h = h});
    for (size_t k = 0; k < 2 && sw_ok(call); k++)
        sw_transform(call, h.length, 1, SW_FFT_FORWARD,
                     h.kernels + k * h.length);
    return h;
}

static void by_fft(sw_call *call, const sw_hilbert *h, size_t count,
                   const double *in, double *out)
{
    size_t most =
        sw_min_size(((size_t)1 << (sw_on_gpu(call) ? 23 : 18)) / h->length + 1,
                    (count + 1) / 2);
    even_args a = {.h = *h};
    a.work = SW_SCRATCH(call, sw_complex_f64, most * h->length);
    for (size_t done = 0; done < count && sw_ok(call); done += a.count) {
        a.count = sw_min_size(2 * most, count - done);
        a.in = in + done * h->points;
        a.out = out + done * h->points;
        size_t pairs = (a.count + 1) / 2;
        SW_RUN(call, pack, pairs * h->length, &a);
        sw_transform(call, h->length, pairs, SW_FFT_FORWARD, a.work);
        SW_RUN(call, convolve, pairs * (h->length / 2 + 1), &a);
        sw_transform(call, h->length, pairs, SW_FFT_BACKWARD, a.work);
        SW_RUN(call, unpack, a.count * h->points, &a);
    }
}

void sw_hilbert_run(sw_call *call, const sw_hilbert *h, size_t count,
                    const double *in, double *out)
{
    (h->length ? by_fft : by_matrix)(call, h, count, in, out);
}
