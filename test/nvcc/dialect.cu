// What nvcc accepts and Clang does not. The status is 1, not 2, so all of it
// parsed, and each planted fault shows that the code around it was analysed.
// RUN: sh -c 'cuda-tidy --checks=-*,cuda-unchecked-status %s --; echo status $?' \
// RUN:   | FileCheck %s --implicit-check-not='{{:[0-9]+: (warning|error):}}'

#include <cuda/barrier>
#include <cuda_fp16.h>
#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvToolsExt.h>
#include <nvToolsExtCudaRt.h>
#endif

#if !defined(__NVCC__) || !__CUDACC__
#error the file expects nvcc
#endif
static_assert(__CUDACC_VER_MAJOR__ >= 12, "needs CUDA 12");

extern "C"__global__ void assembly(int *p, int v) {
  asm volatile("st.u32 [%1], %0;" ::"r"(v) "l"(p));
  asm("mov.u32 %0, %laneid;" : "=r"(v));
}

struct Lane {
  __device__ int id();
  __host__ __device__ int either();
  template <int N> __device__ int plus();
};
int Lane::id() { return threadIdx.x; }
int Lane::either() { return 0; }
template <int N> int Lane::plus() { return threadIdx.x + N; }
__global__ void declaredFirst(int *p);
void declaredFirst(int *p) { *p = Lane().id() + Lane().plus<1>(); }

int fromHost();
__host__ __device__ void callsHost() {
  cudaSetDevice(fromHost());
  // CHECK: dialect.cu:[[@LINE-1]]:3: warning:
}

bool implicitHeaders(float x, size_t n) {
  assert(n > 0);
  printf("%f", rsqrtf(x));
  return isfinite(x) && max(n, 1) > min(2, 3.0) && time(0);
}

__managed__ int total;
__global__ void reset() { total = 0; }
int readTotal() { return total; }

#define UNIT "ms"
const char *label = "time in "UNIT;
dim3 shape(int n) { return dim3{n, 1, 1}; }

__global__ void builtins(float4 *to, const float4 *from, int *n) {
  register int i = threadIdx.x;
#define UNROLL #pragma unroll 2
  UNROLL
  for (; i < 64; i += 32)
    __stcs(to + i, __ldcs(from + i));
  __nv_atomic_fetch_add(n, 1, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
  __nanosleep(__match_any_sync(~0U, i));
}

template <class T> struct Zeroed {
  __device__ Zeroed() : value(0) {}
  T value;
};
template <class T> __global__ void sharedObjects() {
  __shared__ cuda::barrier<cuda::thread_scope_block> gate;
  __shared__ Zeroed<T> cells[4];
  __shared__ __half halves[4];
  if (threadIdx.x == 0)
    init(&gate, blockDim.x + cells[0].value);
}

texture<float4, 2, cudaReadModeElementType> image;
__global__ void sample(float *out) { *out = tex2D(image, 0.5f, 0.5f).x; }
int stillAName(int texture) { return texture < 2; }

struct Printable {};
template <class T> T &operator<<(T &out, Printable) { return out; }
template int &operator<< <int>(int &, Printable);

struct alignas(128) Descriptor { char bytes[128]; };
struct Arguments { alignas(64) Descriptor input; };
__global__ void restricted(const float4 __restrict__ *in, float *out) { *out = in->x; }
struct Sensor { static constexpr int scale = 1024; };
__device__ float throughReference(const Sensor *all) {
  const Sensor &first = all[0];
  constexpr float step = 1.f / first.scale;
  return step;
}

void removed(cudaDeviceProp properties) {
  sharedObjects<int> << <1, properties.clockRate >> > (); cudaSetDevice(0);
  // CHECK: dialect.cu:[[@LINE-1]]:59: warning:
  cudaThreadSynchronize();
  // CHECK: dialect.cu:[[@LINE-1]]:3: warning:
}
// CHECK: status 1
