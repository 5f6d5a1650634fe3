// The caller chooses the length of a table in dynamic shared memory.
// RUN: %check %s cuda-uninitialized-memory

__global__ void onePass(const float *in, float *out, int count) {
  extern __shared__ float table[];
  if (threadIdx.x < count)
    table[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < count; ++k)
    sum += table[k];
  // CHECK: :[[@LINE-1]]:12: warning: {{.*}} reads 'table[{{[0-9]+}}]' before anything has written it if count is 256
  out[threadIdx.x] = sum;
}
void anyLength(const float *in, float *out, int count) {
  onePass<<<1, 128, count * sizeof(float)>>>(in, out, count);
  // CHECK: :[[@LINE-1]]:3: note: the launch sizes its shared memory for any such number
}

template <int Step> __global__ void fill(const float *in, float *out, int count) {
  extern __shared__ float table[];
  for (int k = threadIdx.x; k < count; k += Step)
    table[k] = in[k];
  __syncthreads();
  out[threadIdx.x] = table[count - 1];
}
void inRounds(const float *in, float *out, int count) { fill<128><<<1, 128, count * sizeof(float)>>>(in, out, count); }
void bounded(const float *in, float *out, int count) {
  if (count <= 128)
    fill<4096><<<1, 128, count * sizeof(float)>>>(in, out, count);
}
void threadForEach(const float *in, float *out, int count) {
  fill<2048><<<1, count, count * sizeof(float)>>>(in, out, count);
}
