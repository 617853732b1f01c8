/* Tangled from noweb/2-numerics/sparse_product.nw; edit that file. */
#include "src/sparse.h"

typedef struct {
    const int32_t *starts, *indices;
    const void *values, *x;
    void *y;
    double alpha, beta;
} gather_f32_args, gather_f64_args;

SW_HOT void gather(const gather_f32_args *a, bool wide, size_t i)
{
    double sum = 0;
    for (int32_t k = a->starts[i]; k < a->starts[i + 1]; k++)
        sum += sw_load(a->values, (size_t)k, wide) *
               sw_load(a->x, (size_t)a->indices[k], wide);
    sw_store(a->y, i, wide,
             a->alpha * sum +
                 (a->beta != 0 ? a->beta * sw_load(a->y, i, wide) : 0));
}

SW_KERNEL(gather_f32)
{
    gather(a, false, i);
}

SW_KERNEL(gather_f64)
{
    gather(a, true, i);
}
