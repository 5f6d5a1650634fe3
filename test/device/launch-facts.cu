// RUN: %check %s 'cuda-*-race,cuda-*-barrier,cuda-out-of-bounds,cuda-uninitialized-memory'

// What ties a kernel to its launch must survive a guess or a trial value.

#include <algorithm>
#include <cooperative_groups.h>

__global__ void toldItsRows(float *out, int rows) {
  __shared__ float tile[32][32];
  if (threadIdx.y >= rows)
    return;
  tile[threadIdx.y][threadIdx.x] = out[threadIdx.x];
  __syncthreads();
  out[threadIdx.y * 32 + threadIdx.x] = tile[0][31 - threadIdx.x];
}
void fewRows(float *out, int rows) {
  if (rows < 8)
    toldItsRows<<<1, dim3(32, rows)>>>(out, rows);
}

__global__ void toldItsBlock(float *out, int threads) {
  extern __shared__ float part[];
  part[threadIdx.x] = out[threadIdx.x];
  __syncthreads();
  for (int half = threads / 2; half > 0; half /= 2)
    if (threadIdx.x < half)
      // CHECK: :[[@LINE+1]]:28: warning: 'part[{{.*}}]' is read here while another thread may still be writing it
      part[threadIdx.x] += part[threadIdx.x + half];
  if (threadIdx.x == 0)
    out[0] = part[0];
}
void anyBlock(float *out, int threads) { toldItsBlock<<<1, threads, threads * sizeof(float)>>>(out, threads); }

__global__ void oneSlotAWarp(float *out) {
  extern __shared__ float slots[];
  if (threadIdx.x % 32 == 0)
    slots[threadIdx.x / 32] = 1;
}
struct Device {
  int lanes;
};
void lanesFromATable(float *out, const Device &device, int n) {
  const int threads = std::min((n + device.lanes - 1) / device.lanes * device.lanes, 256);
  oneSlotAWarp<<<1, threads, (threads / device.lanes + 1) * sizeof(float)>>>(out);
}

template <int Threads> __global__ void sumOfWarps(float *out) {
  __shared__ float sums[32];
  if (threadIdx.x % 32 == 0)
    sums[threadIdx.x / 32] = out[threadIdx.x];
  __syncthreads();
  if (threadIdx.x < Threads / 32)
    out[threadIdx.x] = sums[threadIdx.x];
}
bool isWide(int n);
void chosenTwice(float *out, int n) {
  const int threads = n > 64 ? 256 : 64;
  if (isWide(n))
    sumOfWarps<256><<<1, threads>>>(out);
  else
    sumOfWarps<64><<<1, threads>>>(out);
}

__global__ void rowsThroughAGroup(int *image, int width) {
  const auto block = cooperative_groups::this_thread_block();
  const dim3 own = block.thread_index();
  const int x = block.group_index().x * 16 + own.x, y = block.group_index().y * 16 + own.y;
  image[y * width + x] = own.x;
}
void anyShape(int *image, int width, dim3 grid, dim3 block) { rowsThroughAGroup<<<grid, block>>>(image, width); }

__global__ void partners(int *table, int size) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < size && i % 2 == 0)
    table[i] = table[i ^ 1];
}
void roundedToAPowerOfTwo(int size) {
  --size;
  size |= size >> 1, size |= size >> 2, size |= size >> 4, size |= size >> 8, size |= size >> 16;
  ++size;
  int *table;
  cudaMalloc(&table, size * sizeof(int));
  cudaMemset(table, 0, size * sizeof(int));
  partners<<<(size + 255) / 256, 256>>>(table, size);
}

__global__ void difference(float *out, const float *now, const float *before) { out[threadIdx.x] = now[threadIdx.x] - before[threadIdx.x]; }
void buffersTakeTurns(const float *frame, float *out, int frames) {
  float *a, *b, *c;
  cudaMalloc(&a, 128), cudaMalloc(&b, 128), cudaMalloc(&c, 128);
  for (int i = 0; i < frames; ++i) {
    cudaMemcpy(a, frame, 128, cudaMemcpyHostToDevice);
    float *spare = c;
    c = b, b = a, a = spare;
    if (i >= 2)
      difference<<<1, 32>>>(out, a, b);
  }
}

bool isPaused;
void refill(float *);
float *picture;
static void render() {
  if (!isPaused)
    refill(picture);
}
void filledOnSomePath(float *host) {
  cudaMalloc(&picture, 128);
  render();
  cudaMemcpy(host, picture, 128, cudaMemcpyDeviceToHost);
}

__global__ void rowsOfSixteen(float *sums, const float *weights, int columns) {
  if (threadIdx.x == 0)
    sums[blockIdx.x * columns] = weights[0];
}
void onlyEverSixteenColumns(int rows, int columns) {
  float *sums, *weights;
  cudaMalloc(&sums, rows * sizeof(float));
  cudaMalloc(&weights, columns * sizeof(float));
  cudaMemset(weights, 0, columns * sizeof(float));
  rowsOfSixteen<<<rows / 16, 16>>>(sums, weights, columns);
}

__global__ void oneBarrierForBoth(float *out) {
  __shared__ float low, high;
  if (threadIdx.x == 0)
    low = 0, high = 1;
  // CHECK: :[[@LINE+1]]:22: warning: 'low' is read here
  out[threadIdx.x] = low + high;
}

__global__ void tilesAfter(float *matrix, int side, int offset) {
  const int tile = offset + (blockIdx.x + 1) * 16 + threadIdx.x;
  matrix[tile * side + offset] = matrix[offset * side + tile];
}
void smallByDefault(float *matrix, int given) {
  const int side = given > 0 ? given : 32;
  for (int offset = 0; offset < side - 16; offset += 16)
    tilesAfter<<<(side - offset) / 16 - 1, 16>>>(matrix, side, offset);
}

__global__ void complementAsIndex(int *out) {
  __shared__ int row[64];
  row[threadIdx.x] = out[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = (row + 64)[~threadIdx.x];
}
void reverse(int *out) { complementAsIndex<<<1, 64>>>(out); }

__global__ void lastOfTheWarp(int *out, int k) {
  __shared__ int best[4 * 32];
  int *own = best + threadIdx.x / 32 * 32;
  own[threadIdx.x % 32] = out[threadIdx.x];
  __syncwarp();
  out[threadIdx.x] = own[k - 1];
}
void fewEnough(int *out, int k) {
  if (k <= 32)
    lastOfTheWarp<<<1, 128>>>(out, k);
}

__global__ void rowsByArchitecture(float *out) {
#if __CUDA_ARCH__ >= 1000
  __shared__ float tile[8][32];
#else
  __shared__ float tile[4][32];
#endif
  tile[threadIdx.y][threadIdx.x] = 0;
}
void rowsByDevice(float *out, int major) { rowsByArchitecture<<<1, dim3(32, major >= 10 ? 8 : 4)>>>(out); }
