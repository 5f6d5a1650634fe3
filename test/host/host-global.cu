// RUN: %check %s cuda-memory-space

#include "../checks/Inputs/host.h"

float samples[4];
__managed__ float shared[4];
__constant__ float weights[4];
__global__ void twice(float *data) { data[threadIdx.x] *= 2; }

void globals() {
  twice<<<1, 4>>>(samples);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'samples' is pageable host memory
  OK(cudaMemcpyToSymbol(samples, shared, 16));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'samples' is not a device variable
  twice<<<1, 4>>>(shared);
  OK(cudaMemcpyToSymbol(weights, samples, 16));
}
