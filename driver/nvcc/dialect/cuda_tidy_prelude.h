// Comes before every CUDA file, in the place of nvcc's implicit includes.

#ifndef CUDA_TIDY_PRELUDE_H
#define CUDA_TIDY_PRELUDE_H
#pragma clang system_header

// CUDA 13 dropped these members of cudaDeviceProp. They come back beside one
// whose name the toolkit's headers use nowhere else.
#if defined(__CUDA_TIDY_NVCC__) && __CUDACC_VER_MAJOR__ >= 13
#define isMultiGpuBoard                                                        \
  isMultiGpuBoard, clockRate, memoryClockRate, deviceOverlap, computeMode,     \
      kernelExecTimeoutEnabled, maxTexture1DLinear,                            \
      singleToDoublePrecisionPerfRatio, cooperativeMultiDeviceLaunch
#endif
#define __CUDA_TIDY_IN_WRAPPER__
#include <__clang_cuda_runtime_wrapper.h>
#undef __CUDA_TIDY_IN_WRAPPER__
#undef isMultiGpuBoard

// Clang ignores the toolkit's attribute, which leaves a host variable.
#undef __managed__
#define __managed__ __attribute__((device, annotate("managed")))

#ifdef __CUDA_TIDY_NVCC__
// Clang leaves it empty, so that `#if __CUDACC__` would be an error.
#undef __CUDACC__
#define __CUDACC__ 1

#include <assert.h>
#include <ctype.h>
#include <math.h>
#include <new>
#include <stdio.h>
#include <time.h>
#include <type_traits>

#include "cuda_tidy_builtins.h"
#include "cuda_tidy_removed.h"
#endif

#endif
