// RUN: %check %s cuda-call-in-assert
// RUN: %check %s cuda-call-in-assert -- -DNDEBUG

#include "Inputs/host.h"

#include <cassert>
#include <cublas_v2.h>

#define MUST(call) assert((call) == cudaSuccess)

static cudaError_t reserve(void **p) { return cudaMalloc(p, 4); }

void inside(void **p, cublasHandle_t *blas) {
  assert(cudaMalloc(p, 4) == cudaSuccess);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'cudaMalloc' is called inside 'assert', so a build with NDEBUG does not call it [cuda-call-in-assert]
  assert(!cublasCreate(blas));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'cublasCreate' is called inside 'assert'
  MUST(cudaDeviceSynchronize());
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'cudaDeviceSynchronize' is called inside 'assert'
  assert(reserve(p) == cudaSuccess);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'reserve' is called inside 'assert'
}

// Correct from here on.

#define KEEP(call)                                                             \
  do {                                                                         \
    const cudaError_t kept = (call);                                           \
    assert(kept == cudaSuccess);                                               \
  } while (0)

static bool isOnDevice(const void *p) {
  cudaPointerAttributes facts;
  OK(cudaPointerGetAttributes(&facts, p));
  return facts.type == cudaMemoryTypeDevice;
}

void outside(void **p, cudaStream_t stream) {
  KEEP(cudaMalloc(p, 4));
  assert(cudaPeekAtLastError() == cudaSuccess);
  assert(cudaStreamQuery(stream) == cudaSuccess);
  assert(isOnDevice(*p));
#if 0
  assert(cudaFree(*p) == cudaSuccess);
#endif
}
