// RUN: %check %s cuda-shared-race
// RUN: %check %s cuda-shared-race --notes --prefix NOTES -- -DNOTES

#ifdef NOTES

// NOTES: :[[@LINE+7]]:22: warning: 'tile[1]' is read here while another thread may still be writing it [cuda-shared-race]
// NOTES: :[[@LINE+5]]:3: note: thread (1,0,0) writes it here, and thread (0,0,0) may read it too early (read after write)
// NOTES: :[[@LINE+5]]:22: note: the two are in one warp, which need not run in step without a __syncwarp()
// NOTES: :[[@LINE+4]]:3: note: a __syncthreads() here would order them
__global__ void readAfterWrite(int *out) {
  __shared__ int tile[65];
  tile[threadIdx.x] = out[threadIdx.x];
  out[threadIdx.x] = tile[threadIdx.x + 1];
}
// NOTES: :[[@LINE+1]]:24: note: launched with 64 threads a block
void first(int *out) { readAfterWrite<<<1, 64>>>(out); }

__device__ int peek(const int *slot) { return *slot; }
// NOTES: :[[@LINE+10]]:5: warning: 'total' is overwritten here while another thread may still be reading it
// NOTES: :[[@LINE-2]]:47: note: thread (32,0,0) reads it here, and thread (0,0,0) may overwrite it too early (write after read)
// NOTES: :[[@LINE+6]]:14: note: that access is reached from here
// NOTES: :[[@LINE+6]]:3: note: a __syncthreads() here
// NOTES: :[[@LINE+1]]:17: note: seen with 256 threads a block
__global__ void writeAfterRead(int *out) {
  __shared__ int total;
  if (threadIdx.x == 32)
    out[0] = peek(&total);
  if (threadIdx.x == 0)
    total = 0;
  __syncthreads();
}

__device__ void put(int *slot) {
  *slot = 0;
}
// NOTES: :[[@LINE-2]]:3: warning: 'flag' is overwritten here
// NOTES: :[[@LINE+6]]:41: note: thread (1,0,0) reads it here
// NOTES: :[[@LINE+6]]:3: note: a __syncthreads() here
// NOTES: :[[@LINE+5]]:3: note: reached from here
// NOTES: note: seen with
__global__ void barrierStaysOutOfHelper(int *out) {
  __shared__ int flag;
  out[threadIdx.x] = threadIdx.x == 1 ? flag : 0;
  put(&flag);
}

// NOTES: :[[@LINE+5]]:3: warning: 'rows[0]' is written here by two threads with different values
// NOTES: :[[@LINE+4]]:3: note: thread (0,0,0) writes it here too, and thread (0,1,0) may come first or last (write after write)
// NOTES: note: launched with 32 x 2 threads a block
__global__ void writeAfterWrite() {
  __shared__ int rows[32];
  rows[threadIdx.x] = threadIdx.y;
}
void second() { writeAfterWrite<<<1, dim3(32, 2)>>>(); }

#else

#include <cooperative_groups.h>
#include <cub/block/block_reduce.cuh>
#include <cuda_fp16.h>
namespace cg = cooperative_groups;

__global__ void acrossRounds(const float *in, float *out, int tiles) {
  __shared__ float tile[16][16];
  float sum = 0;
  for (int k = 0; k < tiles; ++k) {
    tile[threadIdx.y][threadIdx.x] = in[k * 256 + threadIdx.y * 16 + threadIdx.x]; // CHECK: :[[@LINE]]:5: warning:
    __syncthreads();
    for (int j = 0; j < 16; ++j)
      sum += tile[j][threadIdx.x];
  }
  out[threadIdx.y * 16 + threadIdx.x] = sum;
}

__device__ float broadcast(float value, float *slot) {
  if (threadIdx.x == 0)
    *slot = value; // CHECK: :[[@LINE]]:5: warning:
  __syncthreads();
  return *slot;
}
__global__ void helperTwice(float *data) {
  __shared__ float slot;
  const float first = broadcast(data[0], &slot);
  data[2 + threadIdx.x] = broadcast(first + 1, &slot);
}

