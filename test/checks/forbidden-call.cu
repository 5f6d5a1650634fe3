// RUN: %check %s cuda-forbidden-call

#include "Inputs/host.h"
#include <nccl.h>

static void release(void *block) { cudaFree(block); }
// CHECK-DAG: :[[@LINE-1]]:{{.*}} warning: 'cudaFree' is called from host callback 'done', in which CUDA calls may fail or hang [cuda-forbidden-call]
static void done(void *block) { release(block); }
void freesInCallback(void *block, cudaStream_t stream) { OK(cudaLaunchHostFunc(stream, done, block)); }

struct Scratch {
  void *block = nullptr;
  ~Scratch() { OK(cudaFree(block)); }
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} warning: 'cudaFree' may fail when static object 'scratch' is destroyed
};
static Scratch scratch;
void growScratch() { OK(cudaMalloc(&scratch.block, 64)); }

void freesAfterReset() {
  int *table;
  OK(cudaMalloc(&table, 64));
  OK(cudaDeviceReset());
  OK(cudaFree(table));
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} warning: 'table' is used after a reset of its device has ended it
}

ncclResult_t leavesGroupOpen(float *values, size_t count, ncclComm_t ranks, cudaStream_t stream) {
  ncclGroupStart();
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} warning: some path returns from 'leavesGroupOpen' with this group still open
  if (count == 0)
    return ncclSuccess;
  ncclAllReduce(values, values, count, ncclFloat, ncclSum, ranks, stream);
  return ncclGroupEnd();
}

// Correct from here on.

static void report(cudaStream_t, cudaError_t status, void *) { puts(cudaGetErrorString(status)); }
void printsInCallback(cudaStream_t stream) { OK(cudaStreamAddCallback(stream, report, nullptr, 0)); }

struct Tolerant {
  void *block = nullptr;
  ~Tolerant() {
    if (const cudaError_t status = cudaFree(block); status != cudaErrorCudartUnloading)
      OK(status);
  }
};
static Tolerant tolerant;
void growTolerant() { OK(cudaMalloc(&tolerant.block, 64)); }

// Its constructor starts the runtime, which therefore outlives it.
struct Early {
  void *block;
  Early() { OK(cudaMalloc(&block, 64)); }
  ~Early() { OK(cudaFree(block)); }
};
void *earlyBlock() {
  static Early early;
  return early.block;
}

void resetsAnotherDevice() {
  int *table;
  OK(cudaSetDevice(0));
  OK(cudaMalloc(&table, 64));
  OK(cudaSetDevice(1));
  OK(cudaDeviceReset());
  OK(cudaFree(table));
}

void allocatesAgain() {
  int *table;
  OK(cudaMalloc(&table, 64));
  OK(cudaDeviceReset());
  OK(cudaMalloc(&table, 64));
  OK(cudaFree(table));
}

ncclResult_t failsToOpen() {
  if (const ncclResult_t opened = ncclGroupStart(); opened != ncclSuccess)
    return opened;
  return ncclGroupEnd();
}

ncclResult_t onlyOpens() { return ncclGroupStart(); }
