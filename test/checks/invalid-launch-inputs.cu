// RUN: %check %s cuda-invalid-launch
// RUN: %check %s cuda-invalid-launch --prefix CHECK,STRICT --option Strict=true

// The caller chooses the sizes, and the check looks for ones that the launcher lets through.

#include <algorithm>
#include <climits>

__global__ void work(float *data, int n) {
  if (const int i = blockIdx.x * blockDim.x + threadIdx.x; i < n)
    data[i] = 0;
}
__global__ void stage(float *data, int n) {
  extern __shared__ float row[];
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    row[i] = data[i];
}

void headsInY(float *data, int batch, int heads) {
  if (batch > 0 && heads > 0)
    work<<<dim3(1, batch * heads), 32>>>(data, 1);
  // CHECK: :[[@LINE-1]]:5: warning: kernel 'work' is launched with a grid of 65536 along y, outside 1 to 65535, so the launch is rejected if batch is 256 and heads is 256
  // CHECK: :[[@LINE-2]]:5: note: nothing limits the product of these sizes
}

void boundTooHigh(float *data, int rows) {
  if (rows > 0 && rows <= 100000)
    work<<<dim3(1, 1, rows), 32>>>(data, 1);
  // CHECK: :[[@LINE-1]]:5: warning: {{.*}} a grid of 65536 along z{{.*}} if rows is 65536
}

template <typename Kernel> static void start(Kernel kernel, dim3 grid, float *data) { kernel<<<grid, 32>>>(data, 1); }
void throughWrapper(float *data, int batch, int heads) {
  if (batch > 0 && heads > 0)
    start(work, dim3(1, batch * heads), data); // CHECK: :[[@LINE]]:5: warning: kernel 'work' is launched with a grid of 65536
}

void noBound(float *data, int rows) {
  if (rows > 0)
    work<<<dim3(1, rows), 32>>>(data, 1); // STRICT: :[[@LINE]]:5: warning: {{.*}} if rows is 65536
}

void takesEmpty(float *data, long n) {
  if (n <= INT_MAX)
    work<<<(n + 255) / 256, 256>>>(data, n); // CHECK: :[[@LINE]]:5: warning: {{.*}} a grid of 0 along x{{.*}} if n is 0
}

void roundsDown(float *data, int n) {
  if (n > 0)
    work<<<n / 256, 256>>>(data, n);
  // CHECK: :[[@LINE-1]]:5: warning: the grid of kernel 'work' is rounded down, so it is empty and the launch is rejected if n is 128
}

__global__ void moreWork(float *data, int n) {
  if (const int i = blockIdx.x * blockDim.x + threadIdx.x; i < n)
    data[i] = 1;
}
void roundsDownToOne(float *data, int n) {
  moreWork<<<std::max(n / 256, 1), 256>>>(data, n);
  // CHECK: :[[@LINE-1]]:3: warning: the grid of kernel 'moreWork' is rounded down, so no thread does the last 128 items if n is
}

void stagesAnyRow(float *data, int n) {
  if (n > 0)
    stage<<<1, std::min(n, 1024), n * sizeof(float)>>>(data, n);
  // CHECK: :[[@LINE-1]]:5: warning: {{.*}} 65536 bytes of dynamic shared memory, but may have only 49152 unless it opts in{{.*}} if n is 16384
  // CHECK: :[[@LINE-2]]:5: note: the block stops growing with that size
}

__global__ void both(float *data) {
  __shared__ float fixed[8192];
  extern __shared__ float more[];
  fixed[threadIdx.x] = more[threadIdx.x] = 0;
  data[0] = fixed[0];
}
void staticAndDynamic(float *data) {
  both<<<1, 1, 32768>>>(data); // CHECK: :[[@LINE]]:3: warning: {{.*}} may have only 16384 beside its static shared memory
}

template <int> __global__ void optedIn(float *data) {
  extern __shared__ float whole[];
  data[0] = whole[0] = 0;
}
void optsInToLess(float *data) {
  cudaFuncSetAttribute(optedIn<0>, cudaFuncAttributeMaxDynamicSharedMemorySize, 50000);
  optedIn<0><<<1, 1, 65536>>>(data); // CHECK: :[[@LINE]]:3: warning: {{.*}} may have only 50000 by its opt-in
}

// All the rest is right.

void optsInToAll(float *data, int n) {
  if (n < 1 || n > 32768)
    return;
  cudaFuncSetAttribute(optedIn<1>, cudaFuncAttributeMaxDynamicSharedMemorySize, n * 4);
  optedIn<1><<<1, 1, n * 4>>>(data);
}

void blockLimitsTheRow(float *data, int n) {
  if (n > 0)
    stage<<<1, n, n * sizeof(float)>>>(data, n);
}

void asksTheDevice(float *data, int n) {
  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  if (n > 0 && n * sizeof(float) <= device.sharedMemPerBlock)
    stage<<<dim3(1, device.multiProcessorCount), std::min(n, 1024), n * sizeof(float)>>>(data, n);
}

void clampsY(float *data, int batch, int heads) {
  if (batch > 0 && heads > 0)
    work<<<dim3(1, std::min(batch * heads, 65535)), 32>>>(data, 1);
}

__global__ void strides(float *data, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    data[i] = 0;
}
void loopTakesTheRest(float *data, int n) { strides<<<std::max(n / 256, 1), 256>>>(data, n); }

// Nobody passes the 0 that one path leaves, under which the grid wraps.
void zeroOnOnePath(float *data, bool given) {
  int height = 0;
  if (given) {
    cudaMalloc(&data, 4);
    height = 480;
  }
  work<<<dim3(1, (height - 1) / 10u + 1), 32>>>(data, height);
}

__global__ void projects(float *points) { points[blockIdx.y] = 0; }
void projectBatches(float *points, int values, int count, int cameras) {
  const int batches = values / (3 * count);
  projects<<<dim3(1, batches * cameras), 1>>>(points);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: kernel 'projects' is launched with a grid of {{[0-9]+}} along y
}

// The caller who chooses the tile can choose one that divides the length.
struct Tiling {
  int channels, perBlock;
};
__global__ void scalesChannels(float *data, Tiling tiling) {
  const int channel = blockIdx.x * tiling.perBlock + threadIdx.x;
  if (channel < tiling.channels)
    data[channel] = 0;
}
void scaleChannels(float *data, const Tiling &tiling) {
  if (tiling.channels > 0 && tiling.perBlock == 320)
    scalesChannels<<<tiling.channels / tiling.perBlock, 320>>>(data, tiling);
}

// There are never more walls than particles, so the test rules the empty grid out.
void moveFluid(float *data, int particles, int walls) {
  if (const int fluid = particles - walls)
    work<<<(fluid + 255) / 256, 256>>>(data, fluid);
}
