// RUN: cuda-tidy --checks='-*,cuda-barrier-protocol,cuda-shared-race' --excerpts=false %s -- -arch=sm_90 -I%S/../device/Inputs > %t || true
// RUN: FileCheck %s --implicit-check-not=warning: --implicit-check-not=error: < %t

#include "ptx.h"
#include <cooperative_groups.h>
#include <cuda/barrier>

// A producer warp and two consumer warps, for any number of tiles.
template <int Arrivals, int Bytes, bool Flips> __device__ void ring(const int *in, int tiles, int *out) {
  __shared__ __align__(16) int data[2][64];
  __shared__ uint64_t full[2], empty[2];
  if (threadIdx.x == 0)
    for (int s = 0; s < 2; ++s) {
      setUp(&full[s], 1);
      setUp(&empty[s], Arrivals);
    }
  __syncthreads();
  if (threadIdx.x == 64) {
    for (int k = 0; k < tiles; ++k) {
      // CHECK: :[[@LINE+1]]:7: warning: thread (64,0,0) waits here for ever: 'empty[0]' expects 64 arrivals and gets 2 [cuda-barrier-protocol]
      await(&empty[k % 2], (k / 2 + 1) % 2);
      // CHECK: :[[@LINE+1]]:7: warning: 'full[0]' expects 512 bytes and its copies bring 256, so its phase never ends
      expect(&full[k % 2], Bytes);
      bulkLoad(data[k % 2], in + 64 * k, 256, &full[k % 2]);
    }
  } else if (threadIdx.x < 64) {
    for (int k = 0; k < tiles; ++k) {
      // CHECK: :[[@LINE+1]]:7: warning: this waits on 'full[0]' with the parity of a phase that thread ({{.*}}) has done with
      await(&full[k % 2], Flips ? k / 2 % 2 : 0);
      out[threadIdx.x] += data[k % 2][63 - threadIdx.x];
      __syncwarp();
      if (threadIdx.x % 32 == 0)
        arrive(&empty[k % 2]);
    }
  }
}
__global__ void __launch_bounds__(96) rightRing(const int *in, int n, int *out) { ring<2, 256, true>(in, n, out); }
__global__ void __launch_bounds__(96) countsThreads(const int *in, int n, int *out) { ring<64, 256, true>(in, n, out); }
__global__ void __launch_bounds__(96) countsTwoTiles(const int *in, int n, int *out) { ring<2, 512, true>(in, n, out); }
__global__ void __launch_bounds__(96) keepsParity(const int *in, int n, int *out) { ring<2, 256, false>(in, n, out); }

// Nothing says how large its block is, and a wrong guess would hang.
__global__ void unknownBlock(int *out) {
  __shared__ uint64_t all;
  if (threadIdx.x == 0)
    setUp(&all, 416);
  __syncthreads();
  arrive(&all);
  await(&all, 0);
}

__global__ void __launch_bounds__(64) countsWarps(int *out) {
  __shared__ uint64_t done;
  if (threadIdx.x == 0)
    setUp(&done, 2);
  __syncthreads();
  // CHECK: :[[@LINE+1]]:3: warning: one warp makes {{.*}} arrivals here, but 'done' expects only 2 in a phase
  arrive(&done);
  await(&done, 0);
}

__global__ void __launch_bounds__(96) countsDiffer() {
  if (threadIdx.x < 32)
    barArrive(1, 96);
  else
    // CHECK: :[[@LINE+1]]:5: warning: this counts 64 threads for a barrier that others count 96 for
    barSync(1, 64);
}

__global__ void __launch_bounds__(64) arrivesTwice() {
  for (int k = 0; k < 2; ++k)
    if (threadIdx.x < 32)
      // CHECK: :[[@LINE+1]]:7: warning: thread (0,0,0) may arrive at this barrier before its last use is over
      barArrive(1, 64);
    else
      barSync(1, 64);
}

// Those that have exited no longer hold up a barrier of all threads.
__global__ void __launch_bounds__(64) othersExit() {
  if (threadIdx.x >= 32)
    return;
  asm volatile("bar.sync 1;");
}

// A test that is not repeated may fail, so it does not hang.
__global__ void __launch_bounds__(64) onlyPeeks(int *out) {
  __shared__ cuda::barrier<cuda::thread_scope_block> ready;
  if (threadIdx.x == 0)
    init(&ready, 1);
  __syncthreads();
  out[threadIdx.x] = ready.try_wait_parity_for(0, cuda::std::chrono::nanoseconds(1));
}

template <bool Publishes> __device__ void meet(int *out) {
  __shared__ cuda::barrier<cuda::thread_scope_block> all;
  __shared__ int tile[64];
  if (threadIdx.x == 0)
    init(&all, blockDim.x);
  if (Publishes)
    __syncthreads();
  tile[threadIdx.x] = out[threadIdx.x];
  // CHECK: :[[@LINE+1]]:{{.*}} warning: thread ({{.*}}) may use 'all' before it is initialised
  all.arrive_and_wait();
  out[threadIdx.x] = tile[63 - threadIdx.x];
}
__global__ void __launch_bounds__(64) published(int *out) { meet<true>(out); }
__global__ void __launch_bounds__(64) unpublished(int *out) { meet<false>(out); }

template <bool Before, bool After> __device__ void gather(int *out) {
  __shared__ int part[64];
  auto cluster = cooperative_groups::this_cluster();
  part[threadIdx.x] = out[blockIdx.x * 64 + threadIdx.x];
  if (Before)
    cluster.sync();
  else
    __syncthreads();
  const int *theirs = cluster.map_shared_rank(part, cluster.block_rank() ^ 1);
  // CHECK-DAG: :[[@LINE+2]]:{{.*}} warning: thread (0,0,0) of block (0,0,0) reads the shared memory of another block, which may have exited
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} warning: 'part[{{.*}}]' is read here while another block may still be writing it [cuda-shared-race]
  out[blockIdx.x * 64 + threadIdx.x] = theirs[threadIdx.x];
  if (After)
    cluster.sync();
}
__global__ void __cluster_dims__(2, 1, 1) __launch_bounds__(64) gathers(int *out) { gather<true, true>(out); }
__global__ void __cluster_dims__(2, 1, 1) __launch_bounds__(64) leaves(int *out) { gather<true, false>(out); }
__global__ void __cluster_dims__(2, 1, 1) __launch_bounds__(64) hurries(int *out) { gather<false, true>(out); }
