// What fences, votes, locks, flags, scopes, pipelines and dependent launches order, and what they do not.

// RUN: cuda-tidy --checks='-*,cuda-*-race,cuda-uninitialized-memory,cuda-invalid-launch,cuda-out-of-bounds' --excerpts=false %s -- -arch=sm_90 > %t || true
// RUN: FileCheck %s --implicit-check-not=warning: --implicit-check-not=error: < %t

#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cub/block/block_reduce.cuh>
#include <cuda/atomic>
#include <cuda/pipeline>

namespace cg = cooperative_groups;

__global__ void __launch_bounds__(32) voteIsNoBarrier(int *out) {
  __shared__ int tile[32];
  tile[threadIdx.x] = out[threadIdx.x];
  const unsigned votes = __ballot_sync(~0u, threadIdx.x);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'tile[{{.*}}]' is read here while another thread may still be writing it
  out[threadIdx.x] = votes + tile[threadIdx.x ^ 1];
}

__global__ void __launch_bounds__(64) swapIsNoLock(int *out, int *seen) {
  __shared__ int tile[64];
  atomicExch(seen, 1);
  cuda::atomic_ref<int, cuda::thread_scope_device>(seen[1]).fetch_add(1);
  tile[threadIdx.x] = out[threadIdx.x];
  __threadfence();
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'tile[{{.*}}]' is read here while another thread may still be writing it
  out[threadIdx.x] = tile[63 - threadIdx.x];
}

__global__ void __launch_bounds__(64) lockEnds(int *out) {
  __shared__ int lock, total;
  if (threadIdx.x == 0)
    lock = total = 0;
  __syncthreads();
  while (atomicCAS(&lock, 0, 1)) {
  }
  total += threadIdx.x;
  atomicExch(&lock, 0);
  __syncthreads();
  // CHECK: :[[@LINE+1]]:3: warning: 'total' is {{.*}} [cuda-shared-race]
  total += 1;
}

__global__ void __launch_bounds__(64) flagBehindFence(int *out) {
  __shared__ volatile int ready;
  __shared__ int answer;
  if (threadIdx.x == 0)
    ready = 0;
  __syncthreads();
  if (threadIdx.x == 0) {
    answer = out[0];
    __threadfence_block();
    ready = 1;
  } else if (threadIdx.x == 32) {
    while (!ready) {
    }
    out[1] = answer;
  }
}

__global__ void __launch_bounds__(64) lastOneDone(int *out) {
  __shared__ int part[2], done;
  if (threadIdx.x == 0)
    done = 0;
  __syncthreads();
  if (threadIdx.x % 32 == 0) {
    part[threadIdx.x / 32] = out[threadIdx.x];
    __threadfence_block();
    if (atomicAdd(&done, 1) == 1)
      out[64] = part[0] + part[1];
  }
}

__global__ void addsWithinBlock(int *totals) {
  atomicAdd_block(&totals[1 + blockIdx.x], 1);
  // CHECK: :[[@LINE+1]]:3: warning: 'totals[0]' is updated here by several blocks, with an atomic whose scope is one block
  atomicAdd_block(&totals[0], 1);
}
void add(int *totals) { addsWithinBlock<<<4, 64>>>(totals); }

__global__ void __launch_bounds__(64) scatters(float *data, float ratio) {
  __shared__ float bins[64];
  bins[threadIdx.x] = 0;
  // CHECK: :[[@LINE+1]]:3: warning: 'bins[{{.*}}]' is {{.*}} [cuda-shared-race]
  atomicAdd(&bins[int(threadIdx.x * ratio)], data[threadIdx.x]);
}

__global__ void __launch_bounds__(32) compacts(int *data) {
  __shared__ int kept[32];
  const int item = data[threadIdx.x];
  const unsigned votes = __ballot_sync(~0u, item > 0);
  if (item > 0)
    kept[__popc(votes & ((1u << threadIdx.x) - 1))] = item;
  for (int k = 0; k < __popc(votes); ++k)
    // CHECK: :[[@LINE+1]]:{{.*}} warning: 'kept[{{.*}}]' is read here while another thread may still be writing it
    data[32 + threadIdx.x] += kept[k];
}

