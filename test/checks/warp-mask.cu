// RUN: %check %s cuda-warp-mask

#include <cooperative_groups.h>

__global__ void underBranch(int *data) {
  int v = data[threadIdx.x];
  if (v > 0)
    v += __shfl_xor_sync(0xffffffff, v, 1);
  // CHECK: :[[@LINE-1]]:10: warning: the mask 0xffffffff names lanes that do not come here, so the warp may hang or get undefined values [cuda-warp-mask]
  // CHECK: :[[@LINE-3]]:3: note: thread (1,0,0) goes the other way here, while thread (0,0,0) waits for it
  data[threadIdx.x] = v;
}

__global__ void notInOwnMask() {
  const unsigned mask = __ballot_sync(~0u, threadIdx.x % 32 < 16);
  if (threadIdx.x % 32 <= 16)
    __syncwarp(mask); // CHECK: :[[@LINE]]:5: warning: thread (16,0,0) comes here but is not in its own mask 0x0000ffff, which is undefined
}

__global__ void fromExitedLane(int *data) {
  if (threadIdx.x % 32 >= 20)
    return;
  int v = data[threadIdx.x];
  for (int gap = 16; gap > 0; gap /= 2)
    v += __shfl_down_sync(~0u, v, gap); // CHECK: :[[@LINE]]:10: warning: thread ({{.*}}) takes a value from lane {{[0-9]+}}, which is absent, so the value is undefined
  if (threadIdx.x == 0)
    *data = v; // CHECK: :[[@LINE]]:5: note: the value is used here
}

__global__ void oddWidth(int *data) {
  data[threadIdx.x] = __shfl_sync(~0u, 1, 0, 12); // CHECK: :[[@LINE]]:23: warning: the width 12 is not a power of two up to 32
}

__global__ void partialWarp(int *data) {
  data[threadIdx.x] = __shfl_xor_sync(~0u, data[threadIdx.x], 16); // CHECK: :[[@LINE]]:23: warning: thread (32,0,0) {{.*}} lane 16
}

__global__ void valueNotUsed(int *data) {
  if (threadIdx.x >= 20)
    return;
  const int next = __shfl_down_sync(~0u, data[threadIdx.x], 1);
  if (threadIdx.x < 19)
    data[threadIdx.x] = next;
}

__global__ void othersAreDone(int *data, int n) {
  const int v = data[threadIdx.x];
  if (threadIdx.x / 2 < n) {
    if (threadIdx.x < 16)
      data[threadIdx.x] = __shfl_xor_sync(~0u, v, 1);
  }
}

__global__ void fromLaneThatIsDone(int *data) {
  const int v = data[threadIdx.x];
  if (threadIdx.x < 16)
    data[threadIdx.x] = __shfl_xor_sync(~0u, v, 16); // CHECK: :[[@LINE]]:25: warning: thread ({{.*}}) takes a value from lane 16
}

__global__ void maskFits(int *data, int n) {
  const bool keep = data[threadIdx.x] > 0;
  const unsigned keepers = __ballot_sync(~0u, keep);
  if (keep)
    __syncwarp(keepers);
  if (threadIdx.x % 32 < 16)
    __syncwarp(0xffff);
  if (keep)
    __syncwarp(__activemask());
  if ((blockIdx.x * blockDim.x + threadIdx.x) / 32 < n)
    __syncwarp();
  if (__any_sync(~0u, keep))
    __syncwarp();
}

__global__ void meetInBothArms() {
  if (threadIdx.x % 2)
    __syncwarp();
  else
    __syncwarp();
}

__global__ void tiles(int *data) {
  const auto tile = cooperative_groups::tiled_partition<8>(cooperative_groups::this_thread_block());
  if (tile.meta_group_rank() % 2)
    data[threadIdx.x] = tile.shfl_down(1, 1);
}

void launch(int *data) { partialWarp<<<1, 40>>>(data); }

__global__ void sourceOutsideMask(int *out) {
  const unsigned mask = threadIdx.x < 16 ? 0x0000ffffu : 0xffff0000u;
  out[threadIdx.x] = __shfl_xor_sync(mask, out[threadIdx.x], 16); // CHECK: :[[@LINE]]:22: warning: {{.*}}lane 16
}

__global__ void sourceInsideMask(int *out) {
  const unsigned mask = threadIdx.x < 16 ? 0x0000ffffu : 0xffff0000u;
  out[threadIdx.x] = __shfl_xor_sync(mask, out[threadIdx.x], 8);
}

void launchHalves(int *out) {
  sourceOutsideMask<<<1, 32>>>(out);
  sourceInsideMask<<<1, 32>>>(out);
}

__global__ void halfOfATile(int *out) {
  const auto tile = cooperative_groups::tiled_partition<32>(cooperative_groups::this_thread_block());
  if (tile.thread_rank() < 16)
    out[threadIdx.x] = tile.shfl_down(out[threadIdx.x], 16); // CHECK: :[[@LINE]]:{{[0-9]+}}: warning: {{.*}}lane 16
}
void launchTile(int *out) { halfOfATile<<<1, 32>>>(out); }

// With no launch in sight, a row of the block is taken to be whole warps.
__global__ void warpForEachRow(float *out, int rows) {
  const int row = blockIdx.x * blockDim.y + threadIdx.y;
  if (row >= rows)
    return;
  out[row * 32 + threadIdx.x] = __shfl_xor_sync(~0u, out[row * 32 + threadIdx.x], 24);
}
