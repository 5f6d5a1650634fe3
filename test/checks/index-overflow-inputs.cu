// RUN: %check %s cuda-index-overflow
// RUN: %check %s cuda-index-overflow --prefix CHECK,STRICT --option Strict=true
// RUN: cp %s %t.cu
// RUN: not cuda-tidy --checks=-*,cuda-index-overflow --fix %t.cu
// RUN: FileCheck %s --check-prefix=FIXED < %t.cu

// The caller chooses the sizes, and the check looks for ones that the launcher lets through.

#include <cstdint>
#include <cstdlib>

__global__ void widenedLate(float *out, const float *in, int width, int pitch) {
  const int row = blockIdx.x;
  const int64_t start = row * width;
  // CHECK: :[[@LINE-1]]:25: warning: 'row * width' comes to {{[0-9]+}} in thread ({{.*}}) of block (49151,0,0) if rows is 49152 and width is 49152, which wraps in 32 bits
  // FIXED: {{^}}  const int64_t start = static_cast<long long>(row) * width;
  out[start + threadIdx.x] = in[row * pitch + threadIdx.x];
  // CHECK: :[[@LINE-1]]:33: note: 'row * pitch' wraps too
  // CHECK: :[[@LINE-5]]:25: note: it is widened to 64 bits here, which is too late
  // FIXED: {{^}}  out[start + threadIdx.x] = in[static_cast<long long>(row) * pitch + threadIdx.x];
}
void copyRows(float *out, const float *in, int rows, int width, int pitch) {
  widenedLate<<<rows, 32>>>(out, in, width, pitch);
}

__global__ void besideWideProduct(float *out, const float *in, int width) {
  const int row = blockIdx.x;
  out[size_t(row) * width] = in[row * width];
  // CHECK: :[[@LINE-1]]:33: warning: 'row * width' comes to
  // CHECK: :[[@LINE-2]]:7: note: this product is computed in 64 bits, so such sizes are expected
}
void copyFirst(float *out, const float *in, int rows, int width) { besideWideProduct<<<rows, 1>>>(out, in, width); }

__global__ void inWideBuffer(float *cells, int width) {
  const int row = blockIdx.x;
  cells[row * width] = 0; // CHECK: :[[@LINE]]:9: warning: 'row * width' comes to
}
void makeCells(int rows, int width, float **cells) {
  cudaMalloc(cells, size_t(rows) * width * sizeof(float));
  // CHECK: :[[@LINE-1]]:3: note: the buffer's size is computed in 64 bits, so it may be that large
  inWideBuffer<<<rows, 1>>>(*cells, width);
}

__global__ void narrowCounter(float *data, size_t n) {
  for (unsigned i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256)
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} which wraps in 32 bits
    data[i] = 0;
}
void clear(float *data, size_t n) { narrowCounter<<<(n + 255) / 256, 256>>>(data, n); }

__global__ void sharesOut(float *data, int total) {
  const int block = blockIdx.x, blocks = gridDim.x;
  data[block * total / blocks] = 0;
  // CHECK: :[[@LINE-1]]:8: warning: 'block * total' comes to
}
void shareOut(float *data, int total, int blocks) {
  sharesOut<<<blocks, 1>>>(data, total);
  // CHECK: :[[@LINE-1]]:3: note: the number that comes of it is far smaller
}

struct Table {
  float *cells;
  int width;
};
__global__ void neverLaunched(Table table) {
  const int row = blockIdx.x;
  const size_t start = row * table.width; // CHECK: :[[@LINE]]:24: warning: 'row * table.width' comes to
  table.cells[start] = 0;
}

__global__ void fill(float *data, int n) {
  if (const int i = blockIdx.x * blockDim.x + threadIdx.x; i < n)
    data[i] = 0;
}
void cutAtLaunch(float *data, size_t count) {
  fill<<<(count + 255) / 256, 256>>>(data, count);
  // CHECK: :[[@LINE-1]]:44: warning: 'count' comes to 2147483648 if count is 2147483648, which is cut to 32 bits
}

void widenedOnHost(int rows, int width, float **cells) {
  const size_t count = rows * width;
  // CHECK: :[[@LINE-1]]:24: warning: 'rows * width' comes to 2415919104 if rows is 49152 and width is 49152, which wraps in 32 bits
  cudaMalloc(cells, count * sizeof(float)); // CHECK: :[[@LINE]]:3: note: the size is used here
}

