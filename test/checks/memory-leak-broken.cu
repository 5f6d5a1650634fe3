// RUN: %check %s cuda-memory-leak,cuda-unchecked-status,cuda-mismatched-scope --broken

#include "Inputs/host.h"

// Code with an error may hide a release, but what is there is still wrong.

void halfTyped(cudaEvent_t event) {
  float *p;
  OK(cudaMalloc(&p, 8));
  cudaSetDevice(0);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the status of 'cudaSetDevice' is dropped
  for (int i = 0; i < 3; ++i)
    OK(cudaEventDestroy(event));
    // CHECK: :[[@LINE-1]]:{{.*}} warning: 'event' is released inside a loop
  cudaFr(p
  ;
}

void statementLost() {
  float *p = (float *)malloc(8);
  if ) free(p);
}

__host__ __device__ void otherSide() {
  float *p = (float *)malloc(8);
#ifndef __CUDA_ARCH__
  free(p);
#endif
}

void whole() {
  float *p = (float *)malloc(8);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'p' is not freed
}

// An error elsewhere does not make a group that is left out look like lost code.
void withDirectives() {
  float *p;
  OK(cudaMalloc(&p, 64));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: device memory 'p' is not freed
#ifdef VERBOSE
  log("allocated", p);
#else
  OK(cudaMemset(p, 0, 64));
#endif
}
