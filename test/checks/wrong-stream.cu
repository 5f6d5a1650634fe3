// RUN: %check %s cuda-wrong-stream

#include "Inputs/host.h"
#include <cublas_v2.h>

__global__ void step(float *cells) { cells[threadIdx.x] += 1; }

void clearsOnDefault(float *cells, cudaStream_t stream) {
  OK(cudaMemsetAsync(cells, 0, 128));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'cudaMemsetAsync' runs on the default stream, so it is not ordered with the work on 'stream' [cuda-wrong-stream]
  step<<<1, 32, 0, stream>>>(cells);
}

void launchesOnDefault(float *cells, cudaStream_t stream) {
  step<<<1, 32>>>(cells);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'step' runs on the default stream
}

static void stepOn(float *cells, cudaStream_t stream = nullptr) { step<<<1, 32, 0, stream>>>(cells); }
void forgetsToPassIt(float *cells, cudaStream_t stream) {
  stepOn(cells);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'step' runs on the default stream
  // CHECK-NEXT: note: it is queued here
}

void handleIsNotBound(float *x, float factor, cudaStream_t stream) {
  cublasHandle_t handle;
  cublasCreate(&handle);
  cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
  cublasScopy(handle, 16, x, 1, x + 16, 1);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'cublasScopy' runs on the default stream
  step<<<1, 32, 0, stream>>>(x);
}

namespace {
struct Solver {
  cudaStream_t own;
  explicit Solver(unsigned flags) { OK(cudaStreamCreateWithFlags(&own, flags)); }
  void run(float *cells) { step<<<1, 32>>>(cells); }
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'step' runs on the default stream, so it is not ordered with the work on 'own'
  void runBlocking(float *cells) { step<<<1, 32>>>(cells); }
};
} // namespace
void ownsOne(float *cells) { Solver(cudaStreamNonBlocking).run(cells); }

// Correct from here on.

void ownsAnOrdinaryOne(float *cells) { Solver(cudaStreamDefault).runBlocking(cells); }

void passesItOn(float *cells, cudaStream_t stream) { stepOn(cells, stream); }

void hasNoOther(float *cells) { stepOn(cells); }

void waits(float *cells, cudaStream_t stream) {
  step<<<1, 32>>>(cells);
  OK(cudaDeviceSynchronize());
  step<<<1, 32, 0, stream>>>(cells);
}

void ordersByEvent(float *cells, cudaEvent_t done, cudaStream_t stream) {
  step<<<1, 32>>>(cells);
  OK(cudaEventRecord(done));
  OK(cudaStreamWaitEvent(stream, done));
}

void testsIt(float *cells, cudaStream_t stream) {
  if (stream)
    step<<<1, 32, 0, stream>>>(cells);
  else
    step<<<1, 32>>>(cells);
}

void setsUpOnce(float *cells, cudaStream_t stream) {
  static float *table;
  if (!table) {
    OK(cudaMalloc(&table, 128));
    OK(cudaMemset(table, 0, 128));
  }
  step<<<1, 32, 0, stream>>>(table);
}

void finish();
void mayWaitElsewhere(float *cells, cudaStream_t stream) {
  step<<<1, 32>>>(cells);
  finish();
}
