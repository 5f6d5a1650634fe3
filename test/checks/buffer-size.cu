// RUN: %check %s cuda-buffer-size

#include "Inputs/host.h"

#include <vector>

__constant__ float weights[4];
__global__ void clear(float *data, int n) {
  if (threadIdx.x < n)
    data[threadIdx.x] = 0;
}

void wrongType(int n) {
  double *wide;
  float *narrow;
  const size_t bytes = n * sizeof(float);
  OK(cudaMalloc(&wide, bytes));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'cudaMalloc' is given the size of 'float' for a buffer of 'double' [cuda-buffer-size]
  // CHECK-NEXT: note: this is 4 bytes, and an element has 8
  OK(cudaMalloc(&narrow, n * sizeof(narrow)));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'cudaMalloc' is given the size of the pointer 'float *' for a buffer of 'float'
}

void missingSizeof(const float *host, int n) {
  float *a, *b;
  OK(cudaMalloc(&a, n * sizeof(float)));
  OK(cudaMemcpy(a, host, n, cudaMemcpyHostToDevice));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'cudaMemcpy' is given the number of elements of device memory 'a' where it needs bytes; a 'sizeof(float)' is missing
  // CHECK-NEXT: note: allocated here
  const int count = n;
  OK(cudaMalloc(&b, count));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'cudaMalloc' is given the number of elements of device memory 'b'
  clear<<<1, 256>>>(b, n);
}

static void upload(void *to, const void *from, size_t bytes) {
  OK(cudaMemcpy(to, from, bytes, cudaMemcpyHostToDevice));
}
void tooLarge(const float *host, int n) {
  float *a, *b;
  std::vector<float> few(2);
  OK(cudaMalloc(&a, 16));
  OK(cudaMalloc(&b, n * sizeof(float)));
  upload(a + 2, host, 16);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'cudaMemcpy' reaches 24 bytes into device memory 'a', which has only 16
  // CHECK-NEXT: note: the call is here
  // CHECK-NEXT: note: allocated here
  OK(cudaMemset(b, 0, 2 * n * sizeof(float)));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'cudaMemset' reaches past the end of device memory 'b'
  OK(cudaMemcpyToSymbol(weights, host, 5 * sizeof(float)));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'cudaMemcpyToSymbol' reaches 20 bytes into 'weights', which has only 16
  OK(cudaMemcpy(few.data(), a, 16, cudaMemcpyDeviceToHost));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'cudaMemcpy' reaches 16 bytes into 'few', which has only 8
}

void ofTheVector(float *device, const std::vector<float> &host) {
  OK(cudaMemcpy(device, host.data(), sizeof(host), cudaMemcpyHostToDevice));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'cudaMemcpy' is given the size of 'std::vector<float>' for a buffer of 'float'
}

// Correct from here on.

void right(const float *host, int n, size_t bytes) {
  float *a, *b, **table;
  float2 *pairs;
  char *raw;
  OK(cudaMalloc(&a, n * sizeof *a));
  OK(cudaMalloc(&b, bytes));
  OK(cudaMalloc(&table, n * sizeof(float *)));
  OK(cudaMalloc(&pairs, 2 * n * sizeof(float)));
  OK(cudaMalloc(&raw, n * sizeof(double)));
  OK(cudaMemcpy(b, host, bytes, cudaMemcpyHostToDevice));
  OK(cudaMemcpy(a, host, n * sizeof(float) / 4, cudaMemcpyHostToDevice));
  for (int i = 0; i < n; ++i)
    OK(cudaMemset(a + i, 0, sizeof(float)));
}

struct Flow {
  double *inward, *outward;
  char *flags;
  size_t count, bytes;
  void allocate() {
    bytes = count * sizeof(double);
    OK(cudaMalloc(&inward, bytes));
    OK(cudaMalloc(&flags, count));
    OK(cudaMalloc(&outward, count));
    // CHECK: :[[@LINE-1]]:{{.*}} warning: 'cudaMalloc' is given the number of elements of a buffer where it needs bytes
  }
  void upload(const std::vector<double> &host) {
    OK(cudaMemcpy(flags, host.data(), count, cudaMemcpyHostToDevice));
    OK(cudaMemcpy(inward, host.data(), host.size(), cudaMemcpyHostToDevice));
    // CHECK: :[[@LINE-1]]:{{.*}} warning: 'cudaMemcpy' is given the number of elements of a buffer where it needs bytes
  }
};

#include <nccl.h>
void reducesWiderElements(float *values, float2 *pairs, size_t count, ncclComm_t ranks) {
  (void)ncclAllReduce(values, values, count, ncclFloat, ncclSum, ranks, 0);
  (void)ncclBroadcast(pairs, pairs, count, ncclDouble, 0, ranks, 0);
  (void)ncclAllReduce(values, values, count, ncclDouble, ncclSum, ranks, 0);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'ncclAllReduce' is told of elements of 8 bytes for a buffer of 'float'
}

void sendsTooMany(ncclComm_t ranks) {
  void *block;
  OK(cudaMalloc(&block, 64));
  (void)ncclSend(block, 16, ncclFloat, 1, ranks, 0);
  (void)ncclSend(block, 17, ncclFloat, 1, ranks, 0);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'ncclSend' reaches 68 bytes into device memory 'block', which has only 64
  OK(cudaFree(block));
}

void copiesLiteralCount(const double *matrix) {
  double *device;
  cudaMalloc(&device, 9 * sizeof(double));
  cudaMemcpy(device, matrix, 9, cudaMemcpyHostToDevice);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}sizeof
}

using Seed = unsigned long long;
void keepsSeedsInWords(unsigned *words, const unsigned *seeds, int count) {
  cudaMemcpy(words, seeds, count * sizeof(Seed), cudaMemcpyHostToDevice);
}
