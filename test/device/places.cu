// Notes point at what the user wrote for this kernel, and a launch in a lambda
// keeps its numbers.
// RUN: not cuda-tidy --excerpts=false --checks=-*,cuda-out-of-bounds,cuda-shared-race %s | FileCheck %s --implicit-check-not warning:

__global__ void overruns() {
  // CHECK: :[[@LINE+3]]:3: warning: {{.*}} writes 'shared[4]'
  // CHECK: :[[@LINE+1]]:25: note: the buffer is declared here
  extern __shared__ int shared[];
  shared[threadIdx.x] = int{};
}

__global__ void races(int *out) {
  extern __shared__ int shared[];
  shared[threadIdx.x] = 1;
  // CHECK: :[[@LINE+4]]:{{[0-9]+}}: warning: 'shared[0]' is read here
  // CHECK: :[[@LINE+1]]:1: note: a __syncthreads() here would order them
#pragma unroll
  for (int i = 0; i < 4; ++i)
    out[4 * threadIdx.x + i] = shared[i];
}

void launch(int *out) {
  auto start = [&](int threads) { overruns<<<1, threads, 16>>>(); };
  start(8);
  races<<<1, 64, 256>>>(out);
}
