// RUN: %check %s cuda-invalid-launch

#include "Inputs/host.h"

__global__ void step() {}
__global__ void __launch_bounds__(128) bounded() {}
__global__ void staged(int *out) {
  extern __shared__ int stage[];
  stage[threadIdx.x] = out[0];
}
template <int Threads> __global__ void sometimes(int *out) {
  extern __shared__ int stage[];
  if (Threads > 32)
    stage[threadIdx.x] = out[0];
}

static void start(int side) {
  step<<<1, dim3(side, side)>>>();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: kernel 'step' is launched with 4096 threads a block, but 1024 is the most, so the launch is rejected [cuda-invalid-launch]
  // CHECK-NEXT: note: reached from here
}

void wrong(int *out, int n) {
  start(64);
  const int few = 100;
  step<<<few / 256, 256>>>();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: kernel 'step' is launched with a grid of 0 along x, outside 1 to 2147483647
  step<<<dim3(1, 65536), 32>>>();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: kernel 'step' is launched with a grid of 65536 along y, outside 1 to 65535
  step<<<1, dim3(1, 1, 65)>>>();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: kernel 'step' is launched with a block of 65 along z, outside 1 to 64
  step<<<256, (n + 255) / 256>>>();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: kernel 'step' is launched with its grid and block swapped: 256 is the size of a block
  step<<<256, 4096>>>();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: kernel 'step' is launched with 4096 threads
  // CHECK-NEXT: note: the grid and the block may be swapped
  bounded<<<1, 256>>>();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: kernel 'bounded' is launched with 256 threads a block, but 128 is the most{{.*}}
  // CHECK-NEXT: note: its launch bounds are here
  staged<<<1, 32>>>(out);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: kernel 'staged' is launched with no dynamic shared memory, but uses some, and will fault
  // CHECK-NEXT: note: it uses dynamic shared memory here
  staged<<<1, 32, 49153>>>(out);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: kernel 'staged' is launched with 49153 bytes of dynamic shared memory, but may have only 49152 unless it opts in
  OK(cudaLaunchKernel((void *)step, 1, n > 5 ? 2048 : 32, nullptr));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: kernel 'step' is launched with 2048 threads
}

// Correct from here on.

void right(int *out, int n, int threads) {
  step<<<(n + 255) / 256, 256>>>();
  step<<<n, threads>>>();
  step<<<dim3(1 << 20, 65535), dim3(16, 1, 64)>>>();
  bounded<<<1, 128>>>();
  bounded<<<1, dim3(threads <= 64 ? threads : 64, 4)>>>();
  sometimes<32><<<1, 32>>>(out);
  staged<<<1, 32, 49152>>>(out);
  OK(cudaFuncSetAttribute(sometimes<64>, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536));
  sometimes<64><<<1, 64, 65536>>>(out);
  for (int blocks = 0; blocks < 3; ++blocks)
    if (blocks > 0)
      step<<<blocks, 32>>>();
}

__global__ void perItem(float *) {}
bool more();
void countedFirst() {
  float *items = nullptr;
  int count = 0;
  if (more()) {
    items = (float *)malloc(8);
    count = 2;
  }
  perItem<<<count, 32>>>(nullptr);
  free(items);
}
