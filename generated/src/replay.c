/* Tangled from noweb/1-core/replay.nw; edit that file. */
#include "src/replay.h"

void sw_replay(sw_call *call, void **recording, sw_steps_fn *steps, void *plan)
{
    if (!sw_on_gpu(call)) {
        steps(call, plan);
        return;
    }
    if (!*recording) {
#ifdef SW_WITH_CUDA
        void *usual = call->ctx->stream;
        cudaStream_t studio = NULL;
        cudaGraph_t graph = NULL;
        SW_CUDA(call,
                cudaStreamCreateWithFlags(&studio, cudaStreamNonBlocking));
        SW_CUDA(call, cudaStreamBeginCapture(studio,
                                             cudaStreamCaptureModeThreadLocal));
        if (sw_ok(call)) {
            call->ctx->stream = studio;
            steps(call, plan);
            call->ctx->stream = usual;
            sw_check_cuda(call, cudaStreamEndCapture(studio, &graph),
                          "cudaStreamEndCapture");
        }
        SW_CUDA(call, cudaGraphInstantiateWithFlags(
                          (cudaGraphExec_t *)recording, graph, 0));
        if (graph)
            sw_check_cuda(call, cudaGraphDestroy(graph), "cudaGraphDestroy");
        if (studio)
            sw_check_cuda(call, cudaStreamDestroy(studio), "cudaStreamDestroy");
#endif
        if (call->status == SW_EBACKEND) {
            call->status = SW_OK;
            steps(call, plan);
            return;
        }
    }
    SW_CUDA(call, cudaGraphLaunch(*recording, call->ctx->stream));
}

void sw_forget(sw_context *ctx, void *recording)
{
    sw_call call = sw_begin(ctx);
    if (recording)
        SW_CUDA(&call, cudaGraphExecDestroy(recording));
    sw_end(&call);
}
