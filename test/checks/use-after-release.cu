// RUN: %check %s cuda-use-after-release

#include "Inputs/host.h"

#include <cublas_v2.h>
#include <memory>
#include <utility>

__global__ void clear(int *out) { out[threadIdx.x] = 0; }

void launched() {
  int *data;
  OK(cudaMalloc(&data, 128));
  int *alias = data + 1;
  OK(cudaFree(data));
  clear<<<1, 8>>>(alias);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: device memory 'data' is used after it was freed [cuda-use-after-release]
  // CHECK-NEXT: note: freed here
}

static void drop(cudaStream_t queue) { OK(cudaStreamDestroy(queue)); }
void twice(cudaStream_t queue) {
  drop(queue);
  drop(queue);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'queue' is released twice
  // CHECK-NEXT: note: released again here
  // CHECK-NEXT: note: released here
  // CHECK-NEXT: note: which is reached from here
}

static int first(const int *p) { return p[0]; }
int read() {
  int *pinned;
  OK(cudaMallocHost(&pinned, 8));
  OK(cudaFreeHost(pinned));
  return first(pinned);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: pinned memory 'pinned' is used after it was freed
  // CHECK-NEXT: note: used here
}

// With cuda-mismatched-scope off, this check reports what that one would.
void inLoop(cudaEvent_t event) {
  for (int i = 0; i < 3; ++i) {
    OK(cudaEventRecord(event));
    // CHECK: :[[@LINE-1]]:{{.*}} warning: 'event' is used after it was released
    // CHECK-NEXT: note: released here, in an earlier round of the loop
    OK(cudaEventDestroy(event));
  }
}

struct Shallow {
  Shallow() { OK(cudaMalloc(&items, 8)); }
  ~Shallow() {
    OK(cudaFree(items));
    // CHECK: :[[@LINE-1]]:{{.*}} warning: device memory 'original.items' is freed twice
    // CHECK-NEXT: note: freed here
    // CHECK-NEXT: note: which is reached from here
    // CHECK-NEXT: note: its owner is copied here, and both copies release it
  }
  int *items;
};
static void byValue(Shallow) {}
void copied() {
  Shallow original;
  byValue(original);
}

void ownerEnded() {
  int *raw;
  OK(cudaMalloc(&raw, 8));
  { std::unique_ptr<int, decltype(&cudaFree)> owner(raw, cudaFree); }
  OK(cudaMemset(raw, 0, 8));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: device memory 'raw' is used after it was freed
}

void handlesStream(cublasHandle_t blas, cudaStream_t queue, const float *factor, float *x) {
  (void)cublasSetStream(blas, queue);
  OK(cudaStreamDestroy(queue));
  (void)cublasSscal(blas, 4, factor, x, 1);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'queue' is used after it was released
}

// Correct from here on.

struct Moving {
  Moving() { OK(cudaMalloc(&items, 8)); }
  Moving(Moving &&other) : items(std::exchange(other.items, nullptr)) {}
  ~Moving() { OK(cudaFree(items)); }
  int *items;
};
static Shallow build() {
  Shallow made;
  return made;
}
void moved() {
  Moving from;
  Moving to(std::move(from));
  Shallow built = build();
}

void again(int *p, bool owned) {
  if (owned)
    OK(cudaFree(p));
  printf("%p\n", p);
  if (!owned)
    OK(cudaMemset(p, 0, 4));
  OK(cudaMalloc(&p, 8));
  OK(cudaFree(p));
}

void stillShared() {
  int *raw;
  OK(cudaMalloc(&raw, 8));
  std::shared_ptr<int> first(raw, cudaFree), second = first;
  first.reset();
  OK(cudaMemset(raw, 0, 8));
}

bool isStillMapped(void *device) {
  cudaFree(device);
  cudaPointerAttributes about;
  cudaPointerGetAttributes(&about, device);
  return about.type != cudaMemoryTypeUnregistered;
}

// In a template as written, an argument has no call of its copy constructor.
struct Matrix {
  float *cells = new float[9];
  Matrix() = default;
  Matrix(const Matrix &) {}
  ~Matrix() { delete[] cells; }
};
template <typename T> void transform(T *points, Matrix by) { cudaFree(points); }
template <typename T> void rotate(T *points) {
  Matrix turn;
  transform(points, turn);
}
