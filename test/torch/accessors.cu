// Kernels reach a tensor's elements through packed accessors.
// RUN: %check %s 'cuda-*-race,cuda-out-of-bounds,cuda-index-overflow,cuda-uninitialized-memory,cuda-divergent-barrier,cuda-invalid-launch' \
// RUN:   -- %torch_flags

#include <ATen/core/Tensor.h>
#include <ATen/ops/empty.h>

template <size_t Rank> using View = at::PackedTensorAccessor32<float, Rank, at::RestrictPtrTraits>;
template <size_t Rank> View<Rank> view(const at::Tensor &x) { return x.packed_accessor32<float, Rank, at::RestrictPtrTraits>(); }

__global__ void addsToOne(View<3> x, View<2> sums) {
  sums[blockIdx.x][0] += x[blockIdx.x][threadIdx.x][0];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} [cuda-global-race]
}

__global__ void addsToItsOwn(View<3> x, View<2> sums) {
  auto row = sums[blockIdx.x];
  row[threadIdx.x] += x[blockIdx.x][threadIdx.x][0];
}

__global__ void shifts(View<1> x) {
  x[threadIdx.x] = x[threadIdx.x + 1];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} [cuda-global-race]
}
void shift(const at::Tensor &x) { shifts<<<1, 64>>>(view<1>(x)); }

__global__ void unguarded(View<1> x) {
  x[blockIdx.x * blockDim.x + threadIdx.x] = 0;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} [cuda-out-of-bounds]
}
void clearPast(const at::Tensor &x) { unguarded<<<(x.size(0) + 255) / 256, 256>>>(view<1>(x)); }

__global__ void guarded(View<2> x) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < x.size(1))
    x[blockIdx.y][i] = 0;
}
void clear(const at::Tensor &x) { guarded<<<dim3((x.size(1) + 255) / 256, x.size(0)), 256>>>(view<2>(x)); }

// The caller sees to it that the tensors fit each other.
__global__ void guardedByAnother(View<1> x, View<1> y, View<1> corners) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < y.size(0))
    x[i] = y[i] + corners[i * 8 + 7];
}
void copy(const at::Tensor &x, const at::Tensor &y, const at::Tensor &corners) {
  guardedByAnother<<<(x.size(0) + 255) / 256, 256>>>(view<1>(x), view<1>(y), view<1>(corners));
}

__global__ void accumulates(View<1> sums) {
  atomicAdd(&sums[threadIdx.x % 4], 1.0f);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} [cuda-uninitialized-memory]
}
at::Tensor count(const at::Tensor &x) {
  at::Tensor sums = at::empty({4}, x.options());
  accumulates<<<1, 64>>>(view<1>(sums));
  return sums;
}
