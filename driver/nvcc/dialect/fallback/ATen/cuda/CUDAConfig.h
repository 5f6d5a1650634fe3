// A build of PyTorch for the CPU has the headers for CUDA, but does not
// generate this one, which says what a build for NVIDIA's GPUs was linked with.

#pragma once

#define AT_CUDNN_ENABLED() 1
#define AT_CUSPARSELT_ENABLED() 0
#define AT_HIPSPARSELT_ENABLED() 0
#define AT_ROCM_ENABLED() 0
#define AT_MAGMA_ENABLED() 0
