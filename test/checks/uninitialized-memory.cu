// RUN: %check %s cuda-uninitialized-memory

__global__ void guardedFill(const int *in, int *out, int n) {
  __shared__ int sums[128];
  const int t = threadIdx.x, i = blockIdx.x * 128 + t;
  if (i < n)
    sums[t] = in[i];
  for (int half = 64; half > 0; half /= 2) {
    __syncthreads();
    if (t < half)
      sums[t] += sums[t + half];
  }
  if (t == 0)
    out[blockIdx.x] = sums[0];
  // CHECK: :[[@LINE-4]]:{{.*}} warning: thread ({{.*}}) of block (1,0,0) reads 'sums[{{[0-9]+}}]' before anything has written it [cuda-uninitialized-memory]
  // CHECK: :[[@LINE-9]]:5: note: thread ({{.*}}) would write it here, but does not come
  // CHECK: :[[@LINE-3]]:5: note: the value is used here
}

__global__ void neverZeroed(const int *in, int *out) {
  __shared__ int total;
  atomicAdd(&total, in[threadIdx.x]); // CHECK: :[[@LINE]]:3: warning: {{.*}} reads 'total' before
  __syncthreads();
  *out = total;
}

__global__ void exitsEarly(int *out) {
  __shared__ int tile[1024];
  if (threadIdx.x == 5)
    return;
  tile[threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = tile[5]; // CHECK: :[[@LINE]]:22: warning: {{.*}} reads 'tile[5]' before
  // CHECK: :[[@LINE-4]]:5: note: thread (5,0,0) returns here without writing it
}

__global__ void accumulate(float *sums) {
  sums[threadIdx.x] += 1; // CHECK: :[[@LINE]]:3: warning: {{.*}} reads 'sums[0]' before
}

__global__ void accumulateCleared(float *sums) { sums[threadIdx.x] += 1; }

__global__ void interior(float *out) {
  if (threadIdx.x > 0)
    out[threadIdx.x] = 1;
}

__global__ void whole(float *out) { out[blockIdx.x * 16 + threadIdx.x] = 1; }

__global__ void readButDiscarded(int *out) {
  __shared__ int slots[32];
  if (threadIdx.x < 4)
    slots[threadIdx.x] = 1;
  __syncthreads();
  int v = slots[threadIdx.x % 32];
  if (threadIdx.x % 32 >= 4)
    v = 0;
  out[threadIdx.x] = v;
}

__global__ void writtenAtUnknownPlaces(const int *where, int *out) {
  __shared__ int tile[1024];
  tile[where[threadIdx.x]] = 1;
  __syncthreads();
  out[threadIdx.x] = tile[threadIdx.x];
}

void launch(const int *in, int *out, float *host) {
  float *fresh, *cleared, *partly, *fully;
  cudaMalloc(&fresh, 256);
  cudaMalloc(&cleared, 256);
  cudaMalloc(&partly, 256);
  cudaMalloc(&fully, 256);
  cudaMemset(cleared, 0, 256);
  guardedFill<<<2, 128>>>(in, out, 200);
  accumulate<<<1, 64>>>(fresh);
  accumulateCleared<<<1, 64>>>(cleared);
  interior<<<1, 64>>>(partly);
  cudaMemcpy(host, partly, 256, cudaMemcpyDeviceToHost);
  // CHECK: :[[@LINE-1]]:3: warning: this copies 'out[0]', which neither the host nor the kernel has written
  // CHECK: :[[@LINE-9]]:3: note: the buffer is allocated here
  whole<<<4, 16>>>(fully);
  cudaMemcpy(host, fully, 256, cudaMemcpyDeviceToHost);
}

__global__ void accumulateHalfCleared(float *sums) {
  sums[threadIdx.x] += 1; // CHECK: :[[@LINE]]:3: warning: {{.*}} reads 'sums[16]' before
}

void tooFewBytes(float *host) {
  float *sums, *forgotten;
  cudaMalloc(&sums, 256);
  cudaMalloc(&forgotten, 256);
  cudaMemset(sums, 0, 64);
  accumulateHalfCleared<<<1, 64>>>(sums);
  cudaMemcpy(host, forgotten, 256, cudaMemcpyDeviceToHost);
  // CHECK: :[[@LINE-1]]:3: warning: this copies from device memory 'forgotten', which nothing has written
}
