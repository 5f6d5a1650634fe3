// PyTorch's helpers for grids, warps and atomics mean what they wrap.
// RUN: %check %s 'cuda-*-race,cuda-out-of-bounds,cuda-uninitialized-memory,cuda-divergent-barrier,cuda-warp-mask' -- %torch_flags

#include <ATen/ceil_div.h>
#include <ATen/core/Tensor.h>
#include <ATen/cuda/Atomic.cuh>
#include <ATen/cuda/DeviceUtils.cuh>
#include <ATen/cuda/detail/KernelUtils.h>
#include <ATen/native/cuda/block_reduce.cuh>
#include <ATen/ops/empty.h>
#include <cuda/cmath>

__global__ void first(float *x, int n) { x[blockIdx.x * blockDim.x + threadIdx.x] = n; }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} [cuda-out-of-bounds]
__global__ void second(float *x, int n) { x[blockIdx.x * blockDim.x + threadIdx.x] = n; }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} [cuda-out-of-bounds]
__global__ void third(float *x, int n) { x[blockIdx.x * blockDim.x + threadIdx.x] = n; }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} [cuda-out-of-bounds]
__global__ void padded(float *x) { x[blockIdx.x * blockDim.x + threadIdx.x] = 0; }

void fill(const at::Tensor &x, int n) {
  at::Tensor y = at::empty({n}, x.options()), z = at::empty({at::round_up(n, 256)}, x.options());
  first<<<at::ceil_div(n, 256), 256>>>(y.data_ptr<float>(), n);
  second<<<at::cuda::detail::GET_BLOCKS(n), 1024>>>(y.data_ptr<float>(), n);
  third<<<cuda::ceil_div(n, 256), 256>>>(y.data_ptr<float>(), n);
  padded<<<at::ceil_div(n, 256), 256>>>(z.data_ptr<float>());
}

__global__ void accumulates(float *sums) {
  gpuAtomicAdd(&sums[threadIdx.x % 4], 1.0f);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} [cuda-uninitialized-memory]
}

__global__ void exchangesInWarp(float *x) {
  __shared__ float cells[32];
  cells[threadIdx.x] = x[threadIdx.x];
  WARP_SYNC();
  x[threadIdx.x] = cells[31 - threadIdx.x];
}

__global__ void __launch_bounds__(32) agrees(int *x) {
  if (WARP_BALLOT(x[threadIdx.x] > 0) != 0 && WARP_SHFL(x[threadIdx.x], 0) > 0)
    __syncthreads();
}

__global__ void shufflesInHalf(int *x) {
  if (threadIdx.x < 16)
    x[threadIdx.x] = WARP_SHFL_DOWN(x[threadIdx.x], 1);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} [cuda-warp-mask]
  x[32 + threadIdx.x] = 0;
  __syncthreads();
}

__global__ void reduces(float *x) {
  __shared__ float cells[64], partial[32];
  cells[threadIdx.x] = x[threadIdx.x];
  const float sum = at::native::cuda_utils::BlockReduceSum(x[threadIdx.x], partial);
  x[threadIdx.x] = cells[63 - threadIdx.x] + sum;
}

at::Tensor run(const at::Tensor &x, float *reals, int *integers) {
  exchangesInWarp<<<1, 32>>>(reals);
  agrees<<<1, 32>>>(integers);
  shufflesInHalf<<<1, 32>>>(integers);
  reduces<<<1, 64>>>(reals);
  at::Tensor sums = at::empty({4}, x.options());
  accumulates<<<1, 64>>>(sums.data_ptr<float>());
  return sums;
}

__global__ void addsHalves(at::Half *sums, const at::Half *in) {
  sums[threadIdx.x % 4] += in[threadIdx.x]; // CHECK: :[[@LINE]]:{{.*}} warning: {{.*}} [cuda-global-race]
}
__global__ void addsOwnHalves(at::BFloat16 *sums, const at::BFloat16 *in) { sums[threadIdx.x] += in[threadIdx.x]; }
void addHalves(at::Half *sums, const at::Half *in, at::BFloat16 *others) {
  addsHalves<<<1, 64>>>(sums, in);
  addsOwnHalves<<<1, 64>>>(others, others + 64);
}
