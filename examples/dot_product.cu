// The dot product of two vectors, by a tree reduction in shared memory.

#include "check.h"
#include <vector>

constexpr int Threads = 256;

__global__ void dot(const float *a, const float *b, float *result, int n) {
  __shared__ float partial[Threads];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + t;
  partial[t] = i < n ? a[i] * b[i] : 0.0f;
  __syncthreads();

  for (int half = Threads / 2; half > 0; half /= 2) {
    if (t < half) {
      partial[t] += partial[t + half];
      __syncthreads(); // Fault: the upper threads never arrive.
    }
  }
  if (t == 0)
    atomicAdd(result, partial[0]);
}

int main() {
  const int n = 100000;
  const size_t bytes = n * sizeof(float);
  std::vector<float> ones(n, 1.0f);

  float *values, *result;
  CHECK(cudaMalloc(&values, bytes));
  CHECK(cudaMalloc(&result, sizeof(float)));
  CHECK(cudaMemset(result, 0, sizeof(float)));
  CHECK(cudaMemcpy(values, ones.data(), bytes, cudaMemcpyHostToDevice));

  dot<<<(n + Threads - 1) / Threads, Threads>>>(values, values, result, n);
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());

  float sum = 0;
  // Fault: if this copy fails, 0 is printed as the answer.
  cudaMemcpy(&sum, result, sizeof(float), cudaMemcpyDeviceToHost);
  printf("%g\n", sum);

  CHECK(cudaFree(values));
  CHECK(cudaFree(result));
}
