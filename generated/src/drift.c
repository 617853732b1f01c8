/* Tangled from noweb/3-telescope/drift.nw; edit that file. */
#include "src/drift.cu"

void sw_drift_weights(double phi, float weights[SW_DRIFT_TAPS])
{
    static const double delta[9] = {0, -1, 6, -15, 20, -15, 6, -1, 0};
    double boost = 0.8 * pow(4 * phi * (1 - phi), 2) / 64;
    for (int j = 0; j < SW_DRIFT_TAPS; j++) {
        double above = 1, below = 1;
        for (int m = 0; m < SW_DRIFT_TAPS; m++) {
            above *= m == j ? 1 : phi - (m - 3);
            below *= m == j ? 1 : j - m;
        }
        weights[j] = (float)(above / below + boost * ((1 - phi) * delta[j + 1] +
                                                      phi * delta[j]));
    }
}

void sw_cut_windows(sw_call *call, const sw_drift *drift)
{
    SW_RUN(call, cut, drift);
}
