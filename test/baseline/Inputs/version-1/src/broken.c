#include <cuda_runtime_api.h>
#include "gone.h"
cudaStream_t stream;
