// What an operator owes to PyTorch: the stream, the device, the layout and the launch's error.
// RUN: %check %s cuda-wrong-stream,cuda-wrong-device,cuda-tensor-layout,cuda-unchecked-launch,cuda-last-error-without-sync -- %torch_flags

#include <ATen/DeviceGuard.h>
#include <ATen/core/Tensor.h>
#include <ATen/ops/empty.h>
#include <c10/cuda/CUDAGuard.h>

using c10::cuda::getCurrentCUDAStream;
__global__ void step(float *cells) { cells[threadIdx.x] += 1; }
__global__ void stepApart(float *cells, int64_t stride) { cells[threadIdx.x * stride] += 1; }
__global__ void gather(const int *rows, float *cells) { cells[rows[threadIdx.x]] = 0; }
__global__ void raise(float *flag) { *flag = 1; }
#define DENSE(x) TORCH_CHECK(x.is_cuda() && x.is_contiguous())

void onDefaultStream(const at::Tensor &x) {
  DENSE(x);
  const c10::cuda::CUDAGuard guard(x.device());
  step<<<1, 32>>>(x.data_ptr<float>());
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} warning: 'step' works on tensor 'x' on the default stream, {{.*}} [cuda-wrong-stream]
  step<<<1, 32>>>(x.data_ptr<float>());
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}

void unguarded(const at::Tensor &x) {
  DENSE(x);
  step<<<1, 32, 0, getCurrentCUDAStream()>>>(x.data_ptr<float>());
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} warning: 'step' runs on the current device, which need not be that of 'x' [cuda-wrong-device]
  step<<<1, 32, 0, getCurrentCUDAStream()>>>(x.data_ptr<float>());
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}

void guardHasEnded(const std::vector<at::Tensor> &all) {
  DENSE(all[0]);
  { const c10::cuda::CUDAGuard guard(all[0].device()); }
  step<<<1, 32, 0, getCurrentCUDAStream()>>>(all[0].data_ptr<float>());
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} warning: 'step' runs on the current device, which need not be that of 'all'
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}

static void isBound(at::Tensor x) {
  const at::OptionalDeviceGuard guard(device_of(x));
  step<<<1, 32, 0, getCurrentCUDAStream()>>>(x.data_ptr<float>());
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} warning: tensor 'x' may not be contiguous, but 'step' indexes it without its strides [cuda-tensor-layout]
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}
void define(void (*)(at::Tensor));
void bind() { define(&isBound); }

// PyTorch throws here, so the kernel never sees the wrong type.
void asksForInts(const at::Tensor &rows, float *cells) {
  TORCH_CHECK(rows.dtype() == at::kLong);
  gather<<<1, 32, 0, getCurrentCUDAStream()>>>(rows.data_ptr<int>(), cells);
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}

void readsLongsAsInts(const at::Tensor &rows, float *cells) {
  TORCH_CHECK(rows.dtype() == at::kLong);
  gather<<<1, 32, 0, getCurrentCUDAStream()>>>((int *)rows.data_ptr(), cells);
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} warning: tensor 'rows' holds int64, but 'gather' reads it as 'int' [cuda-tensor-layout]
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}

void neverChecks(const at::Tensor &x) {
  step<<<1, 32, 0, getCurrentCUDAStream()>>>(x.data_ptr<float>());
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} warning: the launch error of kernel 'step' is never read
}

// Correct from here on.

// Its binding in another file may test and guard.
void launcher(const at::Tensor &x) {
  step<<<1, 32, 0, getCurrentCUDAStream()>>>(x.data_ptr<float>());
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}

void guardsForItsLauncher(const at::Tensor &x) {
  TORCH_CHECK(x.is_cuda());
  const c10::cuda::OptionalCUDAGuard guard(x.device());
  launcher(x.contiguous());
}

void testsTheDevice(const at::Tensor &x) {
  DENSE(x);
  TORCH_CHECK(x.get_device() == c10::cuda::current_device());
  launcher(x);
}

void honoursStrides(const at::Tensor &x, const at::Tensor &flag) {
  TORCH_CHECK(x.is_cuda() && flag.is_cuda());
  C10_CUDA_CHECK(cudaSetDevice(x.get_device()));
  stepApart<<<1, 32, 0, getCurrentCUDAStream()>>>(x.data_ptr<float>(), x.stride(0));
  raise<<<1, 1, 0, getCurrentCUDAStream()>>>(flag.data_ptr<float>());
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}

void validate(const at::Tensor &);
void isTestedElsewhere(const at::Tensor &x) {
  TORCH_CHECK(x.is_cuda());
  validate(x);
  launcher(x);
}

void readsBytesAsInts(const at::Tensor &x, float *cells) {
  const at::Tensor scratch = at::empty({4, 32}, x.options().dtype(at::kByte));
  gather<<<1, 32, 0, getCurrentCUDAStream()>>>((int *)scratch.data_ptr(), cells);
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}