__global__ void clearsPastItsGuard(int *out) {
  __shared__ int totals[3];
  // CHECK: :[[@LINE+1]]:3: warning: thread (3,0,0) writes 'totals[3]', outside a buffer of 12 bytes
  totals[threadIdx.x] = 0;
  __syncthreads();
  if (threadIdx.x < 3)
    out[threadIdx.x] = totals[threadIdx.x];
}

__global__ void __launch_bounds__(64) dividesByResult(float *data) {
  using Reduce = cub::BlockReduce<float, 64>;
  __shared__ Reduce::TempStorage storage;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: only the first thread of the block gets the result of this reduction, but thread (1,0,0) uses it
  data[threadIdx.x] /= Reduce(storage).Sum(data[threadIdx.x]);
}

__global__ void __launch_bounds__(64) sharesResult(float *data) {
  using Reduce = cub::BlockReduce<float, 64>;
  __shared__ Reduce::TempStorage storage;
  __shared__ float total;
  const float sum = Reduce(storage).Sum(data[threadIdx.x]);
  if (threadIdx.x == 0)
    total = sum;
  __syncthreads();
  data[threadIdx.x] /= total;
}

template <bool Waits> __device__ void copyTogether(const int *in, int *out) {
  __shared__ int tile[64];
  const cg::thread_block block = cg::this_thread_block();
  cg::memcpy_async(block, tile, in, sizeof tile);
  Waits ? cg::wait(block) : block.sync();
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'tile[{{.*}}]' is read here while an asynchronous copy may still be writing it
  out[threadIdx.x] = tile[threadIdx.x];
}
__global__ void __launch_bounds__(64) awaited(const int *in, int *out) { copyTogether<true>(in, out); }
__global__ void __launch_bounds__(64) notAwaited(const int *in, int *out) { copyTogether<false>(in, out); }

template <bool ReleasesEarly> __device__ void pipe(const int *in, int *out) {
  __shared__ int tile[64];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 1> state;
  const cg::thread_block block = cg::this_thread_block();
  auto stages = cuda::make_pipeline(block, &state);
  for (int k = 0; k < 3; ++k) {
    stages.producer_acquire();
    // CHECK: :[[@LINE+1]]:5: warning: 'tile[{{.*}}]' is overwritten here while another thread may still be reading it
    cuda::memcpy_async(block, tile, in + 64 * k, sizeof tile, stages);
    stages.producer_commit();
    stages.consumer_wait();
    if (ReleasesEarly)
      stages.consumer_release();
    out[threadIdx.x] += tile[63 - threadIdx.x];
    if (!ReleasesEarly)
      stages.consumer_release();
  }
}
__global__ void __launch_bounds__(64) releasesAfterUse(const int *in, int *out) { pipe<false>(in, out); }
__global__ void __launch_bounds__(64) releasesBeforeUse(const int *in, int *out) { pipe<true>(in, out); }

__global__ void produce(int *x) { x[threadIdx.x] = 1; }
__global__ void consume(const int *weights, const int *x, const int *y, int *out) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'x' is used here while the kernel before this one may still be writing it [cuda-global-race]
  const int early = weights[threadIdx.x] + x[threadIdx.x];
  cudaGridDependencySynchronize();
  out[threadIdx.x] = early + y[threadIdx.x];
}
void overlap(int *weights, int *x, int *y, int *out, cudaStream_t stream) {
  cudaLaunchAttribute early{cudaLaunchAttributeProgrammaticStreamSerialization};
  early.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config{1, 64, 0, stream, &early, 1};
  produce<<<1, 64, 0, stream>>>(y);
  cudaLaunchKernelEx(&config, consume, weights, x, y, out);
  produce<<<1, 64, 0, stream>>>(x);
  cudaLaunchKernelEx(&config, consume, weights, x, y, out);
}

__global__ void __cluster_dims__(4, 1, 1) inFours(int *data, int n) {}
void launchClusters(int *data, int n) {
  if (n < 1)
    return;
  inFours<<<(n + 511) / 512 * 4, 128>>>(data, n);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: kernel 'inFours' is launched with a grid of 10 along x, which is no multiple of its cluster's 4, so the launch is rejected if n is 1200
  inFours<<<(n + 127) / 128, 128>>>(data, n);
}
