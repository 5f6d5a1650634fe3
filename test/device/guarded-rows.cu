// A test of a run-time count may be what keeps a thread inside a fixed array.
// RUN: %check %s cuda-shared-race,cuda-out-of-bounds

__global__ void fillsRows(float *data, int n, int count) {
  __shared__ float terms[4][9];
  const int i = blockIdx.x * blockDim.x + threadIdx.x, warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  if (i < n && lane < count)
    terms[warp][lane] = data[i];
  __syncthreads();
  data[i] = terms[warp][0];
}

__global__ void fillsTable(float *data, int n, int count) {
  __shared__ float table[9];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && threadIdx.x < count)
    table[threadIdx.x] = data[i];
  __syncthreads();
  data[i] = table[0];
}

__global__ void testsOnlyTheGrid(float *data, int n) {
  __shared__ float table[9];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    table[threadIdx.x] = data[i];
  // CHECK: :[[@LINE-1]]:5: warning: {{.*}} [cuda-out-of-bounds]
  __syncthreads();
  data[i] = table[0];
}

__global__ void testsNothing(float *data) {
  __shared__ float terms[16][9];
  terms[threadIdx.x / 32][threadIdx.x % 32] = data[threadIdx.x];
  // CHECK: :[[@LINE-1]]:3: warning: {{.*}} [cuda-shared-race]
  __syncthreads();
  data[threadIdx.x] = terms[0][0];
}

int read();
void launch(float *data) {
  fillsRows<<<4, 128>>>(data, read(), read());
  fillsTable<<<4, 128>>>(data, read(), read());
  testsOnlyTheGrid<<<4, 128>>>(data, read());
  testsNothing<<<1, 128>>>(data);
}
