// RUN: %check %s cuda-mismatched-scope,cuda-handle-leak,cuda-memory-leak,cuda-use-after-release

#include "Inputs/host.h"

#include <vector>

void destroyedInLoop(int rounds) {
  cudaEvent_t tick;
  OK(cudaEventCreate(&tick));
  for (int i = 0; i < rounds; ++i) {
    OK(cudaEventRecord(tick));
    OK(cudaEventDestroy(tick));
    // CHECK: :[[@LINE-1]]:{{.*}} warning: event 'tick' is destroyed inside a loop but comes from outside it, so the next round uses it dead [cuda-mismatched-scope]
    // CHECK-NEXT: note: a later round uses it here
    // CHECK-NEXT: note: created here
    // CHECK-NEXT: note: the loop is here
  }
}

static void drop(void *p) { OK(cudaFree(p)); }
bool more();
void passedIn(void *buffer) {
  while (more())
    drop(buffer);
    // CHECK: :[[@LINE-1]]:{{.*}} warning: 'buffer' is released inside a loop but comes from outside it, so the next round releases it again
    // CHECK-NEXT: note: released here
}

void createdInLoop(int rounds) {
  cudaStream_t queue = nullptr;
  for (int i = 0; i < rounds; ++i)
    OK(cudaStreamCreate(&queue));
    // CHECK: :[[@LINE-1]]:{{.*}} warning: stream 'queue' is created in every round of a loop but destroyed once after it, so all but the last leak
    // CHECK-NEXT: note: the loop is here
    // CHECK-NEXT: note: only the last one is destroyed here
  OK(cudaStreamDestroy(queue));
}

void createdOnOnePath(bool overlap) {
  cudaStream_t queue;
  if (overlap)
    OK(cudaStreamCreate(&queue));
  OK(cudaStreamDestroy(queue));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: stream 'queue' is destroyed on a path that never created it, where it is uninitialized
  // CHECK-NEXT: note: only some paths create it here
}

struct Timer {
  explicit Timer(bool on) {
    if (on)
      OK(cudaEventCreate(&start));
  }
  ~Timer() {
    OK(cudaEventDestroy(start));
    // CHECK: :[[@LINE-1]]:{{.*}} warning: event 'start' is destroyed on a path that never created it
  }
  cudaEvent_t start;
};

struct Batch {
  cudaStream_t queue;
  void run(const std::vector<int> &jobs) {
    for (int job : jobs)
      OK(cudaStreamDestroy(queue));
      // CHECK: :[[@LINE-1]]:{{.*}} warning: 'queue' is released inside a loop
  }
};

// Correct from here on.

void thenLeaves(cudaEvent_t event, int n) {
  for (int i = 0; i < n; ++i)
    if (more()) {
      OK(cudaEventDestroy(event));
      break;
    }
}

void recreated(int n) {
  cudaEvent_t event;
  OK(cudaEventCreate(&event));
  for (int i = 0; i < n; ++i) {
    OK(cudaEventDestroy(event));
    OK(cudaEventCreate(&event));
  }
  OK(cudaEventDestroy(event));
}

void nulled(void *p, int n) {
  for (int i = 0; i < n; ++i) {
    OK(cudaFree(p));
    p = nullptr;
  }
}

void eachItsOwn(cudaEvent_t *events, std::vector<cudaStream_t> &streams, int n) {
  for (int i = 0; i < n; ++i)
    OK(cudaEventDestroy(events[i]));
  for (cudaStream_t stream : streams)
    OK(cudaStreamDestroy(stream));
}

void firstAndLastRound(int n) {
  cudaEvent_t event;
  for (int i = 0; i < n; ++i) {
    if (i == 0)
      OK(cudaEventCreate(&event));
    OK(cudaEventRecord(event));
    if (i == n - 1)
      OK(cudaEventDestroy(event));
  }
}

void sameCondition(bool a, bool b, int mode) {
  cudaStream_t queue;
  bool wanted = false;
  if (mode == 1 || mode == 3)
    wanted = true;
  if (a && b && wanted)
    OK(cudaStreamCreate(&queue));
  puts(a ? "a" : "not a");
  if ((mode == 1 || mode == 3) && b && a)
    OK(cudaStreamDestroy(queue));
}

struct Node {
  Node *next;
};
void list(Node *head) {
  while (head) {
    Node *next = head->next;
    free(head);
    head = next;
  }
}

void growsOnDemand(const size_t *needs, int n, float threshold) {
  void *buffer = nullptr;
  size_t capacity = 0;
  for (int i = 0; i < n; ++i)
    if (needs[i] > capacity) {
      if (capacity)
        OK(cudaFree(buffer));
      OK(cudaMalloc(&buffer, needs[i]));
      capacity = needs[i];
    }
  if (capacity)
    OK(cudaFree(buffer));
  cudaEvent_t event;
  if (threshold > 0.5f)
    OK(cudaEventCreate(&event));
  if (threshold > 0.5f)
    OK(cudaEventDestroy(event));
}

// The two loops go over the same elements.
void streamsOfDevices(const int *devices, unsigned count) {
  const int total = devices[0] * count;
  cudaStream_t *streams = (cudaStream_t *)malloc(total * sizeof(cudaStream_t));
  for (int device = 0; device < devices[0]; ++device)
    for (unsigned k = 0; k < count; ++k)
      OK(cudaStreamCreate(&streams[device * count + k]));
  for (int k = 0; k < total; ++k)
    OK(cudaStreamDestroy(streams[k]));
  free(streams);
}
