// RUN: %check %s cuda-out-of-bounds

#include <cstdlib>

__global__ void onePastTheEnd(const float *in, float *out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= n)
    out[i] = in[i];
  // CHECK: :[[@LINE-1]]:14: warning: thread (104,0,0) of block (7,0,0) reads 'in[1000]', outside a buffer of 4000 bytes [cuda-out-of-bounds]
  // CHECK: note: the buffer is allocated here
  // CHECK: note: launched with 128 threads a block
}

__global__ void noGuard(float *out) {
  out[blockIdx.x * blockDim.x + threadIdx.x] = 0; // CHECK: :[[@LINE]]:3: warning: {{.*}} writes
  // CHECK: note: launched with 128 threads a block
}

__global__ void beforeTheStart(const float *in, float *out) {
  out[threadIdx.x] = in[int(threadIdx.x) - 1]; // CHECK: :[[@LINE]]:22: warning: {{.*}} 'in[-1]'
}

__global__ void lastRound(float *out, int n) {
  for (int i = threadIdx.x; i <= n; i += blockDim.x)
    out[i] = 0; // CHECK: :[[@LINE]]:5: warning: {{.*}} 'out[1000000]'
}

__global__ void smallTile(const float *in, int n) {
  __shared__ float tile[64];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    tile[threadIdx.x] = in[i];
  // CHECK: :[[@LINE-1]]:5: warning: thread (64,0,0) {{.*}} writes 'tile[64]', outside a buffer of 256 bytes
  // CHECK: :[[@LINE-5]]:20: note: the buffer is declared here
}

__global__ void dynamicInElements() {
  extern __shared__ int pool[];
  pool[threadIdx.x] = 0; // CHECK: :[[@LINE]]:3: warning: {{.*}} 'pool[32]', outside a buffer of 128 bytes
}

__global__ void localArray(float *out) {
  float window[4];
  for (int k = 0; k <= 4; ++k)
    window[k] = out[k]; // CHECK: :[[@LINE]]:5: warning: {{.*}} 'window[4]'
}

__global__ void stray(int *optional) {
  *optional = 1; // CHECK: :[[@LINE]]:3: warning: thread (0,0,0) of block (0,0,0) writes address 0x0, which is in no buffer
}

__global__ void guarded(const float *in, float *out, int n, int *optional) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  out[i] = (i > 0 ? in[i - 1] : 0) + in[min(i + 1, n - 1)];
  if (optional)
    optional[i] = 0;
}

// The unknown may be just what keeps the index inside.
__global__ void boundedByParameter(const float *in, float *out, int taps) {
  __shared__ float weights[16];
  float window[8];
  if (threadIdx.x < taps)
    weights[threadIdx.x] = in[threadIdx.x];
  for (int k = 0; k < taps; ++k)
    window[k] = in[k];
}

// Nothing says that the block is larger than the array.
__global__ void noLaunch() {
  __shared__ float tile[48];
  tile[threadIdx.x] = 0;
}

void launch(const char *text) {
  float *in, *out, *large, *sized;
  const int n = atoi(text);
  cudaMalloc(&in, 1000 * sizeof(float));
  cudaMalloc(&out, 1000 * sizeof(float));
  cudaMalloc(&large, 1000000 * sizeof(float));
  cudaMalloc(&sized, n * sizeof(float));
  onePastTheEnd<<<8, 128>>>(in, out, 1000);
  noGuard<<<(n + 127) / 128, 128>>>(sized);
  beforeTheStart<<<1, 32>>>(in, out);
  lastRound<<<1, 64>>>(large, 1000000);
  smallTile<<<(n + 127) / 128, 128>>>(sized, n);
  dynamicInElements<<<1, 128, 128>>>();
  stray<<<1, 1>>>(nullptr);
  guarded<<<8, 128>>>(in, out, 1000, nullptr);
  guarded<<<(n + 127) / 128, 128>>>(sized, sized, n, nullptr);
  boundedByParameter<<<2, 128>>>(sized, out, n);
}
