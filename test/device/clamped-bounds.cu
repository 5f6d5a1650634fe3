// A number that a constant has clamped lets no thread past that constant.
// RUN: %check %s cuda-shared-race

template <typename Count> __device__ void rows(float *out, Count countOf, int n) {
  __shared__ float tile[128];
  const int t = threadIdx.x, count = countOf(n);
  if (t < count) {
    tile[t + 32] = out[t];
    out[t] = tile[t];
    // CHECK: :[[@LINE-1]]:14: warning: 'tile[32]' is read here while another thread may still be writing it
  }
}
__global__ void tooWide(float *out, int n) { rows(out, [](int n) { return min(n, 33); }, n); }

#define ROWS(count)                                                                                                    \
  __shared__ float tile[128];                                                                                          \
  if (const int t = threadIdx.x; t < (count)) {                                                                        \
    tile[t + 32] = out[t];                                                                                             \
    out[t] = tile[t];                                                                                                  \
  }

__global__ void least(float *out, int n) { ROWS(min(32, n - 32 * int(blockIdx.x))) }
__global__ void rest(float *out, int n) { ROWS(n % 33) }
__global__ void chosen(float *out, int n) { ROWS(n < 32 ? n : 32) }
__global__ void capped(float *out, int n) {
  if (n > 32)
    n = 32;
  ROWS(n)
}

void launch(float *out, int n) {
  tooWide<<<1, 64>>>(out, n);
  least<<<1, 64>>>(out, n);
  rest<<<1, 64>>>(out, n);
  chosen<<<1, 64>>>(out, n);
  capped<<<1, 64>>>(out, n);
}
