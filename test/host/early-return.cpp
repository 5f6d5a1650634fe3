// RUN: %check %s cuda-memory-leak

// An early return from main with a code that need not be 0 counts as a failure.

#include <stdlib.h>

int complain(const char *text);

int main(int count, char **) {
  void *early = malloc(8);
  if (count < 2)
    return complain("usage");
  free(early);
  // CHECK: :[[@LINE+1]]:16: warning: 'late' is
  void *late = malloc(8);
  return complain(nullptr);
}
