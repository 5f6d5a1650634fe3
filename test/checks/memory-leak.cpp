// RUN: %check %s cuda-memory-leak --option 'CudaAllocators=pool::take;reserve;fill' --option CudaReleasers=pool::give --option CudaCheckers=insist

#include "Inputs/host.h"

#include <map>
#include <memory>
#include <stdexcept>
#include <string.h>
#include <vector>

void neverFreed(const float *host) {
  float *data;
  OK(cudaMalloc(&data, 64));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: device memory 'data' is not freed before it goes out of scope, so it leaks [cuda-memory-leak]
  // CHECK-NEXT: note: it is lost here
  OK(cudaMemcpy(data, host, 64, cudaMemcpyHostToDevice));
}

int earlyReturn(float *device) {
  float *staging = (float *)malloc(64);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'staging' is not freed before a return, so it leaks
  // CHECK-NEXT: note: it is lost at this return
  if (!staging)
    return 1;
  if (cudaMemcpy(staging, device, 64, cudaMemcpyDeviceToHost) != cudaSuccess)
    return 2;
  free(staging);
  return 0;
}

void throws(int n) {
  int *counts = new int[16];
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'counts' is not freed when an exception is thrown
  // CHECK-NEXT: note: it is lost when this is thrown
  if (n < 0)
    throw std::runtime_error("negative");
  delete[] counts;
}

void jumps(int n) {
  for (int i = 0; i < n; ++i) {
    void *pinned;
    OK(cudaMallocHost(&pinned, 8));
    // CHECK: :[[@LINE-1]]:{{.*}} warning: pinned memory 'pinned' is not freed before a jump leaves its scope
    // CHECK-NEXT: note: it is lost at this jump
    if (i % 2)
      continue;
    OK(cudaFreeHost(pinned));
  }
}

void overwritten() {
  void *p;
  OK(cudaMalloc(&p, 8));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: device memory 'p' is overwritten before it is freed
  // CHECK-NEXT: note: it is overwritten here
  OK(cudaMalloc(&p, 16));
  OK(cudaFree(p));
}

void everyRound(void **p, int n) {
  for (int i = 0; i < n; ++i)
    OK(cudaMalloc(p, 8));
    // CHECK: :[[@LINE-1]]:{{.*}} warning: device memory 'p' is overwritten before it is freed
    // CHECK-NEXT: note: a later round of the loop overwrites it here
}

void dropped() {
  strdup("text");
  // CHECK: :[[@LINE-1]]:{{.*}} warning: this memory is never freed
  // CHECK-NEXT: note: nothing keeps it after this
}

static float *make() {
  float *p;
  OK(cudaMalloc(&p, 8));
  return p;
}
void throughHelper() {
  float *kept = make(), *lost = make();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: device memory 'lost' is not freed
  // CHECK-NEXT: note: allocated here
  OK(cudaFree(kept));
}

struct Mesh {
  float *points;
};
void container() {
  Mesh *mesh = (Mesh *)malloc(sizeof(Mesh));
  OK(cudaMalloc(&mesh->points, 8));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: device memory 'points' is not freed with the block that holds it
  // CHECK-NEXT: note: that block is freed here
  free(mesh);
}

class Solver {
public:
  Solver() {
    OK(cudaMalloc(&input, 8));
    OK(cudaMalloc(&scratch, 8));
    // CHECK: :[[@LINE-1]]:{{.*}} warning: device memory 'scratch' is not freed when the object that holds it is destroyed
    // CHECK-NEXT: note: the object ends here
  }
  ~Solver() { OK(cudaFree(input)); }

private:
  float *input, *scratch;
};

void inVector(int n) {
  std::vector<float *> parts(n);
  for (float *&part : parts)
    OK(cudaMalloc(&part, 8));
    // CHECK: :[[@LINE-1]]:{{.*}} warning: device memory 'parts' is not freed
}

void givenUp() {
  std::unique_ptr<int> owner(new int);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'owner' is
  owner.release();
}

template <typename T> void neverInstantiated() {
  T *p;
  OK(cudaMalloc(&p, sizeof(T)));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: device memory 'p' is not freed
}

namespace pool {
void *take(size_t bytes);
void give(void *block);
} // namespace pool
int reserve(size_t bytes, float **block);
void usersAllocators() {
  void *kept = pool::take(8);
  float *lost;
  reserve(8, &lost);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'lost' is not freed
  pool::give(kept);
}

struct Lease {
  size_t bytes;
  void *block;
};
int fill(Lease *lease, size_t bytes);
void allocatorFillsAStruct() {
  Lease returned, lost;
  fill(&returned, 8);
  fill(&lost, 8);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} is not freed
  pool::give(returned.block);
}