void widenedBySizeof(int rows, int width, float **cells) {
  cudaMalloc(cells, rows * width * sizeof(float)); // STRICT: :[[@LINE]]:21: warning: 'rows * width' comes to
}

// None of the rest can wrap.

void testsItsLength(float *data, size_t count) {
  if (count > INT32_MAX)
    abort();
  fill<<<(count + 255) / 256, 256>>>(data, count);
}

__global__ void keptSmall(float *out, int width, int row) {
  const int64_t start = row * width;
  out[start + blockIdx.x] = 0;
}
void testsItsProduct(float *out, int rows, int width) {
  if (int64_t(rows) * width > INT32_MAX)
    return;
  keptSmall<<<1, 1>>>(out, width, rows - 1);
}
bool fitsIn32Bits(int rows, int width);
void asksElsewhere(float *out, int rows, int width) {
  if (fitsIn32Bits(rows, width))
    keptSmall<<<1, 1>>>(out, width, rows - 1);
}

template <typename Index> __global__ void eitherWidth(float *out, Index row, Index width) {
  const int64_t start = row * width;
  out[start] = 0;
}
bool isSmall(const float *out);
void choosesAnInstance(float *out, int64_t row, int64_t width) {
  if (isSmall(out))
    eitherWidth<int><<<1, 1>>>(out, 1, 1);
  else
    eitherWidth<int64_t><<<1, 1>>>(out, row, width);
}

// The small table's index cannot wrap while the large one fits a GPU.
__global__ void twoTables(float *large, const float *small, int height, int width) {
  const int channel = blockIdx.y;
  large[(size_t(blockIdx.x) * gridDim.y + channel) * height * width] = small[height * width];
}
void applyTable(float *large, const float *small, int images, int channels, int height, int width) {
  twoTables<<<dim3(images, channels), 1>>>(large, small, height, width);
}

__global__ void hashes(int *table, size_t n, unsigned size) {
  const size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < n)
    table[unsigned(i) * 73856093u % size] = 0;
}
void hashAll(int *table, size_t n, unsigned size) { hashes<<<(n + 255) / 256, 256>>>(table, n, size); }

void keepsSamples(float **samples, int atoms, int steps, int interval) {
  const int count = atoms * steps / interval;
  // CHECK: :[[@LINE-1]]:21: warning: 'atoms * steps' comes to {{[0-9]+}} if atoms is 49152, steps is 49152 and interval is 1024, which wraps in 32 bits
  // CHECK: note: the number that comes of it is far smaller
  cudaMalloc(samples, count * sizeof(float));
}

// That the images need 64 bits says nothing of the table of groups.
__global__ void sumsGroups(const float *in, float *sums, int pixels, int groups) {
  sums[blockIdx.x * groups + threadIdx.x] = in[int64_t(blockIdx.x) * pixels + threadIdx.x];
  // STRICT: :[[@LINE-1]]:8: warning: 'blockIdx.x * groups' comes to
}
void sumGroups(const float *in, float *sums, int images, int pixels, int groups) {
  sumsGroups<<<images, 32>>>(in, sums, pixels, groups);
}

void volume(float **cells, int width, int height, int depth) {
  const size_t bytes = width * height * depth * sizeof(float);
  // CHECK: :[[@LINE-1]]:24: warning: 'width * height * depth' comes to 3623878656 if {{.*}}width is 1536
  cudaMalloc(cells, bytes);
}

// Nor does a wide product of the grid's sizes alone.
__global__ void sumsTiles(const float *in, float *sums, int pixels, int groups) {
  sums[blockIdx.y * groups + threadIdx.x] = in[int64_t(blockIdx.y) * pixels + int64_t(blockIdx.x) * 32];
  // STRICT: :[[@LINE-1]]:8: warning: 'blockIdx.y * groups' comes to
}
void sumTiles(const float *in, float *sums, int images, int pixels, int groups) {
  sumsTiles<<<dim3(pixels / 32, images), 32>>>(in, sums, pixels, groups);
}

// No table has 2^31 columns.
__global__ void findsColumn(const char *angles, char *out, int64_t count, int64_t columns) {
  const int64_t index = int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
  const int column = int(index - index / columns * columns);
  // STRICT: :[[@LINE-1]]:26: warning: 'index - index / columns * columns' comes to
  if (index < count && column < columns)
    out[index] = angles[column];
}
void findColumns(const char *angles, char *out, int64_t count, int64_t columns) {
  findsColumn<<<(count + 255) / 256, 256>>>(angles, out, count, columns);
}
