// RUN: %check %s cuda-unchecked-status --prefix CHECK,RELEASES
// RUN: %check %s cuda-unchecked-status --option cuda-unchecked-status.IgnoreReleases=true

#include "Inputs/host.h"

#include <cublas_v2.h>
#include <cuda.h>
#include <memory>

__global__ void fill(float *out) { out[threadIdx.x] = 1; }

void dropped(cublasHandle_t blas, float *x, bool twice) {
  cudaSetDevice(0);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the status of 'cudaSetDevice' is dropped, so a failure goes unnoticed [cuda-unchecked-status]
  cuInit(0);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the status of 'cuInit' is dropped
  cublasSetStream(blas, nullptr);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the status of 'cublasSetStream' is dropped
  twice ? cudaDeviceSynchronize() : cudaSuccess;
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the status of 'cudaDeviceSynchronize' is dropped
  for (int i = 0; i < 2; ++i)
    cudaMemset(x, 0, 4);
    // CHECK: :[[@LINE-1]]:{{.*}} warning: the status of 'cudaMemset' is dropped
  cudaFree(x);
  // RELEASES: :[[@LINE-1]]:{{.*}} warning: the status of 'cudaFree' is dropped
}

void stored(float **a, float **b) {
  cudaError_t rc = cudaMalloc(a, 4);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the status of 'cudaMalloc' is overwritten before it is read
  // CHECK-NEXT: note: overwritten here
  rc = cudaMalloc(b, 4);
  OK(rc);
  rc = cudaMemset(*a, 0, 4);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the status of 'cudaMemset' is never read
}

void lastRoundOnly(float **all, int n) {
  cudaError_t rc = cudaSuccess;
  for (int i = 0; i < n; ++i)
    rc = cudaMemset(all[i], 0, 4);
    // CHECK: :[[@LINE-1]]:{{.*}} warning: the status of 'cudaMemset' is overwritten
  OK(rc);
}

void foldedButNeverTested(float *a) {
  int failed = 0;
  failed |= cudaMemset(a, 0, 4);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the status of 'cudaMemset' is never read
}

static cudaError_t prepare(float *x) { return cudaMemset(x, 0, 4); }
cudaError_t elsewhere();

void usersFunctions(float *x) {
  prepare(x);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the status of 'prepare' is dropped
  elsewhere();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the status of 'elsewhere' is dropped
}

static inline cudaError_t verify(cudaError_t status) {
// CHECK: :[[@LINE-1]]:{{.*}} warning: 'verify' ignores the status that it is given in this build, so failures go unnoticed
// CHECK-NEXT: note: it is first given that of 'cudaSetDevice' here
#ifdef PARANOID
  OK(status);
#endif
  return status;
}
#ifdef PARANOID
#define MAYBE_CHECK(call) OK(call)
#else
#define MAYBE_CHECK(call) call
// CHECK: :[[@LINE-1]]:{{.*}} warning: macro 'MAYBE_CHECK' drops the status of its argument in this build
// CHECK-NEXT: note: it is first given 'cudaSetDevice' here
#endif
#define QUIETLY(call) (call)
// CHECK: :[[@LINE-1]]:{{.*}} warning: macro 'QUIETLY' drops the status of its argument, so
void quiet() { QUIETLY(cudaSetDevice(3)); }

void emptyCheckers() {
  verify(cudaSetDevice(0));
  verify(cudaSetDevice(1));
  MAYBE_CHECK(cudaSetDevice(2));
  MAYBE_CHECK(cudaSetDevice(3));
}

void readBackTooLate(const float *host) {
  float *x;
  cudaMalloc(&x, 4);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the status of 'cudaMalloc' is dropped
  // CHECK-NEXT: note: this relies on the call before the last error is read
  OK(cudaMemcpy(x, host, 4, cudaMemcpyHostToDevice));
  OK(cudaGetLastError());
  OK(cudaFree(x));
}

void launchErrorDropped(float *x) {
  fill<<<1, 32>>>(x);
  cudaGetLastError();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the status of 'cudaGetLastError' is dropped
  // CHECK-NEXT: note: it holds the error of this launch
}

template <typename T> void neverInstantiated(T **p) {
  cudaMalloc(p, sizeof(T));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the status of 'cudaMalloc' is dropped
}

template <typename T> void instantiatedTwice(T *p) {
  [p] { cudaMemset(p, 0, sizeof(T)); }();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the status of 'cudaMemset' is dropped
}
template void instantiatedTwice(int *);
template void instantiatedTwice(float *);

// Correct from here on.

void onPurpose() {
  (void)cudaSetDevice(0);
  cudaSetDevice(0); // NOLINT(cuda-unchecked-status)
  const cudaError_t unimportant = cudaSetDevice(0);
  (void)unimportant;
}

struct Owner {
  float *data;
  ~Owner() { cudaFree(data); }
};
struct Deleter {
  void operator()(float *p) const { cudaFree(p); }
};
static void release(float *p) { cudaFree(p); }
void owned(float *p) { std::unique_ptr<float, void (*)(float *)> owner(p, release); }
void ownedHere() {
  float *p;
  OK(cudaMalloc(&p, 4));
  std::unique_ptr<float, void (*)(float *)> owner(p, release);
}

cudaError_t cleanUp(float **out) {
  float *a = nullptr;
  cudaError_t rc = cudaMalloc(&a, 4);
  if (rc != cudaSuccess)
    goto fail;
  if ((rc = cudaMemset(a, 0, 4)) != cudaSuccess) {
    cudaFree(a);
    return rc;
  }
  *out = a;
  return rc;
fail:
  cudaFree(a);
  return rc;
}

static void stopOnError() { OK(cudaGetLastError()); }
void readBack(float **a, float **b) {
  cudaMalloc(a, 4);
  cudaMalloc(b, 4);
  stopOnError();
  if (cudaSetDevice(7) != cudaSuccess)
    cudaGetLastError();
}

bool folded(float *a, float *b, bool both) {
  int failed = cudaMemset(a, 0, 4);
  failed |= cudaMemset(b, 0, 4);
  cudaError_t rc = cudaSuccess;
  if (both)
    rc = cudaSetDevice(1);
  if (both)
    OK(rc);
  rc = cudaSetDevice(0);
  return !failed && rc == cudaSuccess;
}

static cudaError_t insist(cudaError_t status) {
  OK(status);
  return status;
}
static cudaError_t cannotFail() {
  OK(cudaSetDevice(0));
  return cudaSuccess;
}
void checkedInside() {
  insist(cudaSetDevice(0));
  cannotFail();
}

void buildTerrain(int octaves), gpuErrchk(int line);
void callsWhatOnlySoundsLikeACheck(float *heights) {
  cudaMemset(heights, 0, 4);
  gpuErrchk(__LINE__);
  cudaMemset(heights, 0, 8);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the status of 'cudaMemset' is dropped
  buildTerrain(3);
}
