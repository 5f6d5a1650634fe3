// Ends the program when a call of the CUDA runtime fails.

#pragma once

#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(call)                                                            \
  do {                                                                         \
    cudaError_t status = (call);                                               \
    if (status != cudaSuccess) {                                               \
      fprintf(stderr, "%s: %s\n", #call, cudaGetErrorString(status));          \
      exit(EXIT_FAILURE);                                                      \
    }                                                                          \
  } while (0)
