// RUN: %check %s cuda-wrong-device
// RUN: %check %s cuda-wrong-device --prefix CHECK,MAIN -- -DPROGRAM
// RUN: %check %s cuda-wrong-device -- -DPROGRAM -DPEERS

#include "Inputs/host.h"

__global__ void step(int *cell) { *cell = 1; }

void streamOfOtherDevice(int *cell) {
  cudaStream_t stream;
  OK(cudaSetDevice(0));
  OK(cudaStreamCreate(&stream));
  OK(cudaSetDevice(1));
  step<<<1, 1, 0, stream>>>(cell);
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} warning: stream 'stream' belongs to another device than the one on which 'step' uses it [cuda-wrong-device]
}

void eventOfOtherDevice(int first) {
  cudaEvent_t done;
  OK(cudaSetDevice(first));
  OK(cudaEventCreate(&done));
  OK(cudaSetDevice(first + 1));
  OK(cudaEventRecord(done));
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} warning: event 'done' belongs to another device
}

int asksDeviceZero(int device) {
  int count;
  OK(cudaSetDevice(device));
  OK(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, 0));
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} warning: 'cudaDeviceGetAttribute' is given device 0, but the work runs on whichever device is current
  return count;
}

void returnsEarly(int *cell, int device) {
  int before;
  OK(cudaGetDevice(&before));
  OK(cudaSetDevice(device));
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} warning: 'returnsEarly' changes its caller's device here, and some path returns without changing it back
  if (!cell)
    return;
  step<<<1, 1>>>(cell);
  OK(cudaSetDevice(before));
}

void leavesTheLast(void **pools, int devices, void *block) {
  for (int device = 0; device < devices; ++device) {
    OK(cudaSetDevice(device));
    // CHECK-DAG: :[[@LINE-1]]:{{.*}} warning: 'leavesTheLast' returns with whichever device this loop chose last
    OK(cudaFree(pools[device]));
  }
  OK(cudaFree(block));
}

#ifdef PROGRAM
int main() {
  int *cell;
  OK(cudaSetDevice(0));
  OK(cudaMalloc(&cell, sizeof(int)));
  OK(cudaSetDevice(1));
#ifdef PEERS
  OK(cudaDeviceEnablePeerAccess(0, 0));
#endif
  step<<<1, 1>>>(cell);
  // MAIN-DAG: :[[@LINE-1]]:{{.*}} warning: device memory 'cell' belongs to another device
}
#endif

// Correct from here on.

void chooses(int device) { OK(cudaSetDevice(device)); }

void choosesIfItDiffers(int device) {
  int now;
  OK(cudaGetDevice(&now));
  if (now != device)
    OK(cudaSetDevice(device));
}

void restoresIfItDiffers(int *cell, int device) {
  int before;
  OK(cudaGetDevice(&before));
  if (before != device)
    OK(cudaSetDevice(device));
  step<<<1, 1>>>(cell);
  if (before != device)
    OK(cudaSetDevice(before));
}

struct Guard {
  int before;
  explicit Guard(int device) {
    OK(cudaGetDevice(&before));
    OK(cudaSetDevice(device));
  }
  ~Guard() { OK(cudaSetDevice(before)); }
};
void guarded(int *cell, int device) {
  const Guard guard(device);
  if (cell)
    step<<<1, 1>>>(cell);
}

void eachOnItsOwn(int **cells) {
  cudaStream_t streams[2];
  for (int device = 0; device < 2; ++device) {
    OK(cudaSetDevice(device));
    OK(cudaStreamCreate(&streams[device]));
  }
  for (int device = 0; device < 2; ++device) {
    OK(cudaSetDevice(device));
    step<<<1, 1, 0, streams[device]>>>(cells[device]);
  }
  // A wait may cross devices.
  OK(cudaStreamSynchronize(streams[0]));
}

void surveys(cudaDeviceProp *all, int devices) {
  for (int device = 0; device < devices; ++device)
    OK(cudaGetDeviceProperties(&all[device], device));
}

void worksOnDeviceZero(cudaDeviceProp *first) {
  OK(cudaGetDeviceProperties(first, 0));
  OK(cudaSetDevice(0));
}
