// Arithmetic that would use up the steps is left out, so that the code behind it is still judged.
// RUN: %check %s cuda-shared-race

#define TIMES10(x) x x x x x x x x x x
__device__ float series(const float *terms, float x) { TIMES10(TIMES10(x = x * terms[threadIdx.x] + 1;)) return x; }
__device__ float integral(const float *terms, float x) { TIMES10(TIMES10(x += series(terms, x);)) return x; }

__global__ void __launch_bounds__(1024) unordered(const float *terms, float *out) {
  __shared__ float partial[1024];
  partial[threadIdx.x] = integral(terms, out[threadIdx.x]);
  if (threadIdx.x == 0)
    for (int k = 0; k < blockDim.x; ++k)
      out[0] += partial[k];
  // CHECK: :[[@LINE-1]]:17: warning: 'partial[1]' is read here
}

__device__ void waitElsewhere();
__device__ float integralThenWait(const float *terms, float x) {
  x = integral(terms, x);
  waitElsewhere();
  return x + integral(terms, x);
}

__global__ void __launch_bounds__(1024) mayBeOrdered(const float *terms, float *out) {
  __shared__ float partial[1024];
  partial[threadIdx.x] = integral(terms, out[threadIdx.x]);
  const float x = integralThenWait(terms, 0);
  out[threadIdx.x] = x + partial[1023 - threadIdx.x];
}
