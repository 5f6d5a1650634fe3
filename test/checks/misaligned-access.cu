// RUN: %check %s cuda-misaligned-access

#include <cstdint>

__global__ void oddRows(const float *in, float4 *out, int width) {
  out[blockIdx.x] = *reinterpret_cast<const float4 *>(in + blockIdx.x * width);
  // CHECK: :[[@LINE-1]]:21: warning: this access needs an address that is a multiple of 16 bytes, so the kernel faults when thread (0,0,0) of block (1,0,0) makes it at 'in[7]' [cuda-misaligned-access]
}

__global__ void carved(double *out) {
  extern __shared__ int pool[];
  double *wide = reinterpret_cast<double *>(pool + 3);
  wide[threadIdx.x] = 0; // CHECK: :[[@LINE]]:3: warning: {{.*}} multiple of 8 bytes
}

// Wherever the buffer starts, it cannot suit both thread 0 and thread 1.
__global__ void everyElement(const float *in, float2 *out) {
  out[threadIdx.x] = *reinterpret_cast<const float2 *>(&in[threadIdx.x]); // CHECK: :[[@LINE]]:22: warning:
}

__global__ void tested(const float *in, float4 *out, int width) {
  const float *row = in + blockIdx.x * width;
  if (reinterpret_cast<uintptr_t>(row) % 16 == 0)
    out[blockIdx.x] = *reinterpret_cast<const float4 *>(row);
}

__global__ void unknownStart(const float *in, float4 *out) {
  out[threadIdx.x] = reinterpret_cast<const float4 *>(in + 1)[threadIdx.x];
}

struct __attribute__((packed)) Record {
  char tag;
  int value;
};
__global__ void packedAndCopied(const Record *in, const char *bytes, int *out) {
  int word;
  memcpy(&word, bytes + threadIdx.x, sizeof word);
  out[threadIdx.x] = in[threadIdx.x].value + word;
}

void launch(float4 *out) {
  float *in;
  cudaMalloc(&in, 1024);
  oddRows<<<2, 1>>>(in, out, 7);
  tested<<<2, 1>>>(in, out, 7);
}
