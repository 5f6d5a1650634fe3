#include <cuda_runtime_api.h>
static void step(int number) {}

void repeated() {
  step(1);
  step(2);
  cudaSetDevice(0);
  step(3);
  cudaSetDevice(0);
}

namespace devices {
struct alignas(16) Chooser {
  explicit Chooser(int first) : count(first) {
    for (int i = 0; i < count; ++i) {
      cudaSetDevice(i);
    }
  }
  int count;
};
} // namespace devices

#ifdef WITH_ARGUMENT
void conditional(int) {
#else
void conditional() {
#endif
  cudaSetDevice((int) sizeof "tab	and \"quote\" and 中");
  cudaSetDevice(1000000 - 100000 - 100000 - 100000 - 100000 - 100000 - 100000 - 100000 - 100000 - 100000 - 10000 -
                10000 - 10000 - 10000 - 10000 - 10000 - 10000 - 10000 - 10000 - 10000);
}

void last(bool flag) {
  if (flag) {
    cudaSetDevice(1);
  } else {
    cudaSetDevice(2);
  }
}
