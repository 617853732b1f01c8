#include <skyweave/skyweave.h>
#include <stdio.h>

int main(void)
{
    sw_context *ctx;
    sw_ao *ao = NULL;
    sw_ao_options o = sw_ao_defaults();
    o.pupil = SW_PUPIL_CIRCLE;
    o.diameter_m = 4;
    o.lenslets_across = 16;
    sw_ao_summary s = {.size = sizeof s};
    if (sw_context_create(NULL, &ctx) || sw_ao_create(ctx, &o, &ao) ||
        sw_ao_run(ao, 300, NULL) || sw_ao_summarize(ao, &s))
        puts(sw_message(ctx));
    else
        printf("Strehl ratio %.2f\n", s.strehl);
    sw_ao_destroy(ao);
    sw_context_destroy(ctx);
}
