// RUN: %check %s cuda-uninitialized-memory

// An update in place gives nothing its first value.

__global__ void localSums(float *out, const float *in, int n) {
  float sums[2];
  sums[0] = 0;
  for (int k = 0; k < n; ++k) {
    sums[0] += in[k];
    sums[1] += in[k + n]; // CHECK: :[[@LINE]]:5: warning: {{.*}} reads 'sums[1]' before anything has written it
  }
  out[threadIdx.x] = sums[0] + sums[1];
}

__global__ void clearsOneOfTwo(float *out, const float *in, int n) {
  __shared__ float sums[256];
  sums[threadIdx.x] = 0;
  for (int i = threadIdx.x; i < n; i += 128) {
    sums[threadIdx.x] += in[i];
    sums[threadIdx.x + 128] += in[i + n];
  }
  out[threadIdx.x] = sums[threadIdx.x] + sums[threadIdx.x + 128];
  // CHECK: :[[@LINE-1]]:42: warning: {{.*}} reads 'sums[128]' before anything has written it
}
void sumTwo(float *out, const float *in, int n) { clearsOneOfTwo<<<1, 128>>>(out, in, n); }

__global__ void clearedInLongLoop(float *out, const float *in) {
  float sums[4096];
  for (int k = 0; k < 4096; ++k)
    sums[k] = in[k + threadIdx.x] * 0;
  sums[2000] += 1;
  out[threadIdx.x] = sums[2000];
}

__global__ void clearedInFirstRound(float *out, const float *in, int n) {
  float sum;
  for (int k = 0; k < n; ++k) {
    if (k == 0)
      sum = 0;
    sum += in[k];
    out[threadIdx.x] = sum;
  }
}

__global__ void setByMasks(unsigned *out) {
  unsigned bits;
  bits &= 0;
  bits |= threadIdx.x;
  out[threadIdx.x] = bits;
}