__global__ void warpInStep(int *out) {
  __shared__ volatile int sums[64];
  const int t = threadIdx.x;
  if (t < 64)
    sums[t] = out[t];
  __syncthreads();
  if (t < 16) {
    sums[t] += sums[t + 16];
    sums[t] += sums[t + 8]; // CHECK: :[[@LINE]]:16: warning:
  }
}

__global__ void countUnderData(const int *keys) {
  __shared__ int count;
  if (keys[threadIdx.x] % 2 == 0)
    ++count; // CHECK: :[[@LINE]]:7: warning:
}

__global__ void flushTooEarly(const int *keys, int *out) {
  __shared__ int total;
  atomicAdd(&total, keys[threadIdx.x]);
  if (threadIdx.x == 0)
    *out = total; // CHECK: :[[@LINE]]:12: warning:
}

__global__ void lookUpTooEarly(const int *in, int *out) {
  __shared__ int table[1024];
  table[threadIdx.x] = in[threadIdx.x];
  out[threadIdx.x] = table[out[threadIdx.x]]; // CHECK: :[[@LINE]]:22: warning:
}

__global__ void carvedAndCast(float *out, int n) {
  extern __shared__ char pool[];
  float *second = reinterpret_cast<float *>(pool) + 4 * n;
  reinterpret_cast<float4 *>(second)[threadIdx.x] = make_float4(1, 2, 3, out[0]);
  out[1 + threadIdx.x] = second[threadIdx.x]; // CHECK: :[[@LINE]]:26: warning:
}

__global__ void halves(__half *data) {
  __shared__ __half tile[1024];
  tile[threadIdx.x] = data[threadIdx.x];
  data[threadIdx.x] = tile[threadIdx.x ^ 1] * tile[threadIdx.x]; // CHECK: :[[@LINE]]:23: warning:
}

__global__ void skippedBarrier(const int *in, int *out, int n) {
  __shared__ int flags[1024];
  for (int k = 0; k < n; ++k) {
    flags[threadIdx.x] = in[k * 1024 + threadIdx.x]; // CHECK: :[[@LINE]]:5: warning:
    __syncthreads();
    if (flags[0])
      continue;
    out[threadIdx.x] += flags[1];
    __syncthreads();
  }
}

