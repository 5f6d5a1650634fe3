// Names and values of CUDA's that concern devices, streams and captures.

#pragma once

#include "analysis/LLVM.h"

namespace cudatidy::models {

/// What a stream points to.
constexpr llvm::StringLiteral StreamClass = "CUstream_st";

/// The members of the struct that says where memory is, and the kind for a
/// device.
constexpr llvm::StringLiteral LocationKindField = "type",
                              LocationIdField = "id";
constexpr int64_t DeviceLocation = 1;

/// What messages call a graph that can be launched.
constexpr llvm::StringLiteral ExecutableGraph = "executable graph";
constexpr int64_t RelaxedCapture = 2;
/// What the runtime returns once it has begun to shut down.
constexpr int64_t UnloadingStatus = 4;

/// The member of a batched copy's attributes that says when the source is read,
/// and its value for "before the call returns".
constexpr llvm::StringLiteral SourceOrderField = "srcAccessOrder";
constexpr int64_t ReadDuringCall = 2;

/// The members of PyTorch's tensor accessors. The last two are arrays in a
/// packed one, and else point into such arrays.
constexpr llvm::StringLiteral AccessorData = "data_", AccessorSizes = "sizes_",
                              AccessorStrides = "strides_";

} // namespace cudatidy::models
