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

__global__ void project(const float *depths, int *radii, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  const float depth = depths[i];
  if (depth < 0.1f) {
    radii[i] = 0;
    return;
  }
  if (depth == 7)
    return;
  // CHECK: :[[@LINE-1]]:5: warning: this return leaves 'radii[i]' unwritten, which the kernel's other early returns write
  if (depth > 100) {
    radii[i] = 0;
    return;
  }
  radii[i] = 100 / depth;
}

// Every return marks the result. What is marked as invalid needs no other part.
__global__ void projectAll(const float *depths, int *radii, float *scales, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  const float depth = depths[i];
  if (depth < 0.1f) {
    radii[i] = 0;
    return;
  }
  if (depth == 7) {
    radii[i] = -1;
    return;
  }
  if (depth > 100) {
    radii[i] = 0;
    return;
  }
  radii[i] = 100 / depth;
  scales[i] = depth;
}

__global__ void inner(const int *in, int *out, int width, int height) {
  const int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
  if (x >= 1 && y >= 1 && x < width - 1 && y < height - 1)
    out[y * width + x] = in[y * width + x - 1];
}
void repeats(int *host, const int *in, int width, int height, int rounds) {
  const size_t bytes = width * height * sizeof(int);
  int *out;
  cudaMalloc(&out, bytes);
  for (int round = 0; round < rounds; ++round)
    inner<<<dim3(width / 16, height / 16), dim3(16, 16)>>>(in, out, width, height);
  cudaMemcpy(host, out, bytes, cudaMemcpyDeviceToHost);
  // CHECK: :[[@LINE-1]]:3: warning: this copies 'out[0]', which neither the host nor the kernel has written
}

__global__ void fillChunk(int *out) { out[threadIdx.x] = 1; }
void fillsInChunks(int *host, int chunks) {
  int *out;
  cudaMalloc(&out, 4096);
  for (int chunk = 0; chunk < chunks; ++chunk)
    fillChunk<<<1, 256>>>(out + chunk * 256);
  cudaMemcpy(host, out, 4096, cudaMemcpyDeviceToHost);
}
