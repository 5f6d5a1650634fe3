// RUN: %check %s cuda-out-of-bounds
// RUN: %check %s cuda-out-of-bounds --prefix CHECK,STRICT --option Strict=true

// The buffers are parameters, so their sizes are inferred from the lengths that fill the grid.

#include <cassert>

#define INDEX const int i = blockIdx.x * blockDim.x + threadIdx.x
#define LAUNCH(kernel) \
  void kernel##All(float *out, const float *in, int n) { kernel<<<(n + 255) / 256, 256>>>(out, in, n); }

__global__ void unguarded(float *out, const float *in, int n) {
  INDEX;
  out[i] = in[i];
  // CHECK: :[[@LINE-1]]:12: warning: thread (128,0,0) of block (2,0,0) reads 'in[640]' if n is 640, past the items of that length
  // CHECK: :[[@LINE-2]]:3: note: this access goes past them too
  // CHECK: note: the launch is rounded up, so such a length is expected
}
LAUNCH(unguarded)

__global__ void offByOne(float *out, const float *in, int n) {
  INDEX;
  if (i <= n)
    out[i] = 0; // CHECK: :[[@LINE]]:5: warning: thread (128,0,0) of block (2,0,0) writes 'out[640]' if n is 640
}
LAUNCH(offByOne)

__global__ void loadsFirst(float *out, const float *in, int n) {
  INDEX;
  const float value = in[i]; // CHECK: :[[@LINE]]:23: warning: {{.*}} reads 'in[640]'
  if (i < n)
    out[i] = value;
}
LAUNCH(loadsFirst)

__global__ void bothAxes(float *image, int width, int height) {
  const int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
  if (x >= width && y >= height)
    return;
  image[y * width + x] = 0; // CHECK: :[[@LINE]]:3: warning: {{.*}} if width is 152 and height is 64
}
void clearImage(float *image, int width, int height) {
  bothAxes<<<dim3((width - 1) / 16 + 1, (height - 1) / 16 + 1), dim3(16, 16)>>>(image, width, height);
}

__global__ void tailRows(const char *matrix, float *sums, int rows, int pitch) {
  const float *tile = reinterpret_cast<const float *>(matrix + blockIdx.x * 8 * pitch);
  const float value = tile[threadIdx.y * (pitch / sizeof(float)) + threadIdx.x];
  // CHECK: :[[@LINE-1]]:23: warning: thread (0,4,0) of block (17,0,0) reads {{.*}} if rows is 140
  if (const int row = blockIdx.x * 8 + threadIdx.y; row < rows)
    atomicAdd(&sums[row], value);
}
void sumRows(const char *matrix, float *sums, int rows, int pitch) {
  tailRows<<<(rows + 7) / 8, dim3(32, 8)>>>(matrix, sums, rows, pitch);
}

__global__ void takesPairs(float *out, const float *in, int n) {
  float sum = 0;
  for (int base = 0; base < n; base += 64)
    sum += in[base + threadIdx.x]; // CHECK: :[[@LINE]]:12: warning: {{.*}} reads 'in[2080]' if n is 2080
  out[threadIdx.x] = sum;
}
void sumHalfChecked(float *out, const float *in, int n) {
  if (n % 32 == 0)
    takesPairs<<<1, 64>>>(out, in, n); // CHECK: :[[@LINE]]:5: note: that length passes the test of divisibility
}

// This may fill the padding on purpose.
__global__ void pads(float *out, const float *in, int n) {
  INDEX;
  out[i] = i < n ? in[i] : 0; // STRICT: :[[@LINE]]:3: warning: {{.*}} writes 'out[640]'
}
LAUNCH(pads)

// All the rest is right.

__global__ void guarded(float *out, const float *in, int n) {
  INDEX;
  if (i < n)
    out[n - 1 - i] = in[i] + in[min(i + 1, n - 1)] + in[blockIdx.x * 256];
}
LAUNCH(guarded)

__global__ void sumsByWarp(float *partial, const float *in, int n) {
  INDEX;
  const float sum = __shfl_xor_sync(~0u, i < n ? in[i] : 0, 1);
  if (threadIdx.x % 32 == 0)
    partial[i / 32] = sum;
}
LAUNCH(sumsByWarp)

__global__ void asserts(float *out, const float *in, int n) {
  assert(n % 256 == 0);
  INDEX;
  out[i] = in[i];
}
LAUNCH(asserts)

__global__ void takesWholeBlocks(float *out, const float *in, int n) {
  INDEX;
  out[i] = in[i];
}
void testsFirst(float *out, const float *in, int n) {
  if (n % 256 == 0)
    takesWholeBlocks<<<(n + 255) / 256, 256>>>(out, in, n);
}
void padsFirst(float *out, const float *in, int n) {
  const int padded = (n + 255) / 256 * 256;
  takesWholeBlocks<<<padded / 256, 256>>>(out, in, padded);
}

__global__ void guardsByAnother(float *out, int n, int rows, int columns) {
  INDEX;
  if (i < rows * columns)
    out[i] = n;
}
void toldTwice(float *out, int n, int rows, int columns) {
  guardsByAnother<<<(n + 255) / 256, 256>>>(out, n, rows, columns);
}

__global__ void paddedRows(float *image, int width, int height, int pitch) {
  const int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
  if (x < width && y < height)
    image[y * pitch + x] = 0;
}
void clearPadded(float *image, int width, int height) {
  paddedRows<<<dim3((width + 15) / 16, (height + 15) / 16), dim3(16, 16)>>>(image, width, height, (width + 15) / 16 * 16);
}

