// RUN: %check %s cuda-memory-space

#include "Inputs/host.h"

#include <algorithm>
#include <cublas_v2.h>
#include <string.h>
#include <vector>

__device__ float table[4];
__global__ void twice(float *data) { data[threadIdx.x] *= 2; }

static float sum(const float *p) { return p[0] + p[1]; }
float onHost() {
  float *a, *b, *c;
  OK(cudaMalloc(&a, 16));
  OK(cudaMalloc(&b, 16));
  OK(cudaMalloc(&c, 16));
  a[1] = 0;
  // CHECK: :[[@LINE-1]]:{{.*}} warning: device memory 'a' is dereferenced on the host, which cannot reach it [cuda-memory-space]
  // CHECK-NEXT: note: allocated here
  memset(b, 0, 16);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: device memory 'b' is given to 'memset', which will touch it on the host and crash
  return sum(c);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: device memory 'c' is dereferenced on the host{{.*}}
  // CHECK-NEXT: note: it is used here
}

void onDevice(cublasHandle_t blas) {
  std::vector<float> host(4);
  float factor = 2, local[4];
  twice<<<1, 4>>>(host.data());
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'host' is pageable host memory, but 'twice' will touch it on the device
  // CHECK-NEXT: note: the kernel touches it here
  (void)cublasSscal(blas, 4, &factor, local, 1);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'local' is pageable host memory, but 'cublasSscal' will touch it on the device
}

void kinds() {
  float host[4], *device;
  OK(cudaMalloc(&device, 16));
  OK(cudaMemcpy(host, device, 16, cudaMemcpyHostToDevice));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'host' is on the host, which the kind of this copy contradicts
  // CHECK-NEXT: note: the pointers call for cudaMemcpyDeviceToHost
  OK(cudaMemcpy(table, host, 16, cudaMemcpyHostToDevice));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'table' is a device variable, so its address on the host is no use to 'cudaMemcpy'
  twice<<<1, 4>>>(table);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'table' is a device variable, so its address on the host is no use to 'twice'
  OK(cudaMemcpyToSymbol((const void *)device, host, 16));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: device memory 'device' is not a device variable, but 'cudaMemcpyToSymbol' needs one
}

float symbolsAndAlgorithms() {
  float *device;
  OK(cudaMalloc(&device, 16));
  std::fill(device, device + 4, 0.f);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: device memory 'device' is dereferenced on the host
  return table[0];
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'table' is a device variable, so the host cannot touch it
}

// Correct from here on.

struct Views {
  float *device, *host;
};
__global__ void usesOne(Views views, float *spare, bool wanted) {
  views.device[threadIdx.x] = 0;
  if (wanted)
    spare[0] = 0;
}

void reachable(float *unknown) {
  float *managed, *pinned, *device, registered[4], host[4];
  OK(cudaMallocManaged(&managed, 16));
  OK(cudaMallocHost(&pinned, 16));
  OK(cudaMalloc(&device, 16));
  OK(cudaHostRegister(registered, 16, 0));
  managed[0] = pinned[0] = unknown[0];
  twice<<<1, 4>>>(managed);
  twice<<<1, 4>>>(pinned);
  twice<<<1, 4>>>(registered);
  twice<<<1, 4>>>(&device[0]);
  usesOne<<<1, 4>>>({device, host}, host, false);
  OK(cudaMemcpy(host, device, 16, cudaMemcpyDefault));
  OK(cudaMemcpyToSymbol(table, host, 16));
  printf("%p %zu\n", device + 1, sizeof device[0]);
}
