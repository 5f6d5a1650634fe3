// RUN: %check %s cuda-status-mismatch

#include "Inputs/host.h"

#include <cublas_v2.h>
#include <cuda.h>

cudaError_t mixed(cublasHandle_t *blas, void **p) {
  cublasStatus_t outcome = cudaMalloc(p, 4);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the status of 'cudaMalloc' is a CUDA runtime status but is stored as a cuBLAS status, whose codes mean other things [cuda-status-mismatch]
  if (outcome != cudaSuccess)
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'outcome' is a cuBLAS status but is compared with a CUDA runtime status
    puts(cudaGetErrorString((cudaError_t)outcome));
    // CHECK: :[[@LINE-1]]:{{.*}} warning: 'outcome' is a cuBLAS status but is decoded as a CUDA runtime status
  OK(cublasCreate(blas));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the status of 'cublasCreate' is a cuBLAS status but is stored as a CUDA runtime status
  switch (cuInit(0)) {
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the status of 'cuInit' is a CUDA driver status but is compared with a CUDA runtime status
  case cudaSuccess:
    break;
  default:
    return outcome;
    // CHECK: :[[@LINE-1]]:{{.*}} warning: 'outcome' is a cuBLAS status but is returned as a CUDA runtime status
  }
  return cudaSuccess;
}

// Correct from here on.

cudaError_t translated(cublasHandle_t *blas) {
  const cublasStatus_t outcome = cublasCreate(blas);
  const int code = outcome;
  if (outcome == CUBLAS_STATUS_ALLOC_FAILED)
    return cudaErrorMemoryAllocation;
  if (cuInit(0) != CUDA_SUCCESS || code != 0)
    return cudaErrorUnknown;
  return (cudaError_t)cuInit(0);
}
