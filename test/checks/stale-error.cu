// RUN: %check %s cuda-stale-error

#include "Inputs/host.h"

__global__ void step() {}

void fallsBack(void **p) {
  if (cudaMalloc(p, 1ull << 40) != cudaSuccess)
  // CHECK: :[[@LINE-1]]:{{.*}} warning: a failure of 'cudaMalloc' is tolerated but not cleared, so a later launch will be blamed for it [cuda-stale-error]
  // CHECK-NEXT: note: this launch may succeed
  // CHECK-NEXT: note: and this then reads the old error; a cudaGetLastError() after the failure would clear it
    OK(cudaMalloc(p, 1024));
  step<<<1, 1>>>();
  OK(cudaGetLastError());
}

static void enablePeer() {
  const cudaError_t rc = cudaDeviceEnablePeerAccess(1, 0);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: a failure of 'cudaDeviceEnablePeerAccess' is tolerated
  if (rc != cudaErrorPeerAccessAlreadyEnabled)
    OK(rc);
}
void throughHelper() {
  enablePeer();
  step<<<1, 1>>>();
  OK(cudaGetLastError());
}

// Correct from here on.

void cleared(void **p) {
  if (cudaMalloc(p, 1ull << 40) != cudaSuccess) {
    (void)cudaGetLastError();
    OK(cudaMalloc(p, 1024));
  }
  step<<<1, 1>>>();
  OK(cudaGetLastError());
}

void polls(cudaStream_t stream) {
  while (cudaStreamQuery(stream) == cudaErrorNotReady) {
  }
  step<<<1, 1>>>();
  OK(cudaGetLastError());
}

cudaError_t givesUp(void **p) {
  const cudaError_t rc = cudaMalloc(p, 4);
  if (rc != cudaSuccess)
    fputs("no memory", stderr);
  if (rc != cudaSuccess)
    return rc;
  step<<<1, 1>>>();
  return cudaGetLastError();
}

void onlyPrints(void **p) {
  if (cudaMalloc(p, 4) != cudaSuccess)
    fputs("no memory", stderr);
  step<<<1, 1>>>();
  OK(cudaGetLastError());
}

// A template as written gets the default argument too.
bool isShortOfMemory;
inline void require(cudaError_t status, bool isFatal = true) {
  if (status == cudaErrorMemoryAllocation)
    isShortOfMemory = true;
  if (status != cudaSuccess && isFatal)
    throw status;
}
template <typename T> void allocate(T *&data, int n) { require(cudaMalloc((void **)&data, n * sizeof(T))); }
