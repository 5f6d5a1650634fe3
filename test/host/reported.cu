// RUN: %check %s 'cuda-*'

// Faults of kinds that public bug reports describe, each written anew.

#include "../checks/Inputs/host.h"
#include <cublasLt.h>
#include <cuda.h>
#include <string.h>

__global__ void idle() {}

void connect(int peer) {
  const cudaError_t rc = cudaDeviceEnablePeerAccess(peer, 0);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [cuda-stale-error]
  if (rc == cudaErrorPeerAccessAlreadyEnabled)
    return;
  OK(rc);
}

void disconnectAll(int devices) {
  for (int peer = 1; peer < devices; ++peer) {
    const cudaError_t rc = cudaDeviceDisablePeerAccess(peer);
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [cuda-stale-error]
    if (rc != cudaErrorPeerAccessNotEnabled)
      OK(rc);
  }
}

struct Trimmer {
  float time() {
    cudaEvent_t start;
    OK(cudaEventCreate(&start));
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [cuda-handle-leak]
    OK(cudaEventRecord(start));
    return 0;
  }
};

class Marker {
public:
  explicit Marker(cudaStream_t stream) {
    OK(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [cuda-handle-leak]
    OK(cudaEventRecord(event, stream));
  }
  void wait() const { OK(cudaEventSynchronize(event)); }

private:
  cudaEvent_t event;
};

bool multiply() {
  cublasLtHandle_t light;
  if (cublasLtCreate(&light))
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [cuda-handle-leak]
    return false;
  return true;
}

struct Prefetcher {
  static bool onDevice();
  bool mustStop();
  void load();
  void run() {
    cudaStream_t stream;
    if (onDevice())
      OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
      // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [cuda-handle-leak]
    while (!mustStop()) {
      load();
      if (onDevice())
        OK(cudaStreamSynchronize(stream));
    }
  }
};

template <typename T> class Burner {
public:
  void prepare() {
    if (cuMemAllocHost((void **)&faults, sizeof(int)))
      abort();
  }
  ~Burner() {
    free(faults);
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [cuda-mismatched-release]
  }

private:
  int *faults;
};
template class Burner<float>;

template <typename T> T *allocate(size_t size, bool pinned) {
  T *block = nullptr;
  if (pinned)
    OK(cudaMallocHost(&block, size));
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [cuda-buffer-size]
  else
    block = new T[size];
  return block;
}
template double *allocate(size_t, bool);

CUresult releaseScores(size_t bytes) {
  float *scores;
  if (const CUresult rc = cuMemAllocHost((void **)&scores, bytes))
    return rc;
  return cuMemFreeHost(&scores);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [cuda-mismatched-release]
}

struct Shape {
  dim3 grid, block;
};
template <typename Kernel> static void start(Kernel kernel, const Shape &shape) {
  kernel<<<shape.grid, shape.block>>>();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [cuda-invalid-launch]
  // CHECK: :[[@LINE-2]]:{{.*}} warning: {{.*}} [cuda-unchecked-launch]
}
void wrapped() {
  start(idle, {2, 1500});
  OK(cudaDeviceSynchronize());
}
