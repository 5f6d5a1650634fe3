// RUN: %check %s cuda-graph-capture

#include "Inputs/host.h"

__global__ void step(int *cell) { *cell = 1; }
constexpr auto Global = cudaStreamCaptureModeGlobal;

static void stepAndWait(int *cell, cudaStream_t stream) {
  step<<<1, 1, 0, stream>>>(cell);
  OK(cudaStreamSynchronize(stream));
}
void waitsInCallee(int *cell, cudaStream_t stream, cudaGraph_t *graph) {
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
  stepAndWait(cell, stream);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'cudaStreamSynchronize' asks for work that is being captured and does not run, so it fails and invalidates the capture [cuda-graph-capture]
  OK(cudaStreamEndCapture(stream, graph));
}

void allocates(int **cell, cudaStream_t stream, cudaGraph_t *graph) {
  OK(cudaStreamBeginCapture(stream, Global));
  OK(cudaMalloc(cell, sizeof(int)));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'cudaMalloc' is not allowed during a capture in this mode
  OK(cudaStreamEndCapture(stream, graph));
}

void usesDefaultStream(int *cell, cudaGraph_t *graph) {
  cudaStream_t stream;
  OK(cudaStreamCreate(&stream));
  OK(cudaStreamBeginCapture(stream, Global));
  step<<<1, 1>>>(cell);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'step' uses the default stream while a blocking stream is being captured
  OK(cudaStreamEndCapture(stream, graph));
}

void neverJoins(int *cell, cudaStream_t stream, cudaStream_t side, cudaEvent_t fork, cudaGraph_t *graph) {
  OK(cudaStreamBeginCapture(stream, Global));
  OK(cudaEventRecord(fork, stream));
  OK(cudaStreamWaitEvent(side, fork));
  step<<<1, 1, 0, side>>>(cell);
  OK(cudaStreamEndCapture(stream, graph));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: stream 'side' is forked from the capture and not joined back
}

void returnsEarly(int *cell, cudaStream_t stream, cudaGraph_t *graph) {
  OK(cudaStreamBeginCapture(stream, Global));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: some path returns without ending this capture
  if (!cell)
    return;
  step<<<1, 1, 0, stream>>>(cell);
  OK(cudaStreamEndCapture(stream, graph));
}

void copiesFromLocal(int *cell, cudaStream_t stream, cudaGraph_t *graph) {
  int first = 7;
  OK(cudaStreamBeginCapture(stream, Global));
  OK(cudaMemcpyAsync(cell, &first, sizeof first, cudaMemcpyHostToDevice, stream));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the graph keeps the address of host buffer 'first', which ends before the graph runs
  OK(cudaStreamEndCapture(stream, graph));
}

// Correct from here on.

void allocatesAsAllowed(int **cell, cudaStream_t stream, cudaGraph_t *graph) {
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
  OK(cudaMalloc(cell, sizeof(int)));
  OK(cudaStreamEndCapture(stream, graph));
  OK(cudaStreamBeginCapture(stream, Global));
  OK(cudaMallocAsync(cell + 1, sizeof(int), stream));
  OK(cudaStreamEndCapture(stream, graph + 1));
  OK(cudaStreamSynchronize(stream));
}

void capturesUnderFlag(int *cell, bool capture, cudaStream_t stream, cudaGraph_t *graph) {
  if (capture)
    OK(cudaStreamBeginCapture(stream, Global));
  step<<<1, 1, 0, stream>>>(cell);
  if (!capture)
    OK(cudaStreamSynchronize(stream));
  if (capture)
    OK(cudaStreamEndCapture(stream, graph));
}

void asksFirst(cudaStream_t stream, cudaGraph_t *graph) {
  OK(cudaStreamBeginCapture(stream, Global));
  cudaStreamCaptureStatus status;
  OK(cudaStreamIsCapturing(stream, &status));
  if (status == cudaStreamCaptureStatusNone)
    OK(cudaStreamSynchronize(stream));
  OK(cudaStreamEndCapture(stream, graph));
}

void joins(int *cell, cudaStream_t stream, cudaStream_t side, cudaEvent_t event, cudaGraph_t *graph) {
  OK(cudaStreamBeginCapture(stream, Global));
  OK(cudaEventRecord(event, stream));
  OK(cudaStreamWaitEvent(side, event));
  step<<<1, 1, 0, side>>>(cell);
  OK(cudaEventRecord(event, side));
  OK(cudaStreamWaitEvent(stream, event));
  OK(cudaStreamEndCapture(stream, graph));
}

void runsInTime(int *cell, cudaStream_t stream) {
  int first = 7;
  cudaGraph_t graph;
  cudaGraphExec_t ready;
  OK(cudaStreamBeginCapture(stream, Global));
  OK(cudaMemcpyAsync(cell, &first, sizeof first, cudaMemcpyHostToDevice, stream));
  OK(cudaStreamEndCapture(stream, &graph));
  OK(cudaGraphInstantiate(&ready, graph));
  OK(cudaGraphLaunch(ready, stream));
  OK(cudaStreamSynchronize(stream));
}

void onlyBegins(cudaStream_t stream) { OK(cudaStreamBeginCapture(stream, Global)); }
