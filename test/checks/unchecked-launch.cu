// RUN: %check %s cuda-unchecked-launch
// RUN: %check %s cuda-unchecked-launch --prefix CHECK,STRICT --option cuda-unchecked-launch.Strict=true

#include "Inputs/host.h"

__global__ void step() {}

void onlyWaits() {
  step<<<1, 32>>>();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the launch error of kernel 'step' is never read, so a rejected launch goes unnoticed [cuda-unchecked-launch]
  // CHECK-NEXT: note: this waits for the kernel, but succeeds if it never started
  OK(cudaDeviceSynchronize());
}

void clears() {
  step<<<1, 32>>>();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the launch error of kernel 'step' is never read
  // CHECK-NEXT: note: the error is cleared here, unread
  (void)cudaGetLastError();
}

static void helper() {
  step<<<1, 32>>>();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the launch error of kernel 'step' is never read
  // CHECK-NEXT: note: reached from here
  // CHECK-NEXT: note: a checked cudaGetLastError() would read it
}
void callsHelper() { helper(); }

void launcher(cudaStream_t stream) {
  step<<<1, 32, 0, stream>>>();
  // STRICT: :[[@LINE-1]]:{{.*}} warning: the launch error of kernel 'step' is never read
}

struct Context {
  cudaStream_t queue = nullptr;
  cudaStream_t stream() {
    if (!queue)
      OK(cudaStreamCreate(&queue));
    return queue;
  }
};
void onContext(Context &context) {
  step<<<1, 32, 0, context.stream()>>>();
  // STRICT: :[[@LINE-1]]:{{.*}} warning: the launch error
}

void checkElsewhere();
void unseenCheck() {
  step<<<1, 32>>>();
  // STRICT: :[[@LINE-1]]:{{.*}} warning: the launch error
  checkElsewhere();
}

// Correct from here on.

static void first() { step<<<1, 32>>>(); }
void oneReadForAll(int rounds) {
  first();
  for (int i = 0; i < rounds; ++i)
    step<<<1, 32>>>();
  OK(cudaPeekAtLastError());
}

cudaError_t returnsIt() {
  step<<<1, 32>>>();
  return cudaGetLastError();
}

void throughApi() { OK(cudaLaunchKernel((void *)step, 1, 32, nullptr)); }

void captured(cudaGraph_t *graph) {
  OK(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
  step<<<1, 32, 0, cudaStreamPerThread>>>();
  OK(cudaStreamEndCapture(cudaStreamPerThread, graph));
}
