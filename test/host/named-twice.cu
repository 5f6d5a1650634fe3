// RUN: %check %s 'cuda-*,-cuda-unchecked-launch'

// A checking macro that names its call again, but only to word a failure.

#include <assert.h>
#include <stdio.h>

#define MUST(call)                                                             \
  if (call != cudaSuccess) {                                                   \
    puts(cudaGetErrorString(call));                                            \
    assert(call == cudaSuccess);                                               \
  }

__global__ void nothing() {}

void once() {
  int *data;
  MUST(cudaMalloc(&data, 8))
  nothing<<<1, 1>>>();
  MUST(cudaGetLastError())
  MUST(cudaFree(data))
}

#define ALWAYS_TWICE(call)                                                     \
  if (call == cudaSuccess && call == cudaSuccess)                              \
    puts(#call);

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: 'data' is released twice
void twice(int *data) { ALWAYS_TWICE(cudaFree(data)) }
