// RUN: %check %s cuda-exit-before-barrier,cuda-divergent-barrier --notes

// CHECK: :[[@LINE+6]]:5: warning: some threads return here before a barrier that the rest of the block reaches, so any work that they owe it is left undone [cuda-exit-before-barrier]
// CHECK: :[[@LINE+6]]:3: note: thread (0,0,0) reaches this barrier after thread (1,0,0) has returned
// CHECK: :[[@LINE+1]]:17: note: seen with 256 threads a block
__global__ void ragged(float *data, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  __syncthreads();
  data[i] *= 2;
  __syncthreads();
}

// A helper with which the kernel ends returns for good.
// CHECK: :[[@LINE+6]]:5: warning: some threads return here
// CHECK: :[[@LINE+6]]:3: note: thread
// CHECK: :[[@LINE+7]]:29: note: reached from here
// CHECK: :[[@LINE+6]]:17: note: seen with
__device__ void body() {
  if (threadIdx.x % 2)
    return;
  __syncthreads();
}
__global__ void wrapper() { body(); }

// A return that leaves a tile half filled is the other check's.
// CHECK: :[[@LINE+8]]:5: warning: threads that return here never write their part of 'tile'{{.*}} [cuda-divergent-barrier]
// CHECK: note: thread {{.*}} is gone before this barrier
// CHECK: note: thread {{.*}} then reads
// CHECK: note: seen with 64 threads a block, taking 67 for each unknown size
__global__ void harmful(const int *in, int *out, int n) {
  __shared__ int tile[64];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  tile[threadIdx.x] = in[i];
  __syncthreads();
  out[i] = tile[blockDim.x - 1 - threadIdx.x];
}

__global__ void wholeBlocks(float *data, int rows) {
  if (blockIdx.x >= rows)
    return;
  __syncthreads();
}

__global__ void afterTheLastBarrier(float *data, int n) {
  __syncthreads();
  if (threadIdx.x >= n)
    return;
  data[threadIdx.x] = 0;
}

__device__ int clamp(int x) {
  if (x > 7)
    return 7;
  return x;
}
__global__ void helperReturns(int *out) {
  out[threadIdx.x] = clamp(threadIdx.x);
  __syncthreads();
}

__global__ void neverTaken(int n) {
  if (threadIdx.x >= n)
    return;
  __syncthreads();
}
void launch() { neverTaken<<<4, 128>>>(128); }
