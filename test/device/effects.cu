// What a probe tells the host engine about a kernel's pointers.
// RUN: %check %s cuda-memory-space,cuda-uninitialized-memory

// Host memory is reported only if no flag can turn the access off.

__global__ void underLength(float *p, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  p[i] = 0;
}
__global__ void inLoop(float *p, int n) {
  for (int k = 0; k < n; ++k)
    atomicAdd(p + k, 1);
}
__global__ void afterLoop(float *p, int n) {
  float sum = 0;
  for (int k = threadIdx.x; k < n; k += 32)
    sum += k;
  p[threadIdx.x] = sum;
}
struct View {
  int rows;
  float *unused, *data;
  __device__ float &operator[](int i) const { return data[i]; }
};
__global__ void inMember(View view) { view[threadIdx.x] = 0; }
__global__ void underFlag(float *p, int flag) {
  bool wanted = flag && threadIdx.x < 8;
  if (wanted)
    p[threadIdx.x] = 0;
}
__global__ void underData(float *p, const int *data) {
  if (data[threadIdx.x] > 0)
    p[threadIdx.x] = 0;
}

void passHostMemory(int n, const int *data) {
  float a[32], b[32], c[32], d[32], e[32];
  underLength<<<1, 32>>>(a, n); // CHECK: :[[@LINE]]:3: warning: 'a' is pageable host memory
  inLoop<<<1, 32>>>(b, n); // CHECK: :[[@LINE]]:3: warning: 'b' is pageable host memory
  afterLoop<<<1, 32>>>(c, n); // CHECK: :[[@LINE]]:3: warning: 'c' is pageable host memory
  inMember<<<1, 32>>>(View{1, e, d}); // CHECK: :[[@LINE]]:3: warning: 'd' is pageable host memory
  underFlag<<<1, 32>>>(e, n);
  underData<<<1, 32>>>(e, data);
}

// A buffer stays unwritten only if no launch can write it.

__global__ void writesTheOther(float *p, float *other, int n) { other[threadIdx.x] = n; }
__global__ void inALateRound(float *p, float *other, int n) {
  bool first = false, second = false;
  auto step = [&](int k) {
    if (second)
      p[threadIdx.x] = 0;
    second = first;
    first = k == 100;
  };
  for (int k = 0; k < n; ++k)
    step(k);
}
__global__ void bySwapping(float *p, float *other, int n) {
  for (int k = 0; k < n; ++k) {
    other[threadIdx.x] = 0;
    float *spare = p;
    p = other;
    other = spare;
  }
}
__global__ void byChoice(float *p, float *other, int n) { (n ? p : other)[threadIdx.x] = 0; }
__global__ void byTable(float *p, float *other, int n) {
  float *table[2] = {p, other};
  table[n][threadIdx.x] = 0;
}
__global__ void throughSharedMemory(float *p, float *other, int n) {
  __shared__ float *target;
  if (threadIdx.x == 77)
    target = p;
  __syncthreads();
  target[threadIdx.x] = 0;
}
__global__ void throughPtx(float *p, float *other, int n) {
  asm volatile("st.global.f32 [%0], 0f00000000;" ::"l"(__cvta_generic_to_global(p + threadIdx.x)));
}
__global__ void afterJumpingBack(float *p, float *other, int n) {
  int k = 0;
again:
  if (k == 5)
    p[threadIdx.x] = 0;
  if (++k < n)
    goto again;
}

#define FILL_AND_READ(kernel)                                                                                          \
  float *p;                                                                                                            \
  cudaMalloc(&p, 128 * sizeof(float));                                                                                 \
  kernel<<<n, 128>>>(p, other, n);                                                                                     \
  cudaMemcpy(host, p, 128 * sizeof(float), cudaMemcpyDeviceToHost)

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [cuda-uninitialized-memory]
void f0(float *host, float *other, int n) { FILL_AND_READ(writesTheOther); }
void f1(float *host, float *other, int n) { FILL_AND_READ(inALateRound); }
void f2(float *host, float *other, int n) { FILL_AND_READ(bySwapping); }
void f3(float *host, float *other, int n) { FILL_AND_READ(byChoice); }
void f4(float *host, float *other, int n) { FILL_AND_READ(byTable); }
void f5(float *host, float *other, int n) { FILL_AND_READ(throughSharedMemory); }
void f6(float *host, float *other, int n) { FILL_AND_READ(throughPtx); }
void f7(float *host, float *other, int n) { FILL_AND_READ(afterJumpingBack); }
