// Indexes that come from a braced list or from libcu++'s array are followed.
// RUN: %check %s cuda-shared-race

#include <cuda/std/array>
#include <initializer_list>

__global__ void overList(int *out) {
  __shared__ int tile[2048];
  for (const int shift : {0, 1})
    tile[threadIdx.x + shift] = out[threadIdx.x + shift * 4096];
  // CHECK: :[[@LINE-1]]:5: warning: 'tile[1]' is written here by two threads
  __syncthreads();
  out[threadIdx.x] = tile[threadIdx.x];
}

__global__ void fromArray(int *out) {
  __shared__ int tile[2048];
  const cuda::std::array<int, 2> shifts = {0, 1};
  for (size_t k = 0; k < shifts.size(); ++k)
    tile[threadIdx.x + shifts[k]] = out[threadIdx.x + k * 4096];
  // CHECK: :[[@LINE-1]]:5: warning: 'tile[1]' is written here by two threads
  __syncthreads();
  out[threadIdx.x] = tile[threadIdx.x];
}

__global__ void apart(int *out) {
  __shared__ cuda::std::array<int, 2048> tile;
  for (const int shift : {0, 1024})
    tile[threadIdx.x + shift] = out[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = tile.data()[1023 - threadIdx.x];
}

__global__ void inSharedArray(int *out) {
  __shared__ cuda::std::array<int, 2048> tile;
  tile[threadIdx.x] = out[threadIdx.x];
  out[threadIdx.x] = tile[threadIdx.x + 1];
  // CHECK: :[[@LINE-1]]:22: warning: {{.*}} is read here
}