__global__ void byVectors(float4 *out, int n) {
  INDEX;
  if (i * 4 < n)
    out[i] = float4();
}
void clearVectors(float4 *out, int n) { byVectors<<<(n + 1023) / 1024, 256>>>(out, n); }

// A kernel that is told only of whole tiles has buffers of whole tiles.
__global__ void scalesTiles(float *data, int tiles) { data[(blockIdx.y * tiles + blockIdx.x) * 32 + threadIdx.x] *= 2; }
void scaleTiles(float *data, int n) {
  const int tiles = (n + 31) / 32;
  scalesTiles<<<dim3(tiles, 4), 32>>>(data, tiles);
}

// The caller passes the block for which the grid is rounded.
__global__ void addOne(float *data, int n) {
  if (INDEX; i < n)
    data[i] += 1;
}
void blockFromCaller(float *data, int n, int threads) { addOne<<<(n + 127) / 128, threads>>>(data, n); }

// Most of the row is read out of sight, so the one access in sight does not show its end.
__device__ float loadChunk(const float *chunk, int count);
__global__ void halos(const float *in, float *out, int n) {
  const int last = (n + 1023) / 1024 - 1;
  const float *chunk = in + blockIdx.x * n + last * 1024;
  float sum = loadChunk(chunk, n - last * 1024);
  if (threadIdx.x == 0 && last > 0)
    sum += chunk[-1];
  out[blockIdx.x * 128 + threadIdx.x] = sum;
}
void launchHalos(const float *in, float *out, int n) {
  if (n % 4 == 0)
    halos<<<64, 128>>>(in, out, n);
}

// The stride is the length rounded up, so the buffer has whole tiles.
__global__ void tiledRows(const int *sums, int *out, int n, int tiles) {
  const int i = blockIdx.x * 32 + threadIdx.x;
  const int sum = sums[(blockIdx.y * tiles + blockIdx.x) * 32 + threadIdx.x];
  // STRICT: :[[@LINE-1]]:19: warning: {{.*}} reads 'sums[{{[0-9]+}}]' if n is
  if (i < n)
    out[blockIdx.y * n + i] = sum;
}
void launchTiledRows(const int *sums, int *out, int n) {
  const int tiles = (n + 31) / 32;
  tiledRows<<<dim3(tiles, 8), 32>>>(sums, out, n, tiles);
}

// The caller passes a `count` of `4 * width`.
__global__ void reorder(const int *orders, float *rows, int count, int width) {
  for (int c = 0; c < 4 * width; ++c)
    rows[threadIdx.x * 4 * width + c] = orders[threadIdx.x * count + c];
}
void launchReorder(int count, int width) {
  int *orders;
  float *rows;
  cudaMalloc(&orders, 2 * count * sizeof(int));
  cudaMalloc(&rows, 8 * width * sizeof(float));
  reorder<<<1, 2>>>(orders, rows, count, width);
}

// This overruns under any `width`.
__global__ void spread(const float *weights, float *rows, int count, int width) {
  rows[blockIdx.x + 1] = weights[width - 1] / count;
  // CHECK: :[[@LINE-1]]:3: warning: thread (0,0,0) of block ({{[0-9]+}},0,0) writes 'rows[{{[0-9]+}}]', outside a buffer
}
void launchSpread(int count, int width) {
  float *weights, *rows;
  cudaMalloc(&weights, width * sizeof(float));
  cudaMalloc(&rows, count * sizeof(float));
  spread<<<count, 1>>>(weights, rows, count, width);
}

// Only the first rounds are run, and they do not show where `starts` ends.
__global__ void copyRows(const int *starts, const int *order, const int *in, int *out, int *sums, int rows, int width, int owned) {
  const int lane = threadIdx.x % 32;
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  while (row < rows) {
    const int first = starts[row], to = row < owned ? starts[order[row]] : first;
    for (int i = lane; i < starts[row + 1] * width - first * width; i += 32)
      out[to * width + i] = in[first * width + i];
    for (int i = lane; i < starts[row + 1] - first; i += 32)
      sums[to + i] = order[first + i];
    row += blockDim.x * gridDim.x / 32;
  }
}
void launchCopyRows(const int *starts, const int *order, const int *in, int *out, int *sums, int rows, int width, int owned) {
  copyRows<<<(rows + 127) / 128, 512>>>(starts, order, in, out, sums, rows, width, owned);
}

// The accessor's null is for a vector that nobody launches with.
struct Vector {
  float *data;
  size_t size;
  float *raw() {
    if (size > 0)
      return data;
    return nullptr;
  }
};
__global__ void setFirst(float *out) { out[0] = 1; }
void launchSetFirst(Vector &out) { setFirst<<<1, 1>>>(out.raw()); }

// A block of half a row's length is rounded down, so it cannot overrun.
__global__ void clearsPairs(float *data, int n) {
  const int i = 2 * (blockIdx.x * blockDim.x + threadIdx.x);
  if (i < n)
    data[i] = data[i + 1] = 0;
}
void clearPairs(float *data, int rows, int width) { clearsPairs<<<rows, width / 2>>>(data, rows * width); }

// This grid is rounded up to pairs of rows, whichever block the device calls for.
int deviceGeneration();
__global__ void writesTwoRows(float *sums, int rows) {
  if (threadIdx.x < 2 && threadIdx.y == 0)
    sums[blockIdx.y * rows + 2 * blockIdx.x + threadIdx.x] = 0; // CHECK: :[[@LINE]]:5: warning: {{.*}} past the items of that length
}
void writeRows(float *sums, int first, int last) {
  writesTwoRows<<<(last - first + 1) / 2, dim3(32, deviceGeneration() >= 8 ? 4 : 2)>>>(sums, last - first);
}