__global__ void unknownStride(int *data, int width) {
  __shared__ int sums[1024];
  sums[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  for (int half = width / 2; half > 0; half /= 2)
    if (threadIdx.x < half)
      sums[threadIdx.x] += sums[threadIdx.x + half]; // CHECK: :[[@LINE]]:28: warning:
}

__global__ void __launch_bounds__(128) collectiveTwice(int *data) {
  using Reduce = cub::BlockReduce<int, 128>;
  __shared__ Reduce::TempStorage storage;
  int sum = Reduce(storage).Sum(data[threadIdx.x]);
  __syncthreads();
  sum += Reduce(storage).Sum(1);
  data[threadIdx.x] = Reduce(storage).Sum(sum); // CHECK: :[[@LINE]]:39: warning:
}

__global__ void tileSyncIsNotEnough(int *out) {
  __shared__ int slots[1024];
  const auto tile = cg::tiled_partition<32>(cg::this_thread_block());
  slots[threadIdx.x] = out[threadIdx.x];
  tile.sync();
  out[threadIdx.x] = slots[threadIdx.x ^ 1];
  out[threadIdx.x] += slots[0]; // CHECK: :[[@LINE]]:23: warning:
  __syncthreads();
}

__global__ void treeReduction(int *data) {
  extern __shared__ int sums[];
  const int t = threadIdx.x;
  sums[t] = data[t];
  for (int half = blockDim.x / 2; half > 0; half /= 2) {
    half >= 32 ? __syncthreads() : __syncwarp();
    if (t < half)
      sums[t] += sums[t + half];
    if (half == 32)
      __syncwarp();
  }
}

__global__ void oneValue(const float *in, int flag) {
  __shared__ int seen;
  __shared__ float scale, perWarp[32];
  if (in[threadIdx.x] < 0)
    seen = 1;
  scale = in[blockIdx.x] * flag;
  float sum = in[threadIdx.x];
  for (int gap = 16; gap > 0; gap /= 2)
    sum += __shfl_xor_sync(~0u, sum, gap);
  perWarp[threadIdx.x / 32] = sum;
}

__global__ void oneWriter(const int *in, int leader, int n, int largest) {
  __shared__ int a, b, c;
  if (threadIdx.x == leader)
    a = threadIdx.x;
  if (threadIdx.x < n && threadIdx.x + 1 >= n)
    b = threadIdx.x;
  if (in[threadIdx.x] == largest)
    c = threadIdx.x;
}

__global__ void correlatedBranches(int *out, bool staged) {
  __shared__ int tile[1024];
  if (staged)
    tile[threadIdx.x] = out[threadIdx.x];
  if (staged)
    __syncthreads();
  out[threadIdx.x] = staged ? tile[0] : 0;
}

__global__ void atomicsAndLocks(const int *keys) {
  __shared__ int best, bins[64], lock, guarded, own[1024][4];
  if (keys[threadIdx.x] > best)
    atomicMax(&best, keys[threadIdx.x]);
  atomicAdd(&bins[keys[threadIdx.x]], 1);
  own[threadIdx.x][0] = 0;
  own[threadIdx.x][keys[threadIdx.x]] += 1;
  while (atomicCAS(&lock, 0, 1)) {
  }
  guarded += 1;
  atomicExch(&lock, 0);
}

__global__ void binsOfEachWarp(const int *keys, int *out) {
  __shared__ int bins[32][64];
  atomicAdd(&bins[threadIdx.x / 32][keys[threadIdx.x]], 1);
  // CHECK: :[[@LINE+1]]:22: warning: 'bins[{{.*}}][1]' is read here while another thread may still be writing it
  out[threadIdx.x] = bins[threadIdx.x / 32][threadIdx.x % 32];
}

__global__ void barrierInAssembly(int *out) {
  __shared__ int tile[1024];
  tile[threadIdx.x] = 1;
  asm volatile("bar.sync 0;");
  out[threadIdx.x] = tile[0];
}

__global__ void barrierForAnotherDevice(int *out) {
  __shared__ int tile[1024];
  tile[threadIdx.x] = 1;
#if __CUDA_ARCH__ >= 900
  __syncthreads();
#endif
  out[threadIdx.x] = tile[0];
}

// A warp's barrier orders only the lanes in its mask.
__global__ void halvesWaitApart(int *out) {
  __shared__ int near[32], far[32];
  near[threadIdx.x] = far[threadIdx.x] = out[threadIdx.x];
  __syncwarp(threadIdx.x < 16 ? 0x0000ffffu : 0xffff0000u);
  out[threadIdx.x] = near[threadIdx.x ^ 1];
  out[threadIdx.x] += far[threadIdx.x ^ 16]; // CHECK: :[[@LINE]]:23: warning: 'far[
}
void launchHalves(int *out) { halvesWaitApart<<<1, 32>>>(out); }

// Both store the same value, whichever comes last.
__global__ void raisesFlag(const int *in, int *out) {
  __shared__ int isRaised;
  if (threadIdx.x < 40)
    atomicExch(&isRaised, 1);
  else
    isRaised = 1;
  __syncthreads();
  out[threadIdx.x] = isRaised;
}

__global__ void binsAngles(const float *angles, float *out, int first, int width) {
  __shared__ float bins[64];
  bins[threadIdx.x] = 0;
  const float angle = angles[0] + (first + threadIdx.x) / width;
  atomicAdd(&bins[int(roundf(angle))], 1);
  // CHECK: :[[@LINE-1]]:3: warning: 'bins[{{.*}}]' is written here by two threads
  // CHECK: note: thread (1,0,0) writes it here too
  // CHECK: note: a __syncthreads() here would order them
  // CHECK: note: launched with 64 threads a block
  __syncthreads();
  out[threadIdx.x] = bins[threadIdx.x];
}
void binAngles(const float *angles, float *out, int first, int width) { binsAngles<<<1, 64>>>(angles, out, first, width); }

__global__ void looksAtFlags(int *out) {
  __shared__ volatile bool isDone[2];
  if (threadIdx.x < 2)
    isDone[threadIdx.x] = false;
  __syncthreads();
  if (threadIdx.x == 0)
    out[0] = isDone[1];
  else if (threadIdx.x == 32)
    isDone[1] = true;
}
void lookAtFlags(int *out) { looksAtFlags<<<1, 64>>>(out); }

// The first warp polls how far the second has got. To look only once is a race.
template <bool Polls> __global__ void watchesProgress(int *out, const int *steps, int n) {
  __shared__ volatile int progress;
  __shared__ volatile bool isDone;
  if (threadIdx.x == 0)
    progress = isDone = false;
  __syncthreads();
  if (threadIdx.x == 0) {
    if constexpr (Polls)
      while (!isDone)
        for (int k = 0; k < 2; ++k)
          out[k] = progress;
    else
      out[0] = progress;
  } else if (threadIdx.x == 32) {
    for (int k = 0; k < n; ++k)
      if constexpr (Polls)
        progress = steps[k];
      else
        progress = steps[k]; // CHECK: :[[@LINE]]:{{.*}} warning: 'progress' is overwritten here
    isDone = true;
  }
}
void watchProgress(int *out, const int *steps, int n) {
  watchesProgress<true><<<1, 64>>>(out, steps, n);
  watchesProgress<false><<<1, 64>>>(out, steps, n);
}

#endif

#ifndef NOTES
// One thread draws the first ticket, whatever each adds.
__global__ void firstTicket(const int *counts, int *total, int *out) {
  __shared__ int base;
  base = 0;
  __syncthreads();
  const int ticket = atomicAdd(&base, counts[threadIdx.x] + 1);
  __syncthreads();
  if (ticket == 0)
    base = atomicAdd(total, base);
  __syncthreads();
  out[base + ticket] = threadIdx.x;
}

// It works out a rank for any shape, which does not say that the block has rows.
__global__ void anyShape(int *next, int *out) {
  __shared__ int base;
  if (threadIdx.x == 0)
    base = atomicAdd(next, 256);
  __syncthreads();
  out[base + threadIdx.x + blockDim.x * threadIdx.y] = 1;
}
#endif

#ifndef NOTES
// All threads take the same way through the search, so they all get past the return.
__global__ void afterSearch(const int *starts, int *out) {
  __shared__ int ids[64];
  bool isFound = false;
  for (int k = blockIdx.x;; --k) {
    if (starts[k] == 0)
      continue;
    isFound = true;
    if (starts[k] < 0)
      break;
  }
  if (!isFound)
    return;
  ids[threadIdx.x] = out[threadIdx.x];
  out[threadIdx.x] = ids[63 - threadIdx.x];
  // CHECK: :[[@LINE-1]]:22: warning: 'ids[{{[0-9]+}}]' is read here while another thread may still be writing it
}
void launchAfterSearch(const int *starts, int *out) { afterSearch<<<1, 64>>>(starts, out); }
#endif

// Each thread has its own row, if `width` is what the array allows.
__global__ void ownRows(const float *in, const int *order, float *out, int width) {
  __shared__ float rows[256][32];
  float *own = rows[threadIdx.x];
  for (int k = 0; k < 4 * width; ++k)
    own[k] = in[threadIdx.x * 4 * width + k];
  for (int k = 0; k < 4 * width; ++k)
    own[4 * width + k] = own[order[k]];
  out[threadIdx.x] = own[4 * width];
}
