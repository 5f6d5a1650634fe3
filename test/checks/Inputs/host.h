#pragma once
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>

#define OK(call)                                                               \
  do {                                                                         \
    cudaError_t status_ = (call);                                              \
    if (status_ != cudaSuccess) {                                              \
      fprintf(stderr, "%s\n", cudaGetErrorString(status_));                    \
      exit(2);                                                                 \
    }                                                                          \
  } while (0)
