// A tensor's sizes are inputs that the caller chooses.
// RUN: %check %s cuda-index-overflow,cuda-invalid-launch,cuda-uninitialized-memory -- %torch_flags

#include <ATen/core/Tensor.h>
#include <ATen/ops/empty.h>

__global__ void widenedLate(float *x, int width) {
  const int64_t start = int(blockIdx.x) * width;
  // CHECK: :[[@LINE-1]]:25: warning: {{.*}} if x.size(0) is 49152 and x.size(1) is 49152, which wraps in 32 bits
  x[start] = 0;
}
void clearFirst(at::Tensor &x) { widenedLate<<<x.size(0), 1>>>(x.data_ptr<float>(), x.size(1)); }

// That a tensor's sizes have 64 bits shows nothing.
__global__ void allNarrow(float *x, int width) { x[int(blockIdx.x) * width] = 0; }
void clearNarrow(at::Tensor &x) { allNarrow<<<x.size(0), 1>>>(x.data_ptr<float>(), x.size(1)); }

__global__ void inner(float *out, int n) {
  if (const int i = blockIdx.x * blockDim.x + threadIdx.x; i > 0 && i < n)
    out[i] = 0;
}
at::Tensor skipsTheBorder(const at::Tensor &x) {
  const int n = x.numel();
  at::Tensor y = at::empty({n}, x.options());
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this tensor is returned, but the kernel does not write 'out[0]'
  inner<<<(n + 255) / 256, 256>>>(y.data_ptr<float>(), n);
  return y;
}

__global__ void whole(float *out, int n) {
  if (const int i = blockIdx.x * blockDim.x + threadIdx.x; i < n)
    out[i] = 0;
}
at::Tensor writesAll(const at::Tensor &x) {
  const int n = x.numel();
  at::Tensor y = at::empty({n}, x.options());
  whole<<<(n + 255) / 256, 256>>>(y.data_ptr<float>(), n);
  return y;
}

// The axes before the last are the caller's choice too.
__global__ void perRow(float *x, int width) {
  const int64_t start = int(blockIdx.x) * width;
  // CHECK: :[[@LINE-1]]:25: warning: {{.*}} if x.size(-1) is 49152 and x.numel() / x.size(-1) is 49152, which wraps in 32 bits
  x[start] = 0;
}
void clearRows(at::Tensor &x) {
  const int64_t width = x.size(-1);
  perRow<<<x.numel() / width, 1>>>(x.data_ptr<float>(), width);
}
