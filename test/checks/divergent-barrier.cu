// RUN: %check %s cuda-divergent-barrier
// RUN: %check %s cuda-divergent-barrier --notes --prefix NOTES -- -DNOTES

#include <cooperative_groups.h>
namespace cg = cooperative_groups;

#ifdef NOTES

__device__ void wait() { __syncthreads(); }
// NOTES: :[[@LINE-1]]:26: warning: only some threads of the block reach this barrier, so it may hang or fail to order them [cuda-divergent-barrier]
// NOTES: :[[@LINE+4]]:3: note: thread (1,0,0) goes the other way here, while thread (0,0,0) goes on to the barrier
// NOTES: :[[@LINE+4]]:5: note: reached from here
// NOTES: :[[@LINE+1]]:17: note: seen with 1024 threads a block
__global__ void throughHelper() {
  if (threadIdx.x == 0)
    wait();
}

__global__ void uneven(int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    __syncthreads();
  // NOTES: :[[@LINE-1]]:5: warning: only some threads
  // NOTES: :[[@LINE-3]]:3: note: thread (36,0,0) of block (0,0,0) makes fewer rounds of this loop, while thread (0,0,0) goes on
}

__global__ void owes(const int *in, int *out, int n) {
  __shared__ int tile[64];
  if (threadIdx.x >= n)
    return;
  tile[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = tile[63 - threadIdx.x];
}

void launch(const int *in, int *out) {
  uneven<<<1, 64>>>(100);
  // NOTES: :[[@LINE-1]]:3: note: launched with 64 threads a block
  owes<<<1, 64>>>(in, out, 50);
  // NOTES: :[[@LINE-10]]:5: warning: threads that return here never write their part of 'tile', which others read after a barrier
  // NOTES: :[[@LINE-9]]:3: note: thread (63,0,0) of block (0,0,0) is gone before this barrier
  // NOTES: :[[@LINE-9]]:22: note: thread (0,0,0) then reads 'tile[63]', which is uninitialized
  // NOTES: :[[@LINE-4]]:3: note: launched with 64 threads a block
}

#else

#include <cub/block/block_reduce.cuh>

#define SYNC() __syncthreads()

__global__ void branches(const int *data, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    __syncthreads(); // CHECK: :[[@LINE]]:5: warning: only some threads
  if (data[i] > 0)
    SYNC(); // CHECK: :[[@LINE]]:5: warning:
  threadIdx.x % 2 ? __syncthreads() : void(); // CHECK: :[[@LINE]]:21: warning:
  (void)(threadIdx.x < 5 && __syncthreads_or(1)); // CHECK: :[[@LINE]]:29: warning:
  switch (threadIdx.x / 32) {
  case 1:
    __syncthreads(); // CHECK: :[[@LINE]]:5: warning:
    break;
  default:
    break;
  }
  // Two barriers under one branch have one cause.
  if (threadIdx.x < 32) {
    __syncthreads(); // CHECK: :[[@LINE]]:5: warning:
  } else {
    __syncthreads();
  }
}

__global__ void jumps(const int *data, int n) {
  for (int k = 0; k < n; ++k) {
    if (data[k * 1024 + threadIdx.x])
      continue;
    __syncthreads(); // CHECK: :[[@LINE]]:5: warning:
  }
  for (int k = 0; k < 8; ++k) {
    if (k > threadIdx.x)
      break;
    __syncthreads(); // CHECK: :[[@LINE]]:5: warning:
  }
  if (threadIdx.x & 1)
    goto after;
  __syncthreads(); // CHECK: :[[@LINE]]:3: warning:
after:
  int tries = 0;
again:
  __syncthreads(); // CHECK: :[[@LINE]]:3: warning:
  if (data[threadIdx.x + tries++])
    goto again;
}

__global__ void groups(int *out) {
  cg::thread_block block = cg::this_thread_block();
  cg::thread_block_tile<32> tile = cg::tiled_partition<32>(block);
  if (tile.meta_group_rank() == 0)
    tile.sync();
  if (tile.thread_rank() == 0)
    block.sync(); // CHECK: :[[@LINE]]:{{.*}} warning:
  const cg::thread_group &any = block;
  if (block.thread_index().x < 3)
    cg::sync(any); // CHECK: :[[@LINE]]:5: warning:
  using Reduce = cub::BlockReduce<int, 128>;
  __shared__ Reduce::TempStorage storage;
  if (block.thread_rank() < 64)
    *out = Reduce(storage).Sum(1); // CHECK: :[[@LINE]]:28: warning:
}

struct Stage {
  int first;
  __device__ explicit Stage(int lane) : first(lane) {}
  template <typename F> __device__ void ifFirst(F body) const {
    if (first == 0)
      body();
  }
};

__global__ void methodsAndLambdas() {
  Stage(blockIdx.x).ifFirst([] { __syncthreads(); });
  Stage(threadIdx.x).ifFirst([] { __syncthreads(); }); // CHECK: :[[@LINE]]:35: warning:
}

__device__ void neverCalled(int n) {
  if (threadIdx.y < n)
    __syncthreads(); // CHECK: :[[@LINE]]:5: warning:
}

template <typename T, int Threads> __global__ void neverInstantiated(T *data, T n) {
  const auto i = blockIdx.x * Threads + threadIdx.x;
  if (Threads > 32 && data[blockIdx.x] > 0)
    __syncthreads();
  if (i < n)
    __syncthreads(); // CHECK: :[[@LINE]]:5: warning:
}

template <int N> __global__ void instantiatedTwice() {
  if (threadIdx.x < N)
    __syncthreads(); // CHECK: :[[@LINE]]:5: warning:
}

__global__ void sameForTheBlock(const int *data, int n, bool flag) {
  __shared__ int stop;
  if (blockIdx.x < n && flag)
    __syncthreads();
  if (data[blockIdx.x] > 0)
    __syncthreads();
  if (threadIdx.x == 0)
    stop = data[n];
  __syncthreads();
  if (stop)
    __syncthreads();
  if (__syncthreads_or(data[threadIdx.x]))
    __syncthreads();
  if (threadIdx.x < blockDim.x)
    __syncthreads();
  if ((blockIdx.x * blockDim.x + threadIdx.x) / blockDim.x < n)
    __syncthreads();
  switch (n) {
  case 1:
    __syncthreads();
  }
}

__global__ void equalTrips(int n) {
  const int t = threadIdx.x;
  for (int i = t; i < 4 * blockDim.x; i += blockDim.x)
    __syncthreads();
  for (int i = t; i - t < n; i += blockDim.x)
    __syncthreads();
  for (int i = t; i < n * blockDim.x; i += blockDim.x)
    __syncthreads();
  for (int half = blockDim.x / 2; half > 0; half /= 2) {
    if (t >= half) {
    }
    __syncthreads();
  }
}

// Every warp reduces the same slots, so all get the same answer.
__global__ void reducedByEachWarp(const float *slots) {
  float sum = slots[threadIdx.x % 32], best = sum;
  for (int gap = 16; gap > 0; gap /= 2) {
    sum += __shfl_xor_sync(~0u, sum, gap);
    const float other = __shfl_xor_sync(~0u, best, gap);
    best = other > best ? other : best;
  }
  if (sum > 0 || best > 0)
    __syncthreads();
}

__global__ void __launch_bounds__(128) boundedBlock() {
  if (threadIdx.x < 128)
    __syncthreads();
}

__device__ int elsewhere();
__global__ void unknownCondition() {
  if (elsewhere())
    __syncthreads();
}

void launch() {
  instantiatedTwice<16><<<1, 16>>>();
  instantiatedTwice<64><<<1, 64>>>();
}

#endif
