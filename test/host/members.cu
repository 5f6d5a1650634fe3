// RUN: %check %s 'cuda-memory-*,cuda-missing-sync,cuda-buffer-size,cuda-use-after-release'

// A method begins with what every writer of a member agrees on.

#include <cuda_runtime.h>
#include <stdlib.h>

#define MUST(call) do { if ((call) != cudaSuccess) abort(); } while (0)

class Table {
  float *cells, *landing;
  size_t count;
  cudaStream_t stream;

public:
  explicit Table(size_t n) : count(n) {
    MUST(cudaMalloc(&cells, n * sizeof(float)));
    MUST(cudaMallocHost(&landing, sizeof(float)));
    MUST(cudaStreamCreate(&stream));
  }
  ~Table() {
    MUST(cudaFree(cells));
    MUST(cudaFreeHost(landing));
    MUST(cudaStreamDestroy(stream));
  }
  float at(int i) const { return cells[i]; }
  // CHECK: :[[@LINE-1]]:{{.*}} warning: device memory 'cells' is dereferenced on the host
  void wipe() { MUST(cudaMemset(cells, 0, count * sizeof(float))); }
  void wipe_more() { MUST(cudaMemset(cells, 0, count * sizeof(float) + 4)); }
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'cudaMemset' reaches past the end of device memory 'cells'
  float first() {
    MUST(cudaMemcpyAsync(landing, cells, sizeof(float), cudaMemcpyDeviceToHost, stream));
    return *landing;
    // CHECK: :[[@LINE-1]]:{{.*}} warning: the host reads pinned memory 'landing' while
  }
};

// Writers that disagree leave no fact.
class Either {
  float *cells = nullptr;

public:
  void on_device() { MUST(cudaMalloc(&cells, 4)); }
  void on_host() { cells = (float *)malloc(4); }
  float at() const { return *cells; }
  float *take() { return cells; }
  void release(bool device) { device ? (void)cudaFree(cells) : free(cells); }
};

struct View {
  float *cells;
  void own() { MUST(cudaMalloc(&cells, 4)); }
  void borrow(float *other) { cells = other; }
  float at() const { return *cells; }
};

// The count changes without the buffer, so it is not the buffer's size.
struct Growing {
  float *cells;
  size_t count;
  void reserve(size_t n) { count = n; MUST(cudaMalloc(&cells, n * sizeof(float))); }
  void shrink() { --count; }
  void wipe() { MUST(cudaMemset(cells, 0, (count + 1) * sizeof(float))); }
};

class Moved {
  void *block = nullptr;

public:
  Moved() { MUST(cudaMalloc(&block, 4)); }
  // CHECK: :[[@LINE-1]]:{{.*}} warning: device memory 'block' is overwritten before it is freed
  ~Moved() { MUST(cudaFree(block)); }
  Moved &operator=(Moved &&other) {
    block = other.block;
    other.block = nullptr;
    return *this;
  }
};

class Swapped {
  void *block = nullptr;

public:
  Swapped() { MUST(cudaMalloc(&block, 4)); }
  ~Swapped() { MUST(cudaFree(block)); }
  Swapped &operator=(Swapped &&other) {
    void *old = block;
    block = other.block;
    other.block = old;
    return *this;
  }
};

class Again {
  void *block;

public:
  Again() { MUST(cudaMalloc(&block, 4)); }
  // CHECK: :[[@LINE-1]]:{{.*}} warning: device memory 'block' is overwritten before it is freed
  ~Again() { MUST(cudaFree(block)); }
  void resize(size_t bytes) { MUST(cudaMalloc(&block, bytes)); }
};

class Late {
  void *block = nullptr;

public:
  Late() {}
  ~Late() { MUST(cudaFree(block)); }
  void start(size_t bytes) { MUST(cudaMalloc(&block, bytes)); }
};

struct Mesh {
  void *points, *faces;
};
void open_mesh(Mesh *mesh) {
  MUST(cudaMalloc(&mesh->points, 4));
  MUST(cudaMalloc(&mesh->faces, 4));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: device memory 'faces' is never freed
}
void close_mesh(Mesh *mesh) { MUST(cudaFree(mesh->points)); }

static float *table;
void set_up() { MUST(cudaMalloc(&table, 4)); }
void download(float *host) {
  MUST(cudaMemcpy(host, table, 4, cudaMemcpyHostToDevice));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: device memory 'table' is on the device, which the kind
}

// A call that is not followed has not overwritten the members of what it is given.
struct Job {
  void *name;
};
int look_at(void *name);
int configure(Job *job);
int make_job(Job **out) {
  Job *job = (Job *)malloc(sizeof(Job));
  job->name = malloc(4);
  look_at(job->name);
  if (out && configure(job) == 0) {
    *out = job;
    return 0;
  }
  free(job->name);
  free(job);
  return 1;
}

// A method for both sides is wrong only where host code calls it.
class Tally {
public:
  Tally() { MUST(cudaMalloc(&count, 4)); }
  ~Tally() { MUST(cudaFree(count)); }
  __host__ __device__ int used() const { return *count; }
  __host__ __device__ int left() const { return 8 - *count; }

private:
  int *count;
};
int asksOnHost() { return Tally().left(); }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} is dereferenced on the host