struct Mirror {
  void *host, *device;
};
int fill(Mirror *mirror, size_t bytes);
void eitherFieldMayHoldIt() {
  Mirror mirror;
  fill(&mirror, 8);
  pool::give(mirror.device);
}

void consume(float *p);
bool lentThenForgotten(bool quick) {
  float *p = make();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: device memory 'p' is not freed before a return
  consume(p);
  if (quick)
    return false;
  OK(cudaFree(p));
  return true;
}

static float *forgotten, *remembered;
static void tidy() { OK(cudaFree(remembered)); }
int main(int argc, char **) {
  OK(cudaMalloc(&forgotten, 8));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: device memory 'forgotten' is never freed, so it leaks
  // CHECK-NEXT: note: the program ends here
  OK(cudaMalloc(&remembered, 8));
  atexit(tidy);
  void *local = malloc(8);
  if (argc > 2)
    return 1;
  if (argc > 1)
    exit(3);
  free(local);
}

// Correct from here on.

std::map<int, float *> cache;
float *handedOn(float **out, Mesh &mesh) {
  consume(make());
  cache[0] = make();
  *out = make();
  mesh.points = make();
  return make();
}

void arrays(int n) {
  float **rows = new float *[n], *fixed[100];
  for (int i = 0; i < n; ++i)
    rows[i] = make();
  for (float *&each : fixed)
    each = make();
  for (int i = 99; i >= 0; --i)
    OK(cudaFree(fixed[i]));
  for (int i = n; i-- > 0;)
    OK(cudaFree(rows[i]));
  delete[] rows;
}

void vectors(int n) {
  std::vector<float *> grown, walked(3);
  for (int i = 0; i < n; ++i)
    grown.push_back(make());
  walked[1] = make();
  for (size_t i = 0; i < grown.size(); ++i)
    OK(cudaFree(grown[i]));
  for (auto each = walked.begin(); each != walked.end(); ++each)
    OK(cudaFree(*each));
}

template <typename F> struct Finally {
  F action;
  ~Finally() { action(); }
};
template <typename F> Finally<F> finally(F action) { return {action}; }
void owners(int n) {
  float *raw = make();
  auto guard = finally([&] { OK(cudaFree(raw)); });
  std::unique_ptr<float, decltype(&cudaFree)> unique(make(), cudaFree);
  std::shared_ptr<float> shared(make(), [](float *p) { OK(cudaFree(p)); });
  auto second = shared;
  auto moved = std::move(unique);
  if (n)
    throw n;
}

void insist(int status);
bool failed(cudaError_t status);
cudaError_t failures(float **out) {
  float *p;
  insist(cudaSetDevice(0));
  if (failed(cudaMalloc(&p, 8)))
    return cudaErrorUnknown;
  OK(cudaFree(p));
  cudaMalloc(&p, 8);
  if (const cudaError_t rc = cudaGetLastError())
    return rc;
  *out = p;
  return cudaSuccess;
}

void reset() {
  float *p = make();
  OK(cudaDeviceReset());
}

char *grows(int n) {
  char *text = (char *)malloc(8);
  char *longer = (char *)realloc(text, n);
  if (!longer)
    free(text);
  return longer;
}

float *madeOnce() {
  static float *kept;
  if (!kept)
    kept = make();
  return kept;
}

char *jumpsBackIn(int n) {
  char *text = (char *)malloc(8);
  if (n < 8) {
  slowly:
    text[0] = 0;
  } else if (n % 2) {
    goto slowly;
  }
  return text;
}

static void showHelp() { exit(0); }
char *mayStop(bool help) {
  char *text = (char *)malloc(8);
  if (help)
    showHelp();
  return text;
}

struct Row {
  float *cells;
};
Row *carvedIntoRows(int rows) {
  Row *all = (Row *)malloc(rows * sizeof(Row));
  float *cells = (float *)malloc(rows * 8 * sizeof(float));
  for (int i = 0; i < rows; ++i)
    all[i].cells = cells + 8 * i;
  return all;
}

static int calls;
static float *kept;
static void once(int n) {
  if (calls == 0)
    kept = (float *)malloc(n);
  ++calls;
}
void allocatesOnFirstCall(int rounds, int n) {
  for (int round = 0; round < rounds; ++round)
    for (int i = 0; i < n; ++i)
      once(n);
}

static void adopt(std::vector<int *> &all, int *item, bool full) {
  if (full)
    throw std::length_error("full");
  all.push_back(item);
}
// CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: 'item' is not freed when an exception is thrown
void refused(std::vector<int *> &all, bool full) { adopt(all, new int, full); }

struct View {
  float *start;
};
static void look(float *given) { View view{given}; }
void keepsItsOwnName() {
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: 'cells' is not freed
  float *cells = new float[8];
  look(cells);
}
