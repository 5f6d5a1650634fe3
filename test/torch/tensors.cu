// The checks of memory work on tensors.
// RUN: %check %s cuda-memory-space,cuda-use-after-release,cuda-uninitialized-memory,cuda-out-of-bounds,cuda-buffer-size,cuda-unchecked-status,cuda-memory-leak -- %torch_flags

#include <ATen/core/Tensor.h>
#include <ATen/Dispatch.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/empty_like.h>
#include <ATen/ops/zeros.h>
#include <c10/cuda/CUDAException.h>

__global__ void count(int *total) { atomicAdd(total, 1); }
// CHECK-DAG: :[[@LINE-1]]:{{.*}} warning: {{.*}}[cuda-uninitialized-memory]
__global__ void tally(int *total) { atomicAdd(total, 1); }
__global__ void mark(float *flags) { flags[threadIdx.x] = 1; }
// CHECK-DAG: :[[@LINE-1]]:{{.*}} warning: {{.*}}[cuda-out-of-bounds]
template <typename T> __global__ void touch(T *cells) { cells[threadIdx.x] = 1; }

at::Tensor addsToEmpty(const at::Tensor &x) {
  at::Tensor total = at::empty(1, x.options().dtype(at::kInt));
  count<<<1, 32>>>(total.data_ptr<int>());
  return total;
}

at::Tensor overruns(const at::Tensor &x) {
  at::Tensor flags = x.new_zeros(16);
  mark<<<1, 32>>>(flags.data_ptr<float>());
  return flags;
}

float readsOnHost(const at::Tensor &x) {
  TORCH_CHECK(x.is_cuda());
  return x.data_ptr<float>()[0];
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} warning: 'x' is dereferenced on the host
}

void outlivesCopy(const at::Tensor &x) {
  float *cells = x.contiguous().data_ptr<float>();
  touch<<<1, 1>>>(cells);
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} warning: 'cells' is used after it was released
}

// Correct from here on.

at::Tensor addsToZeros(const at::Tensor &x, bool inPlace) {
  const auto options = x.options().dtype(at::kInt);
  at::Tensor total = inPlace ? at::empty(1, options) : at::zeros(1, options);
  if (inPlace)
    total.zero_();
  tally<<<1, 32>>>(total.data_ptr<int>());
  return total;
}

void clear(const at::Tensor &);
at::Tensor clearedElsewhere(const at::Tensor &x) {
  at::Tensor total = at::empty_like(x);
  clear(total);
  tally<<<1, 32>>>(total.data_ptr<int>());
  return total;
}

at::Tensor resized(const at::Tensor &x) {
  at::Tensor cells = at::empty(1, x.options());
  cells.resize_(32);
  touch<<<1, 32>>>(cells.data_ptr<float>());
  return cells;
}

float readsEitherSide(const at::Tensor &x) {
  return x.is_cuda() ? x.cpu().data_ptr<float>()[0] : x.data_ptr<float>()[0];
}

void isItsOwnCopy(const at::Tensor &x) {
  TORCH_CHECK(x.is_contiguous());
  float *cells = x.contiguous().data_ptr<float>();
  touch<<<1, 1>>>(cells);
}

void unknownResultMayBeContiguous(const at::Tensor &x) {
  const at::Tensor y = x.abs();
  float *cells = y.contiguous().data_ptr<float>();
  touch<<<1, 1>>>(cells);
}

at::Tensor keptByCopy(const at::Tensor &x) {
  at::Tensor kept;
  float *cells;
  {
    at::Tensor made = at::zeros(32, x.options());
    cells = made.data_ptr<float>();
    kept = made;
  }
  touch<<<1, 32>>>(cells);
  return kept;
}

at::Tensor dispatched(const at::Tensor &x) {
  at::Tensor cells = at::empty(32, x.options());
  AT_DISPATCH_FLOATING_TYPES(x.scalar_type(), "dispatched", [&] {
    touch<<<1, 32>>>(cells.data_ptr<scalar_t>());
    C10_CUDA_KERNEL_LAUNCH_CHECK();
  });
  C10_CUDA_CHECK(cudaMemset(cells.data_ptr(), 0, cells.nbytes()));
  return cells;
}

void forgetsTheDevice(const at::Tensor &x) {
  at::Tensor sums = at::zeros({4}, at::kFloat);
  touch<<<1, 1>>>(sums.data_ptr<float>());
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} warning: 'sums' is pageable host memory
}

void reachesTheHost(const at::Tensor &x) {
  TORCH_CHECK(x.is_cpu());
  at::Tensor pinned = at::zeros({4}, at::TensorOptions().dtype(at::kFloat).pinned_memory(true));
  at::Tensor moved = at::zeros({4}, at::kFloat).to(at::kCUDA), named = at::zeros({4}, at::device(at::Device("cuda:1")));
  at::Tensor later = at::zeros({4}, at::kFloat);
  later = later.cuda();
  touch<<<1, 1>>>(x.data_ptr<float>());
  touch<<<1, 1>>>(pinned.data_ptr<float>());
  touch<<<1, 1>>>(moved.data_ptr<float>());
  touch<<<1, 1>>>(named.data_ptr<float>());
  touch<<<1, 1>>>(later.data_ptr<float>());
}
