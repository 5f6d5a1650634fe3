// RUN: %check %s cuda-handle-leak

#include "Inputs/host.h"

#include <cublas_v2.h>
#include <cufft.h>
#include <vector>

void several(cudaResourceDesc *source, cudaTextureDesc *sampling) {
  cudaEvent_t done;
  OK(cudaEventCreate(&done));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: event 'done' is not destroyed before it goes out of scope, so it leaks [cuda-handle-leak]
  // CHECK-NEXT: note: it is lost here
  cublasHandle_t blas;
  (void)cublasCreate(&blas);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: handle 'blas' is not destroyed
  cufftHandle plan;
  (void)cufftPlan1d(&plan, 64, CUFFT_C2C, 1);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: plan 'plan' is not destroyed
  cudaTextureObject_t image;
  OK(cudaCreateTextureObject(&image, source, sampling, nullptr));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: texture 'image' is not destroyed
}

// With cuda-mismatched-scope off, this check reports what that one would.
void createdInLoop(int rounds) {
  cudaStream_t queue = nullptr;
  for (int i = 0; i < rounds; ++i)
    OK(cudaStreamCreate(&queue));
    // CHECK: :[[@LINE-1]]:{{.*}} warning: stream 'queue' is overwritten before it is destroyed
  OK(cudaStreamDestroy(queue));
}

class Replayer {
public:
  void record(cudaStream_t queue) {
    OK(cudaStreamBeginCapture(queue, cudaStreamCaptureModeGlobal));
    OK(cudaStreamEndCapture(queue, &graph));
    OK(cudaGraphInstantiate(&runnable, graph, 0));
    // CHECK: :[[@LINE-1]]:{{.*}} warning: executable graph 'runnable' is not destroyed when the object that holds it is destroyed
  }
  ~Replayer() { OK(cudaGraphDestroy(graph)); }

private:
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t runnable = nullptr;
};

// Correct from here on.

void pool(int n) {
  std::vector<cudaStream_t> queues(n);
  for (int i = 0; i < n; ++i)
    OK(cudaStreamCreate(&queues[i]));
  for (cudaStream_t queue : queues)
    OK(cudaStreamDestroy(queue));
}

class Closed {
public:
  void open() { OK(cudaStreamCreate(&queue)); }
  void close() { OK(cudaStreamDestroy(queue)); }
  ~Closed() {}

private:
  cudaStream_t queue;
};

class EndsElsewhere {
public:
  EndsElsewhere() { OK(cudaEventCreate(&event)); }
  ~EndsElsewhere();

private:
  cudaEvent_t event;
};

void intoGivenGraph(cudaStream_t queue, cudaGraph_t graph) {
  OK(cudaStreamBeginCaptureToGraph(queue, graph, nullptr, nullptr, 0, cudaStreamCaptureModeGlobal));
  cudaGraph_t same;
  OK(cudaStreamEndCapture(queue, &same));
}

bool createFails() {
  cublasHandle_t blas;
  if (cublasCreate(&blas) != CUBLAS_STATUS_SUCCESS)
    return false;
  return cublasDestroy(blas) == CUBLAS_STATUS_SUCCESS;
}
