// RUN: %check %s cuda-memory-leak --broken

// An error elsewhere in the file leaves a function whole, though its types and template arguments hold names.

#include <cstdlib>
#include <stdexcept>

void broken() { undeclared(); }

template <int> void scale();

void whole(bool fails) {
  constexpr int threads = 32;
  void *block = malloc(8); // CHECK: :[[@LINE]]:{{.*}} warning: 'block' is not freed
  scale<threads>();
  if (fails)
    (void)std::runtime_error("failed");
}
