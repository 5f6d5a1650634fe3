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
// Clang's wrapper includes the headers of the driver and of cuRAND, and nvcc
// does not. Their plain names would meet the user's macros, as in `-DN=1024`.
// So their guards are set, and the wrapper is given the little that it needs.
#ifdef __CUDA_TIDY_NVCC__
#include <stdint.h>
#define __cuda_cuda_h__
#define CURAND_MTGP32_KERNEL_H
// It stays, since under Clang the toolkit's libraries count on it.
#define CUDA_VERSION (__CUDACC_VER_MAJOR__ * 1000 + __CUDACC_VER_MINOR__ * 10)
#define cuuint32_t uint32_t
#endif
#define __CUDA_TIDY_IN_WRAPPER__
#include <__clang_cuda_runtime_wrapper.h>
#undef __CUDA_TIDY_IN_WRAPPER__
#undef isMultiGpuBoard

// Clang ignores the toolkit's attribute, which leaves a host variable.
#undef __managed__
#define __managed__ __attribute__((device, annotate("managed")))

#ifdef __CUDA_TIDY_NVCC__
#undef __cuda_cuda_h__
#undef CURAND_MTGP32_KERNEL_H
#undef cuuint32_t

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
#include <utility>

#include "cuda_tidy_builtins.h"
#include "cuda_tidy_removed.h"

// Clang claims to be gcc 4, and nvcc the gcc whose library this is. By now the
// C library has chosen its types and attributes, as it must for Clang.
#ifdef _GLIBCXX_RELEASE
#undef __GNUC__
#undef __GNUG__
#define __GNUC__ _GLIBCXX_RELEASE
#define __GNUG__ _GLIBCXX_RELEASE
#endif
#endif

#endif
