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

// Each round is too costly to be followed by another, but only a later one waits.
#define LINES200 TIMES10(TIMES10(sum = sum * 3 + t; sum ^= t;))
template <bool WaitsTwice> __global__ void __launch_bounds__(1024) waitsInOneRound(int *out) {
  __shared__ int tile[1024];
  const int t = threadIdx.x;
  int sum = 0;
  for (int k = 0; k < 8; ++k) {
    LINES200
    if (k == 4) {
      __syncthreads();
      tile[t] = sum;
      if (WaitsTwice)
        __syncthreads();
    }
  }
  if (WaitsTwice)
    out[t] = tile[1023 - t];
  else
    out[t] = tile[1023 - t]; // CHECK: :[[@LINE]]:14: warning: 'tile[{{[0-9]+}}]' is read here
}
void waitInOneRound(int *out) {
  waitsInOneRound<false><<<1, 1024>>>(out);
  waitsInOneRound<true><<<1, 1024>>>(out);
}
