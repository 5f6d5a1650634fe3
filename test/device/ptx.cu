// Inline PTX gives values, makes accesses, and orders only what it really orders.

// RUN: cuda-tidy --checks='-*,cuda-*-race,cuda-out-of-bounds,cuda-misaligned-access,cuda-uninitialized-memory' --excerpts=false %s -- -arch=sm_90 -I%S/Inputs > %t || true
// RUN: FileCheck %s --implicit-check-not=warning: --implicit-check-not=error: < %t

#include "ptx.h"

__global__ void __launch_bounds__(64) computesIndex(int *out) {
  __shared__ int tile[64];
  int slot;
  asm("{ .reg .pred odd; .reg .u32 t, low;\n"
      "mov.u32 t, %%tid.x; and.b32 low, t, 1; setp.ne.u32 odd, low, 0;\n"
      "@odd bra skip; mad.lo.u32 t, t, 1, 2; /* even threads move up */\n"
      "skip: mov.u32 %0, t; }"
      : "=r"(slot));
  // CHECK: :[[@LINE+1]]:3: warning: thread (62,0,0) {{.*}}writes 'tile[64]', outside a buffer of 256 bytes
  tile[slot] = 0;
}
void launch(int *out) { computesIndex<<<1, 64>>>(out); }

__global__ void __launch_bounds__(64) swizzlesAddress(int *out) {
  extern __shared__ char pool[];
  const uint32_t start = (address(pool) + 127) & ~127u;
  asm volatile("st.shared.u32 [%0], %1;" ::"r"(start + 4 * threadIdx.x), "r"(threadIdx.x));
  asm volatile("membar.gl; fence.acq_rel.cta;");
  int x;
  // CHECK: :[[@LINE+1]]:3: warning: 'pool[{{.*}}]' is read here while another thread may still be writing it
  asm volatile("ld.shared.u32 %0, [%1];" : "=r"(x) : "r"((start + 4 * threadIdx.x) ^ 128));
  out[threadIdx.x] = x;
}

__global__ void __launch_bounds__(64) predicatesItsCopy(const int *in, int *out) {
  __shared__ __align__(16) int tile[128];
  asm volatile("{ .reg .pred p; setp.ne.b32 p, %2, 0; @p cp.async.ca.shared.global [%0], [%1], 16; }"
               "cp.async.wait_all; bar.sync 0;" ::"r"(address(tile) + 16 * threadIdx.x),
               "l"(in + 4 * threadIdx.x), "r"(int(threadIdx.x < 32)));
  out[threadIdx.x] = tile[127 - threadIdx.x];
}

__global__ void __launch_bounds__(32) loadsOddRows(uint32_t *out) {
  __shared__ __align__(16) uint32_t tile[32][6];
  for (int k = 0; k < 6; ++k)
    tile[threadIdx.x][k] = k;
  __syncwarp();
  // CHECK: :[[@LINE+1]]:3: warning: this access needs an address that is a multiple of 16 bytes
  asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" : "=r"(out[threadIdx.x]) : "r"(address(tile[threadIdx.x])));
}

template <int InFlight> __device__ void stages(const int4 *in, int tiles, int *out) {
  __shared__ int4 ring[3][64];
  for (int k = 0; k < 2; ++k) {
    copy16(&ring[k][threadIdx.x], in + 64 * k + threadIdx.x);
    commit();
  }
  for (int k = 0; k < tiles; ++k) {
    waitGroups<InFlight>();
    __syncthreads();
    if (k + 2 < tiles)
      copy16(&ring[(k + 2) % 3][threadIdx.x], in + 64 * (k + 2) + threadIdx.x);
    commit();
    // CHECK: :[[@LINE+2]]:{{.*}} warning: 'ring[0][{{.*}}' is read here while an asynchronous copy may still be writing it
    // CHECK: :[[@LINE-10]]:5: note: thread ({{.*}}) begins that here
    out[blockIdx.x * 64 + threadIdx.x] += ring[k % 3][63 - threadIdx.x].x;
  }
}
__global__ void __launch_bounds__(64) waitsEnough(const int4 *in, int n, int *out) { stages<1>(in, n, out); }
__global__ void __launch_bounds__(64) waitsTooLittle(const int4 *in, int n, int *out) { stages<2>(in, n, out); }

__global__ void __launch_bounds__(64) forgetsToCommit(const int4 *in, int *out) {
  __shared__ int4 own[64];
  copy16(&own[threadIdx.x], in + threadIdx.x);
  waitGroups<0>();
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'own[{{.*}}' is read here while an asynchronous copy may still be writing it
  out[threadIdx.x] = own[threadIdx.x].x;
}

template <bool Clears> __device__ void multiply(const uint32_t *in, float *out) {
  float d[4];
  for (int k = 0; Clears && k < 4; ++k)
    d[k] = 0;
  asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%4}, {%4}, {%0,%1,%2,%3};"
      : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
      : "r"(in[threadIdx.x]));
  out[threadIdx.x] = d[0];
}
__global__ void clears(const uint32_t *in, float *out) { multiply<true>(in, out); }
// CHECK: :[[@LINE+1]]:{{.*}} warning: thread ({{.*}}) reads 'd[0]' before anything has written it
__global__ void accumulatesGarbage(const uint32_t *in, float *out) { multiply<false>(in, out); }
