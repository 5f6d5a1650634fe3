// Only a block of less than a warp would hide this race, and `mma` needs a whole one.
// RUN: %check %s cuda-shared-race

__global__ void __launch_bounds__(128) rowsOfWarps(float *out, unsigned a) {
  __shared__ float tile[1024];
  const int t = threadIdx.y * blockDim.x + threadIdx.x;
  tile[t] = out[t];
  float c[4] = {};
  asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%4}, {%4}, {%0,%1,%2,%3};"
      : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
      : "r"(a));
  out[t] = c[0] + tile[blockDim.x * blockDim.y - 1 - t];
  // CHECK: :[[@LINE-1]]:19: warning: {{.*}} is read here
  __syncthreads();
}
