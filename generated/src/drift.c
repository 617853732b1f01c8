/* Tangled from noweb/3-telescope/drift.nw; edit that file. */
#include "src/drift.cu"

void sw_cut_windows(sw_call *call, const sw_drift *drift)
{
    SW_RUN(call, find_offsets,
           (size_t)drift->w.count * (size_t)drift->w.layer_count, drift);
    SW_RUN(call, cut, &drift->w);
}
