// RUN: %check %s cuda-unchecked-allocation --notes
// RUN: %check %s cuda-unchecked-allocation --notes --prefix CHECK,STRICT --option cuda-unchecked-allocation.Strict=true

#include <cassert>
#include <cstdlib>
#include <cstring>

__global__ void direct(int n) {
  int *list = static_cast<int *>(malloc(n));
  // CHECK: :[[@LINE-1]]:34: warning: this allocation is used with no test for null, which it gives once the device heap, 8 MB by default, is used up [cuda-unchecked-allocation]
  list[0] = 1; // CHECK: :[[@LINE]]:3: note: the pointer is used here
  list[1] = 1;
  free(list);
}

struct Node {
  int value;
};
__device__ Node *make() { return new Node; } // CHECK: :[[@LINE]]:34: warning:
__global__ void throughMemory(Node **slots) {
  slots[threadIdx.x] = make();
  slots[threadIdx.x]->value = 1; // CHECK: :[[@LINE]]:3: note: the pointer is used here
}

__global__ void tested(int n, int **kept) {
  int *a = new int[n], *b = new int[n], *c = new int[n];
  if (!a)
    return;
  assert(b != nullptr);
  a[0] = b[0] = 1;
  kept[threadIdx.x] = c;
}

void onTheHost(size_t n, char **out) {
  char *a = static_cast<char *>(malloc(n)), *b, *c;
  // STRICT: :[[@LINE-1]]:33: warning: this allocation is used with no test for null, which it gives once memory runs out
  memset(a, 0, n); // STRICT: :[[@LINE]]:3: note: the pointer is used here
  b = static_cast<char *>(calloc(n, 1));
  if (!b || !(c = static_cast<char *>(malloc(n))))
    return;
  b[0] = c[0] = 1;
  *out = static_cast<char *>(malloc(n));
}
