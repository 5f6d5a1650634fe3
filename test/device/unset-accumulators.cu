// An accumulator with no first value still has none after many products.
// RUN: %check %s cuda-uninitialized-memory

__device__ void multiplyAdd(float (&sums)[4], const unsigned *a) {
  asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]));
}

__global__ void unset(const unsigned *tiles, float *out, int depth) {
  float sums[4];
  for (int k = 0; k < depth; ++k)
    multiplyAdd(sums, tiles + k * 3);
  // CHECK: :[[@LINE-1]]:5: warning: {{.*}} reads 'sums{{.*}}' before anything has written it
  out[threadIdx.x] = sums[0];
}

__global__ void setInFirstRound(const unsigned *tiles, float *out, int depth) {
  float sums[4];
  for (int k = 0; k < depth; ++k) {
    if (k == 0)
      for (float &sum : sums)
        sum = 0;
    multiplyAdd(sums, tiles + k * 3);
  }
  out[threadIdx.x] = sums[0];
}
