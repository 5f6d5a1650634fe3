// RUN: %check %s 'cuda-*-leak,cuda-memory-space,cuda-mismatched-scope,cuda-use-after-release,cuda-wrong-device'

// What classes, containers and borrowers do with the resources that they hold.

#include "../checks/Inputs/host.h"
#include <memory>
#include <optional>
#include <utility>
#include <vector>

struct Page {
  Page() { OK(cudaMalloc(&data, 4)); }
  ~Page() { OK(cudaFree(data)); }
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} warning: device memory 'data' is freed twice
  void *data;
};
void addPage(std::vector<Page> &book) { book.push_back(Page()); }

struct Sheet {
  Sheet() { OK(cudaMalloc(&data, 4)); }
  ~Sheet() { OK(cudaFree(data)); }
  void *data;
};
void addDisownedSheet() {
  std::vector<Sheet> book;
  Sheet first;
  book.push_back(first);
  first.data = nullptr;
}

struct Leaf {
  Leaf() { OK(cudaMalloc(&data, 4)); }
  Leaf(Leaf &&other) : data(std::exchange(other.data, nullptr)) {}
  ~Leaf() { OK(cudaFree(data)); }
  void *data;
};
void addLeaf(std::vector<Leaf> &book) { book.push_back(Leaf()); }

class Scratch {
  void *items;
  void acquire() { OK(cudaMalloc(&items, 4)); }
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} warning: device memory 'items' is not freed when the object that holds it is destroyed
  void release() { OK(cudaFree(items)); }

public:
  Scratch() { acquire(); }
  ~Scratch() {}
  void renew() { release(), acquire(); }
};

class Closable {
  void *items;
  void release() { OK(cudaFree(items)); }

public:
  Closable() { OK(cudaMalloc(&items, 4)); }
  ~Closable() {}
  void close() { release(); }
};

// Nothing instantiates the assignment, and the member is not always of one kind.
template <class T> class Memory {
  T *start = nullptr;

public:
  void allocate(size_t bytes) {
    char *raw;
    OK(cudaMalloc(&raw, bytes));
    // CHECK-DAG: :[[@LINE-1]]:{{.*}} warning: device memory 'start' is overwritten before it is freed
    start = (T *)raw;
  }
  void adopt(T *other) { start = other; }
  Memory &operator=(Memory &&other) {
    start = other.start;
    other.start = nullptr;
    return *this;
  }
  ~Memory() { OK(cudaFree(start)); }
};
void useMemory() { Memory<int>().allocate(4); }

struct Bath {
  explicit Bath(int kind) : kind(kind) { OK(cudaMalloc(&one, 4)); }
  Bath(int kind, size_t bytes) : kind(kind) { OK(cudaMalloc(&other, bytes)); }
  ~Bath() {
    if (kind == 5)
      OK(cudaFree(one));
    else
      OK(cudaFree(other));
  }
  int kind;
  void *one, *other;
};
void makeBath(Bath *&out) { out = new Bath(3); }
// CHECK-DAG: :[[@LINE-1]]:{{.*}} warning: device memory 'other' is freed on a path that never created it
void makeAnyBath(Bath *&out, int kind) { out = new Bath(kind, 4); }

bool succeeded(cudaError_t status);
struct Decoder {
  struct Inner {
    explicit Inner(cudaStream_t given) : stream(given) {}
    cudaStream_t stream;
  };
  Decoder() {
    cudaStream_t made;
    if (!succeeded(cudaStreamCreate(&made)))
      // CHECK-DAG: :[[@LINE-1]]:{{.*}} warning: stream 'stream' is never destroyed
      return;
    inner = std::make_unique<Inner>(made);
  }
  ~Decoder() {}
  std::unique_ptr<Inner> inner;
};
void leavesOnFailure() {
  void *block;
  if (!succeeded(cudaMalloc(&block, 4)))
    return;
  OK(cudaMemset(block, 0, 4));
  OK(cudaFree(block));
}

bool runOn(std::optional<cudaStream_t> stream);
void lendsInOptional() {
  cudaStream_t stream;
  OK(cudaStreamCreate(&stream));
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} warning: stream 'stream' is not destroyed before a return
  if (!runOn(stream))
    return;
  OK(cudaStreamDestroy(stream));
}
void keepsInOptional(std::optional<cudaStream_t> &kept, int way) {
  cudaStream_t stream;
  OK(cudaStreamCreate(&stream));
  const std::optional<cudaStream_t> maybe = stream;
  if (way == 0)
    kept = maybe;
  else
    OK(cudaStreamDestroy(way == 1 ? *maybe : stream));
}

void draw(float &weight), logLine(const char *format, ...);
void lendsElements() {
  float *weights = new float[4];
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} warning: 'weights' is not freed
  draw(weights[0]);
  logLine("drew into %p", weights);
}

// Recursion keeps these calls from being followed.
float *last;
static void halve(float *values, int n) {
  for (float *at = values; at < values + n; ++at)
    *at /= 2;
  last = nullptr;
  if (n > 0) {
    float *copy = new float[n];
    // CHECK-DAG: :[[@LINE-1]]:{{.*}} warning: 'copy' is not freed
    logLine("%p", values);
    extern void spread(float *, int);
    spread(copy, n);
  }
}
void spread(float *values, int n) {
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j)
      values[i] += values[j];
  halve(nullptr, 0);
}
void remember(float *values, int n) {
  float *const second = values + 1;
  last = second;
  if (n > 0)
    remember(new float[n], n - 1);
}

struct Job {
  Job *next;
};
static void enqueue(Job *last) {
  while (last->next)
    last = last->next;
  last->next = (Job *)calloc(1, sizeof(Job));
}
void enqueuesMany(Job *first, int n) {
  for (int i = 0; i < n; ++i)
    enqueue(first);
}

static void takeOrThrow(void **out) {
  (void)cudaMalloc(out, 4);
  if (cudaDeviceSynchronize() != cudaSuccess)
    throw 1;
}
void *takes() {
  void *block;
  takeOrThrow(&block);
  return block;
}

__global__ void step();
class Worker {
  cudaStream_t lane;

public:
  Worker() {
    OK(cudaSetDevice(0));
    OK(cudaStreamCreate(&lane));
  }
  ~Worker() { OK(cudaStreamDestroy(lane)); }
  void there() {
    OK(cudaSetDevice(1));
    step<<<1, 1, 0, lane>>>();
    // CHECK-DAG: :[[@LINE-1]]:{{.*}} warning: {{.*}}'lane'{{.*}} [cuda-wrong-device]
  }
  void here() {
    OK(cudaSetDevice(0));
    step<<<1, 1, 0, lane>>>();
  }
};

// The side of a member is known in any object, and that of a vector's elements.
class Level {
  float *cells;

public:
  Level() { OK(cudaMalloc(&cells, 4)); }
  ~Level() { OK(cudaFree(cells)); }
  static void upload(Level *levels, int i, const float *host) {
    OK(cudaMemcpy(levels[i].cells, host, 4, cudaMemcpyHostToDevice));
    OK(cudaMemcpy(levels[i].cells, host, 4, cudaMemcpyDeviceToHost));
    // CHECK-DAG: :[[@LINE-1]]:{{.*}} warning: {{.*}}cells' is on the device, which the kind
  }
};
void uploadsVector(float *device, const std::vector<float> &host) {
  OK(cudaMemcpy(device, host.data(), 4, cudaMemcpyHostToDevice));
  OK(cudaMemcpy(device, host.data(), 4, cudaMemcpyDeviceToHost));
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} warning: {{.*}} is on the host, which the kind
}
