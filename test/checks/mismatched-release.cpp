// RUN: %check %s cuda-mismatched-release

#include "Inputs/host.h"

#include <memory>

void wrong() {
  char *pinned, *device, *array = new char[8], local[8];
  OK(cudaMallocHost(&pinned, 8));
  OK(cudaMalloc(&device, 8));
  OK(cudaFree(pinned));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: pinned memory 'pinned' is given to
  // 'cudaFree', but only 'cudaFreeHost' can release it
  // [cuda-mismatched-release] CHECK-NEXT: note: allocated here with
  // 'cudaMallocHost'
  OK(cudaFree(device + 4));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'cudaFree' is given a pointer into the
  // middle of device memory 'device', which it cannot release
  delete array;
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'array' is given to 'delete', but only
  // 'delete[]' can release it CHECK-NEXT: note: allocated here with 'new[]'
  OK(cudaFree(&local));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'local' is given to 'cudaFree', but no
  // allocator made it
}

static void drop(void *p) { free(p); }
void throughHelper() {
  void *managed;
  OK(cudaMallocManaged(&managed, 8));
  drop(malloc(8));
  drop(managed);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: managed memory 'managed' is given to
  // 'free', but only 'cudaFree' can release it CHECK-NEXT: note: released here
}

void defaultDeleter() {
  float *device;
  OK(cudaMalloc(&device, 8));
  std::unique_ptr<float> owner(device);
}
// CHECK: :[[@LINE-1]]:{{.*}} warning: device memory 'device' is given to its
// deleter, but only 'cudaFree' can release it

// Correct from here on.

void right(bool pin, cudaStream_t queue) {
  char *p;
  if (pin)
    OK(cudaMallocHost(&p, 8));
  else
    p = (char *)malloc(8);
  if (pin)
    OK(cudaFreeHost(p));
  else
    free(p);
  OK(cudaMallocAsync(&p, 8, queue));
  OK(cudaFree(p));
  OK(cudaMalloc(&p, 8));
  p += 4;
  OK(cudaFreeAsync(p - 4, queue));
  OK(cudaFree(nullptr));
}

struct Managed {
  void *operator new(size_t bytes) {
    void *p;
    OK(cudaMallocManaged(&p, bytes));
    return p;
  }
  void operator delete(void *p) { OK(cudaFree(p)); }
};
void ownOperators() { delete new Managed; }

struct Outer {
  long tag;
  struct Link {
    int next;
  } link;
};
void releasesByItsMember() {
  Outer::Link *link = &(new Outer)->link;
  delete reinterpret_cast<Outer *>(reinterpret_cast<char *>(link) -
                                   __builtin_offsetof(Outer, link));
}
