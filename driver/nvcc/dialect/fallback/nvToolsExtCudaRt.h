// Newer toolkits have this header only in the folder of NVTX 3.

#include <nvtx3/nvToolsExtCudaRt.h>
