// CUDA's libraries, constants and limits.

#pragma once

#include "analysis/LLVM.h"

namespace cudatidy::models {

/// A library with a status type of its own.
enum class Library : uint8_t {
  None,
  Runtime,
  Driver,
  Blas,
  Dnn,
  Fft,
  Rand,
  Solver,
  Sparse,
  Nccl,
  Nvrtc,
};

// The values of the runtime's constants. The driver's are the same.
enum class CopyKind : uint8_t {
  HostToHost,
  HostToDevice,
  DeviceToHost,
  DeviceToDevice,
};
constexpr int64_t LegacyStream = 1, PerThreadStream = 2;
constexpr int64_t NonBlockingFlag = 1;
constexpr int64_t DevicePointerMode = 1;
constexpr int64_t MaxDynamicSharedAttribute = 8;
constexpr int64_t NotReadyStatus = 600;

/// The enumerator, such as "cudaMemcpyHostToDevice".
llvm::StringRef nameOf(CopyKind Kind);

// The members of a launch configuration.
constexpr llvm::StringLiteral GridField = "gridDim", BlockField = "blockDim",
                              SharedBytesField = "dynamicSmemBytes",
                              StreamField = "stream", AttributesField = "attrs",
                              AttributeCountField = "numAttrs";
// The members of one of its attributes, and the two kinds that matter.
constexpr llvm::StringLiteral AttributeKindField = "id",
                              AttributeValueField = "val",
                              ClusterField = "clusterDim",
                              DependentField =
                                  "programmaticStreamSerializationAllowed";
constexpr int64_t ClusterAttribute = 4, DependentAttribute = 6;

// Launch limits, which are the same on every supported device.
constexpr unsigned WarpSize = 32;
constexpr unsigned MaxThreadsPerBlock = 1024;
constexpr int64_t MaxBlock[] = {1024, 1024, 64};
constexpr int64_t MaxGrid[] = {2147483647, 65535, 65535};
constexpr int64_t MaxSharedWithoutOptIn = 49152;
/// The most to which any device lets a kernel opt in.
constexpr int64_t MaxSharedWithOptIn = 232448;

} // namespace cudatidy::models
