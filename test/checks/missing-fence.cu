// RUN: cuda-tidy --checks='-*,cuda-missing-fence,cuda-shared-race' --excerpts=false %s -- -arch=sm_90a -I%S/../device/Inputs > %t || true
// RUN: FileCheck %s --implicit-check-not=warning: --implicit-check-not=error: < %t

#include "ptx.h"

__global__ void __launch_bounds__(64) unfenced(int *out) {
  __shared__ __align__(16) int tile[64];
  tile[threadIdx.x] = threadIdx.x;
  __syncthreads();
  if (threadIdx.x == 0) {
    // CHECK: :[[@LINE+2]]:5: warning: this reads 'tile[{{.*}}]' through the asynchronous proxy, and may miss what was just stored there [cuda-missing-fence]
    // CHECK: :[[@LINE-4]]:3: note: thread ({{.*}}) stores it here, and no 'fence.proxy.async' follows
    bulkStore(out, tile, sizeof tile);
    bulkWait();
  }
}

__global__ void __launch_bounds__(64) fencedOnEitherSide(int *out, int rounds) {
  __shared__ __align__(16) int tile[64];
  for (int k = 0; k < 2; ++k) {
    tile[threadIdx.x] = k;
    if (k == 0)
      proxyFence();
    __syncthreads();
    if (threadIdx.x == 0) {
      if (k == 1)
        proxyFence();
      bulkStore(out + 64 * k, tile, sizeof tile);
      bulkWait();
    }
    __syncthreads();
  }
}

__global__ void __launch_bounds__(64) refillsWhileStored(int *out) {
  __shared__ __align__(16) int tile[64];
  for (int k = 0; k < 2; ++k) {
    // CHECK: :[[@LINE+1]]:5: warning: 'tile[{{.*}}]' is overwritten here while an asynchronous operation may still be reading it
    tile[threadIdx.x] = k;
    proxyFence();
    __syncthreads();
    if (threadIdx.x == 0)
      bulkStore(out + 64 * k, tile, sizeof tile);
    __syncthreads();
  }
}

// What a bulk copy has brought is already in that proxy.
__global__ void __launch_bounds__(32) passesThrough(const int *in, int *out) {
  __shared__ __align__(16) int tile[64];
  __shared__ uint64_t landed;
  if (threadIdx.x == 0) {
    setUp(&landed, 1);
    expect(&landed, sizeof tile);
    bulkLoad(tile, in, sizeof tile, &landed);
    await(&landed, 0);
    bulkStore(out, tile, sizeof tile);
    bulkWait();
  }
}

__global__ void __launch_bounds__(128) multiplies(const int *in, float *out) {
  __shared__ __align__(128) int a[512], b[128];
  for (int i = threadIdx.x; i < 512; i += 128)
    a[i] = in[i];
  proxyFence();
  b[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  const uint64_t first = (address(a) & 0x3FFFF) >> 4 | 8ull << 32, second = (address(b) & 0x3FFFF) >> 4 | 8ull << 32;
  float d[4] = {};
  // CHECK: :[[@LINE+1]]:3: warning: this reads 'b[{{.*}}]' through the asynchronous proxy
  asm volatile("wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0,%1,%2,%3}, %4, %5, 1, 1, 1, 0, 0;"
               "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;"
               : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
               : "l"(first), "l"(second));
  b[threadIdx.x] = 0;
  out[threadIdx.x] = d[0];
}
