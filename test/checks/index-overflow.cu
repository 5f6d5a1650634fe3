// RUN: %check %s cuda-index-overflow
// RUN: %check %s cuda-index-overflow --prefix CHECK,STRICT --option cuda-index-overflow.Strict=true
// RUN: cp %s %t.cu
// RUN: not cuda-tidy --checks=-*,cuda-index-overflow --fix %t.cu
// RUN: FileCheck %s --check-prefix=FIXED < %t.cu

__global__ void rowOffset(char *rows, int width) {
  rows[blockIdx.x * width + threadIdx.x] = 0;
  // CHECK: :[[@LINE-1]]:8: warning: 'blockIdx.x * width' comes to 9999900000 in thread (0,0,0) of block (99999,0,0), which wraps in 32 bits [cuda-index-overflow]
  // CHECK: :[[@LINE-2]]:3: note: the wrapped index is used here
  // FIXED: {{^}}  rows[static_cast<long long>(blockIdx.x) * width + threadIdx.x] = 0;
}

// A cast would not help while the variable is narrow.
__global__ void throughVariable(char *rows, int width) {
  const int row = blockIdx.x;
  const int start = row * width; // CHECK: :[[@LINE]]:21: warning: 'row * width' comes to
  // FIXED: {{^}}  const int start = row * width;
  rows[start] = 0;
}

__global__ void smallToday(char *rows, int width) {
  const size_t start = blockIdx.x * width;
  // STRICT: :[[@LINE-1]]:24: warning: 'blockIdx.x * width' is computed in 32 bits and widened only afterwards, so it wraps on a large grid
  rows[start] = 0;
}

__global__ void widenedFirst(char *rows, int width) { rows[size_t(blockIdx.x) * width] = 0; }

__global__ void plainIndex(char *data) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  data[i] = 0;
}

__global__ void hashed(char *table) { table[(blockIdx.x * 1664525u + 1) % 1024] = 0; }

void launch(char *data) {
  rowOffset<<<100000, 32>>>(data, 100000);
  throughVariable<<<100000, 1>>>(data, 30000);
  smallToday<<<100, 1>>>(data, 100);
  widenedFirst<<<100000, 1>>>(data, 100000);
  plainIndex<<<3000000, 1024>>>(data);
  hashed<<<100000, 1>>>(data);
}
