/* Tangled from noweb/3-telescope/centroids.nw; edit that file. */
#include "src/centroids.cu"

void sw_shoot(sw_call *call, const sw_sensor *sensor, sw_shot kind,
              size_t count, const float *wavefronts, float *slopes)
{
    shoot_args a = {*sensor, *sensor->camera, kind, count, wavefronts, slopes};
    sw_check_within(call, "the spots in one call",
                    (double)(count * sensor->valid), 1, INT32_MAX);
    SW_RUN(call, shoot, count * sensor->valid, &a);
    if (kind == SW_SHOOT_LIVE)
        SW_RUN(call, count_frames, 1, &a);
}
