#include <cuda_runtime_api.h>
int find(const char *name);
void f(void) {
  cudaSetDevice(find("the first "
                     "device"));
  cudaSetDevice(find("a name that is so long that a baseline keeps only "
                     "the start of the statement, and a hash that stands for "
                     "the rest"));
}
