// RUN: %check %s cuda-out-of-bounds,cuda-uninitialized-memory,cuda-memory-leak,cuda-invalid-launch,cuda-global-race

// Correct programs, of which the device engine must not be told too much.

#include "../checks/Inputs/host.h"
#include <limits.h>

__global__ void copy(int *to, const int *from) { to[threadIdx.x] = from[threadIdx.x]; }
template <typename F> __global__ void apply(F f) { f(threadIdx.x); }

static int *allocate(size_t count) {
  int *block = nullptr;
  if (count)
    OK(cudaMalloc(&block, count * sizeof(int)));
  return block;
}

void nullForNoElements(size_t count, const int *from) {
  int *to = allocate(count);
  copy<<<1, 32>>>(to, from);
  OK(cudaFree(to));
}

void filledThroughCapture(int *out) {
  int *table = allocate(32);
  apply<<<1, 32>>>([=] __device__(int i) { table[i] = i; });
  copy<<<1, 32>>>(out, table);
  OK(cudaFree(table));
}

void smallestOf(const int *limits, int *out) {
  int rows = INT_MAX;
  if (rows > limits[0])
    rows = limits[0];
  copy<<<dim3(1, rows), 32>>>(out, out);
}

void filledBeforeReplay(int *out, cudaStream_t stream, cudaGraph_t *graph, int **kept) {
  int *table = *kept = allocate(32);
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  copy<<<1, 32, 0, stream>>>(out, table);
  OK(cudaStreamEndCapture(stream, graph));
  OK(cudaMemset(table, 0, 32 * sizeof(int)));
}

static void mayThrow(int n) {
  if (n > 1)
    throw n;
}
int main(int argc, char **) {
  int *table = allocate(32);
  mayThrow(argc);
  OK(cudaFree(table));
}

struct Tensor {
  int *data;
  int stride;
};
__global__ void strided(int *to, int stride) { to[threadIdx.x * stride] = threadIdx.x; }
void testedAfterUse(const Tensor *tensor) {
  const int stride = tensor ? tensor->stride : 0;
  strided<<<1, 32>>>(tensor->data, stride);
}

// The host pads by the device as the kernel does by its architecture.
int deviceGeneration();
__global__ void padsByArchitecture(int *out) {
  extern __shared__ int rows[];
  rows[threadIdx.x * 36] = out[threadIdx.x];
}
void padByDevice(int *out) {
  padsByArchitecture<<<1, 32, 32 * (deviceGeneration() >= 8 ? 36 : 34) * sizeof(int)>>>(out);
}

// So it does with the number of warps.
__global__ void sumsFourWarps(const int *in, int *out) {
  __shared__ int partial[4];
  int sum = in[threadIdx.y * 32 + threadIdx.x];
  for (int step = 16; step; step /= 2)
    sum += __shfl_xor_sync(~0u, sum, step);
  if (threadIdx.x == 0)
    partial[threadIdx.y] = sum;
  __syncthreads();
  if (threadIdx.x == 0 && threadIdx.y == 0)
    out[blockIdx.x] = partial[0] + partial[3];
}
void sumByDevice(const int *in, int *out) { sumsFourWarps<<<1, dim3(32, deviceGeneration() >= 8 ? 4 : 2)>>>(in, out); }
