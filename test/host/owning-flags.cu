// RUN: %check %s 'cuda-memory-*,cuda-mismatched-scope,cuda-stale-error'

// A member that says what an object holds must not be forgotten while the rest is kept.

#include "../checks/Inputs/host.h"

enum class Kind { Device, Managed };

struct Array {
  float *cells;
  bool owns = false;
  Kind kind;
  void resize(int n, Kind wanted = Kind::Device) {
    kind = wanted;
    if (owns)
      OK(cudaFree(cells));
    OK(kind == Kind::Device ? cudaMalloc(&cells, n) : cudaMallocManaged(&cells, n));
    owns = true;
  }
  void clear() {
    if (kind == Kind::Device)
      OK(cudaMemset(cells, 0, 4));
    else
      cells[0] = 0;
  }
};

void resizedInOneRound(Array &array, int rounds) {
  for (int i = 0; i < rounds; ++i) {
    if (i == 0)
      array.resize(4);
    array.clear();
  }
}

void eachOfSeveralAgain(Array *all, int count, int rounds) {
  for (int round = 0; round < rounds; ++round)
    for (int i = 0; i < count; ++i)
      all[i].resize(4);
}

__global__ void nothing() {}

// One read that takes the blame gets one warning.
void twoFailures(float *p) {
  // CHECK: :[[@LINE+1]]:7: warning: a failure of 'cudaMemset' is tolerated
  if (cudaMemset(p, 0, 4) != cudaSuccess)
    OK(cudaMemset(p, 0, 2));
  if (cudaMemset(p, 0, 8) != cudaSuccess)
    OK(cudaMemset(p, 0, 2));
  nothing<<<1, 1>>>();
  OK(cudaGetLastError());
}
