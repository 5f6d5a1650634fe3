// Times several rounds of a kernel with events.

#include "check.h"

__global__ void decay(float *values, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    values[i] *= 0.5f;
}

void timeRounds(float *values, int n, int rounds) {
  cudaEvent_t start, stop;
  CHECK(cudaEventCreate(&start));

  for (int round = 0; round < rounds; ++round) {
    CHECK(cudaEventCreate(&stop));
    CHECK(cudaEventRecord(start));
    decay<<<(n + 127) / 128, 128>>>(values, n);
    CHECK(cudaGetLastError());
    CHECK(cudaEventRecord(stop));
    CHECK(cudaEventSynchronize(stop));

    float ms;
    CHECK(cudaEventElapsedTime(&ms, start, stop));
    printf("round %d: %.3f ms\n", round, ms);

    CHECK(cudaEventDestroy(start)); // Fault: the next round records it again.
    CHECK(cudaEventDestroy(stop));
  }
}
