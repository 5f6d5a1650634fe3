// RUN: %check %s cuda-global-race

#include <cooperative_groups.h>

__global__ void plainSum(const float *in, float *total, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    *total += in[i];
  // CHECK: :[[@LINE-1]]:5: warning: 'total[0]' is written here by two threads with different values [cuda-global-race]
  // CHECK: note: thread ({{.*}}) writes it here too, and thread ({{.*}}) may come first or last (write after write)
}

__global__ void inPlaceStencil(float *grid, int width) {
  const int at = (blockIdx.y * blockDim.y + threadIdx.y) * width + blockIdx.x * blockDim.x + threadIdx.x;
  grid[at] = grid[at - width] + grid[at + width]; // CHECK: :[[@LINE]]:3: warning:
}

__global__ void forgetsTheBlock(int *out) {
  out[threadIdx.x] = blockIdx.x;
  // CHECK: :[[@LINE-1]]:3: warning: 'out[0]' is written here by two blocks with different values
  // CHECK: note: thread (0,0,0) of block (0,0,0) writes it here too, and thread (0,0,0) of block ({{.*}}) may come
  // CHECK: note: launched with 32 threads a block
}

__global__ void barrierIsNotForTheGrid(int *total, const int *in) {
  if (blockIdx.x == 0 && threadIdx.x == 0)
    *total = 0;
  __syncthreads();
  atomicAdd(total, in[threadIdx.x]); // CHECK: :[[@LINE]]:3: warning: 'total[0]' is
}

__global__ void add(const int *in, int *out) {
  out[threadIdx.x] = in[threadIdx.x + 1]; // CHECK: :[[@LINE]]:3: warning:
}

__global__ void shift(const int *in, int *out) { out[threadIdx.x] = in[threadIdx.x + 1]; }

__global__ void oneBlockOnly(int *out) { out[threadIdx.x] = blockIdx.x; }

__global__ void oneThreadOnly(int *out) { *out += 1; }

__global__ void gridStride(float *data, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    data[i] *= 2;
}

__global__ void sameValueAndScatter(int *found, int *out, const int *where) {
  if (where[threadIdx.x] < 0)
    *found = 1;
  out[where[threadIdx.x]] = threadIdx.x;
}

__device__ unsigned arrived;
__global__ void lastBlockFinishes(volatile int *parts, int *total) {
  if (threadIdx.x != 0)
    return;
  parts[blockIdx.x] = blockIdx.x;
  __threadfence();
  if (atomicAdd(&arrived, 1) == gridDim.x - 1)
    *total = parts[0] + parts[1];
}

__global__ void gridBarrier(int *data, int *out) {
  const auto grid = cooperative_groups::this_grid();
  data[grid.thread_rank()] = 1;
  grid.sync();
  out[grid.thread_rank()] = data[0];
}

void launch() {
  int *a, *b;
  cudaMalloc(&a, 4096);
  cudaMalloc(&b, 4096);
  forgetsTheBlock<<<4, 32>>>(a);
  barrierIsNotForTheGrid<<<2, 32>>>(a, b);
  add<<<1, 64>>>(a, a);
  shift<<<1, 64>>>(a, b);
  oneBlockOnly<<<1, 32>>>(a);
  gridStride<<<4, 32>>>(reinterpret_cast<float *>(a), 1000);
  lastBlockFinishes<<<2, 32>>>(a, b);
  gridBarrier<<<2, 32>>>(a, b);
}

// Only one block along y, though the block's shape is unknown.
__global__ void addToColumn(float *sums) {
  if (threadIdx.x == 0 && threadIdx.z == 0)
    sums[blockIdx.x] += blockIdx.y;
}
void launchOneRow(float *sums, int rows, unsigned depth) {
  if (rows == 1)
    addToColumn<<<dim3(12, rows), dim3(4, 1, depth / 32)>>>(sums);
}

// The atomic shows that several threads may pass the test.
__global__ void eachStoresItsTicket(const float *scores, int *count, int *total) {
  if (scores[threadIdx.x] > 0.5f)
    *total = atomicAdd(count, 1) + 1; // CHECK: :[[@LINE]]:5: warning: 'total[0]' is written here by two threads
}
void launchTickets(const float *scores, int *count, int *total) { eachStoresItsTicket<<<1, 64>>>(scores, count, total); }

template <bool Fences, bool Waits> __device__ bool drawsLast(unsigned *done) {
  __shared__ bool isLast;
  if (Fences)
    __threadfence();
  if (Waits)
    __syncthreads();
  if (threadIdx.x == 0)
    isLast = atomicInc(done, gridDim.x) == gridDim.x - 1;
  __syncthreads();
  return isLast;
}
__global__ void lastBlockAdds(float *parts, float *total, unsigned *done) {
  parts[blockIdx.x * 128 + threadIdx.x] = threadIdx.x;
  if (drawsLast<true, true>(done))
    atomicAdd(total, parts[threadIdx.x]);
}
__global__ void signalsEarly(float *parts, float *total, unsigned *done) {
  parts[blockIdx.x * 128 + threadIdx.x] = threadIdx.x;
  __threadfence();
  if (threadIdx.x == 0 && atomicInc(done, gridDim.x) == gridDim.x - 1)
    // CHECK: :[[@LINE-1]]:27: warning: this tells other blocks that this one is done, while a write to 'parts' may be yet to come
    // CHECK: note: thread (127,0,0) writes it here, and no __syncthreads() follows
    *total = parts[0] + parts[255];
}
__global__ void signalsUnfenced(float *parts, float *total, unsigned *done) {
  if (threadIdx.x != 0)
    return;
  parts[blockIdx.x] = blockIdx.x;
  if (atomicInc(done, gridDim.x) == gridDim.x - 1)
    // CHECK: :[[@LINE-1]]:7: warning: this tells other blocks that this one is done, while a write to 'parts' may not be visible yet
    *total = parts[0] + parts[1];
}
// This ticket is a place in a queue, and tells nobody anything.
__global__ void takesWork(float *items, unsigned *next, unsigned count) {
  __shared__ unsigned item;
  items[count + blockIdx.x * 128 + threadIdx.x] = 0;
  if (threadIdx.x == 0)
    item = atomicAdd(next, 1);
  __syncthreads();
  if (item < count)
    atomicAdd(&items[item], 1);
}
void drawTickets(float *parts, float *total, unsigned *done, unsigned count) {
  lastBlockAdds<<<2, 128>>>(parts, total, done);
  signalsEarly<<<2, 128>>>(parts, total, done);
  signalsUnfenced<<<2, 128>>>(parts, total, done);
  takesWork<<<2, 128>>>(parts, done, count);
}

// Of rising sums, one pair encloses k.
__global__ void bucketOf(const int *sums, int k, unsigned *bits) {
  if (sums[threadIdx.x] < k && sums[threadIdx.x + 1] >= k)
    *bits |= threadIdx.x;
}
void launchBucketOf(const int *sums, int k, unsigned *bits) { bucketOf<<<1, 256>>>(sums, k, bits); }

// The stride keeps its 0 only where there is nothing to write.
__global__ void optionalScales(float *scales, size_t stride) {
  if (scales && threadIdx.x == 0)
    scales[blockIdx.x * stride] = blockIdx.x;
}
void launchOptionalScales(float *scales, bool isWanted) {
  size_t stride = 0;
  if (isWanted)
    stride = 1;
  optionalScales<<<8, 32>>>(scales, stride);
}
