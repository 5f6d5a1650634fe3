#include <cuda_runtime_api.h>
void odd(void) { cudaSetDevice(3); }
