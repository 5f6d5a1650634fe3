// Comes before every CUDA file, in the place of nvcc's implicit includes.

#ifndef CUDA_TIDY_PRELUDE_H
#define CUDA_TIDY_PRELUDE_H
#pragma clang system_header

#include <__clang_cuda_runtime_wrapper.h>

// Clang ignores the toolkit's attribute, which leaves a host variable.
#undef __managed__
#define __managed__ __attribute__((device, annotate("managed")))

#ifdef __CUDA_TIDY_NVCC__
#include "cuda_tidy_dialect.h"
#endif

#endif
