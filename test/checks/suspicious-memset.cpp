// RUN: %check %s cuda-suspicious-memset

#include "Inputs/host.h"

#include <limits.h>

void wrong(float *p, int n) {
  OK(cudaMemset(p, 1.0f, n * sizeof(float)));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'cudaMemset' sets every byte, so no element will hold the floating-point value '1.0f' [cuda-suspicious-memset]
  OK(cudaMemsetAsync(p, INT_MAX, n * sizeof(float)));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'cudaMemsetAsync' uses only the lowest byte of 'INT_MAX', and sets every byte to it
  OK(cudaMemset(p, n * sizeof(float), 0));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the value and the size of 'cudaMemset' look swapped: it sets '0' bytes to 'n * sizeof(float)'
}

// Correct from here on.

void right(float *p, int n, int byte) {
  OK(cudaMemset(p, 0, n * sizeof(float)));
  OK(cudaMemset(p, 0.0f, n * sizeof(float)));
  OK(cudaMemset(p, -1, n * sizeof(float)));
  OK(cudaMemset(p, 0x7f, n * sizeof(float)));
  OK(cudaMemset(p, 0xFFFFFFFF, n * sizeof(float)));
  OK(cudaMemset(p, byte, n * sizeof(float)));
}
