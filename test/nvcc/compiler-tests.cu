// A file that names Clang in one place may still guard its launches with __NVCC__.
// RUN: not cuda-tidy --checks=-*,cuda-unchecked-status %s -- | FileCheck %s --implicit-check-not=error:

#ifdef __NVCC__
template <class Kernel> void launch(Kernel kernel) { kernel<<<1, 1>>>(); }
#endif

#if defined(__NVCC__)
#error the file has an arm for Clang
#elif defined(__clang__)
#define UNROLL _Pragma("unroll")
#endif

__global__ void step() {}
void run() {
  launch(step);
  cudaDeviceSynchronize();
  // CHECK: :[[@LINE-1]]:3: warning: the status of 'cudaDeviceSynchronize' is dropped
}
