// Values are followed through pairs, tuples and spans, on the host and in kernels.
// RUN: %check %s cuda-invalid-launch,cuda-out-of-bounds,cuda-shared-race,cuda-memory-leak -- -std=c++20

#include <cuda/std/span>
#include <cuda/std/tuple>
#include <map>
#include <span>
#include <tuple>
#include <utility>

__global__ void work() {}

static std::pair<dim3, dim3> shapeFor(int threads) { return {dim3(4), dim3(threads)}; }
static auto sizesFor(int threads) { return std::make_tuple(4, threads, size_t(0)); }

void fromPair() {
  const auto fits = shapeFor(1024), tooLarge = shapeFor(2048);
  work<<<fits.first, fits.second>>>();
  work<<<tooLarge.first, tooLarge.second>>>(); // CHECK: :[[@LINE]]:{{.*}} warning: {{.*}} 2048 {{.*}} [cuda-invalid-launch]
}

void fromTuple() {
  const auto [blocks, threads, bytes] = sizesFor(1025);
  work<<<blocks, threads, bytes>>>(); // CHECK: :[[@LINE]]:{{.*}} warning: {{.*}} 1025 {{.*}} [cuda-invalid-launch]
  const std::tuple<int, int> copy = std::tuple<int, int>(2048, 256);
  work<<<std::get<0>(copy), std::get<1>(copy)>>>();
}

static std::pair<float *, size_t> allocate(size_t n) {
  float *data = nullptr;
  cudaMalloc(&data, n * sizeof(float));
  return std::make_pair(data, n);
}
void frees() {
  auto [data, n] = allocate(8);
  cudaFree(data);
}
void forgets() {
  auto block = allocate(8); // CHECK: :[[@LINE]]:{{.*}} warning: {{.*}} [cuda-memory-leak]
}
void forgetsTuple() {
  auto both = std::make_tuple(allocate(8).first, 1); // CHECK: :[[@LINE]]:{{.*}} warning: device memory 'both' is not freed
}
void freesThroughView() {
  const std::span<float> row(allocate(8).first, 8);
  cudaFree(&row.front());
}
void handsOver(std::map<float *, size_t> &all, std::pair<float *, size_t> &last, float *&kept) {
  all.insert(allocate(8));
  last = allocate(8);
  size_t n;
  std::tie(kept, n) = allocate(8);
}

__global__ void clearsOneTooMany(cuda::std::span<float> row) {
  if (threadIdx.x <= row.size())
    row[threadIdx.x] = 0; // CHECK: :[[@LINE]]:{{.*}} warning: thread (100,0,0) {{.*}} [cuda-out-of-bounds]
}
__global__ void clears(cuda::std::span<const float> in, std::span<float> row) {
  if (threadIdx.x < row.subspan(50).size())
    row.subspan(50)[threadIdx.x] = in.first(50)[threadIdx.x];
}
void clear() {
  float *data;
  cudaMalloc(&data, 100 * sizeof(float));
  const cuda::std::span<float> row(data, 100);
  clearsOneTooMany<<<1, 128>>>(row);
  clears<<<1, 128>>>(row, {data, 100});
  cudaFree(data);
}

__device__ auto neighbours(int t) { return cuda::std::make_tuple(t, t ^ 32); }
__global__ void swapsHalves(float *out) {
  __shared__ float storage[64];
  const cuda::std::span<float, 64> tile(storage, 64);
  const auto [own, other] = neighbours(threadIdx.x);
  tile[own] = out[own];
  out[own] = tile[other]; // CHECK: :[[@LINE]]:{{.*}} warning: {{.*}} [cuda-shared-race]
}
void swapHalves(float *out) { swapsHalves<<<1, 64>>>(out); }
