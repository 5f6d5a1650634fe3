// RUN: %check %s cuda-last-error-without-sync
// RUN: %check %s cuda-last-error-without-sync --prefix CHECK,STRICT --option Strict=true

#include "Inputs/host.h"

__global__ void step(int *out) { *out = 1; }

bool verdictTooEarly(int *out) {
  step<<<1, 1>>>(out);
  return cudaGetLastError() == cudaSuccess;
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'cudaGetLastError' is called while kernel 'step' may still be running, and no checked call waits for it, so a fault in the kernel is lost [cuda-last-error-without-sync]
  // CHECK-NEXT: note: the kernel is launched here
}

static void verify() { OK(cudaPeekAtLastError()); }
void throughHelper(int *out) {
  step<<<1, 1>>>(out);
  verify();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'cudaPeekAtLastError' is called while
  // CHECK-NEXT: note: the last error is read here
  // CHECK-NEXT: note: the kernel is launched here
  // CHECK-NEXT: note: a checked cudaDeviceSynchronize() after this would report it
}

void waitIsDropped(int *out) {
  step<<<1, 1>>>(out);
  OK(cudaGetLastError());
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'cudaGetLastError' is called while
  // CHECK-NEXT: note: the kernel is launched here
  // CHECK-NEXT: note: this waits, but its status is not checked
  (void)cudaDeviceSynchronize();
}

void nothingWaits(int *out, int *copy) {
  step<<<1, 1>>>(out);
  OK(cudaGetLastError());
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'cudaGetLastError' is called while
  OK(cudaMemcpy(copy, out, 4, cudaMemcpyDeviceToDevice));
  OK(cudaMemset(out, 0, 4));
}

void ownStream(int *out) {
  cudaStream_t stream;
  OK(cudaStreamCreate(&stream));
  step<<<1, 1, 0, stream>>>(out);
  OK(cudaGetLastError());
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'cudaGetLastError' is called while
  OK(cudaStreamDestroy(stream));
}

template <typename T> void neverInstantiated(T *out) {
  step<<<1, 1>>>(out);
  OK(cudaGetLastError());
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'cudaGetLastError' is called while
}

// Correct from here on.

void thenWaits(int *out) {
  step<<<1, 1>>>(out);
  OK(cudaGetLastError());
  // STRICT: :[[@LINE-1]]:{{.*}} warning: 'cudaGetLastError' is called while kernel 'step' may still be running, so it cannot report a fault in the kernel
  OK(cudaDeviceSynchronize());
}

static void start(int *out) {
  step<<<1, 1>>>(out);
  OK(cudaGetLastError());
  // STRICT: :[[@LINE-1]]:{{.*}} warning: 'cudaGetLastError' is called while
}
int callerCopies(int *out) {
  int result;
  start(out);
  OK(cudaMemcpy(&result, out, 4, cudaMemcpyDeviceToHost));
  return result;
}
void callerFrees(int *out) {
  start(out);
  OK(cudaFree(out));
}

cudaError_t launcher(int *out, cudaStream_t stream) {
  step<<<1, 1, 0, stream>>>(out);
  return cudaGetLastError();
  // STRICT: :[[@LINE-1]]:{{.*}} warning: 'cudaGetLastError' is called while
}

void waitsFirst(int *out) {
  step<<<1, 1>>>(out);
  (void)cudaDeviceSynchronize();
  OK(cudaGetLastError());
}

void noLaunch() { OK(cudaGetLastError()); }
