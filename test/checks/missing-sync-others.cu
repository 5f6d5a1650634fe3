// Pools, batches of copies, MPI and several devices.
// RUN: %check %s cuda-missing-sync

#include "Inputs/host.h"
#include <vector>

extern "C" int MPI_Send(const void *, int, int, int, int, int);
__global__ void fill(int *cells) { cells[threadIdx.x] = 1; }

void freesPoolBlockAtOnce(cudaStream_t stream) {
  int *cells;
  OK(cudaMallocAsync(&cells, 128, stream));
  fill<<<1, 32, 0, stream>>>(cells);
  OK(cudaFree(cells));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: device memory 'cells' ends while work that is given it is still queued
}

void sendsTooEarly() {
  int *cells;
  OK(cudaMalloc(&cells, 128));
  fill<<<1, 32>>>(cells);
  MPI_Send(cells, 32, 0, 1, 0, 0);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: device memory 'cells' is given to 'MPI_Send', which waits for no stream, while 'fill' may still be writing it
}

int waitsForOtherDevice() {
  int *cells;
  OK(cudaSetDevice(0));
  OK(cudaMallocHost(&cells, 128));
  fill<<<1, 32>>>(cells);
  OK(cudaSetDevice(1));
  OK(cudaDeviceSynchronize());
  return cells[0];
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the host reads pinned memory 'cells' while 'fill' may still be writing it
}

static void upload(void *to, const void *from, cudaMemcpySrcAccessOrder order, cudaStream_t stream) {
  cudaMemcpyAttributes how{};
  how.srcAccessOrder = order;
  size_t bytes = 128, first = 0;
  OK(cudaMemcpyBatchAsync(&to, &from, &bytes, 1, &how, &first, 1, stream));
}

void batchOutlivesVector(int *cells, cudaStream_t stream) {
  std::vector<int> values(32);
  upload(cells, values.data(), cudaMemcpySrcAccessOrderStream, stream);
}
// CHECK: warning: 'values' ends while work that is given it is still queued

// Correct from here on.

void batchReadsAtOnce(int *cells, cudaStream_t stream) {
  std::vector<int> values(32);
  upload(cells, values.data(), cudaMemcpySrcAccessOrderDuringApiCall, stream);
}

void freesUnusedPoolBlock(cudaStream_t stream) {
  int *cells;
  OK(cudaMallocAsync(&cells, 128, stream));
  OK(cudaFree(cells));
}

void sendsAfterWait() {
  int *cells;
  OK(cudaMalloc(&cells, 128));
  fill<<<1, 32>>>(cells);
  OK(cudaStreamSynchronize(0));
  MPI_Send(cells, 32, 0, 1, 0, 0);
}

int waitsForEachDevice() {
  int *cells;
  OK(cudaMallocHost(&cells, 256));
  for (int device = 0; device < 2; ++device) {
    OK(cudaSetDevice(device));
    fill<<<1, 32>>>(cells + 32 * device);
  }
  for (int device = 0; device < 2; ++device) {
    OK(cudaSetDevice(device));
    OK(cudaDeviceSynchronize());
  }
  return cells[0];
}

void uploadsPastNonBlockingStream(unsigned flags) {
  int known[32] = {}, *cells;
  cudaStream_t stream, ordinary;
  OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  OK(cudaStreamCreate(&ordinary));
  OK(cudaMalloc(&cells, sizeof known));
  OK(cudaMemcpy(cells, known, sizeof known, cudaMemcpyHostToDevice));
  fill<<<1, 32, 0, ordinary>>>(cells);
  OK(cudaMemcpy(cells, known, sizeof known, cudaMemcpyHostToDevice));
  fill<<<1, 32, 0, stream>>>(cells);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: device memory 'cells' is used here while 'cudaMemcpy' may still be writing it
}

#include <cublas_v2.h>
float readsResultOfDevice(cublasHandle_t blas, const float *signal) {
  float *sum;
  OK(cudaMallocManaged(&sum, sizeof(float)));
  cublasSdot(blas, 4, signal, 1, signal, 1, sum);
  const float first = *sum;
  cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE);
  cublasSdot(blas, 4, signal, 1, signal, 1, sum);
  return first + *sum;
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the host reads managed memory 'sum' while 'cublasSdot' may still be writing it
}
