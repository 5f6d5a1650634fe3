// What one function of CUDA, of a CUDA library or of the C library does.

#pragma once

#include "analysis/api/Types.h"
#include <array>

namespace cudatidy::api {

/// A kind of resource. A resource must be released as what it was acquired.
enum class Family : uint8_t {
  None,
  Heap,
  New,
  NewArray,
  Device,
  Managed,
  Pinned,
  Array,
  MipmappedArray,
  Collective, ///< From ncclMemAlloc.
  MultiGpu,   ///< From cufftXtMalloc.
  Custom,     ///< From an allocator that the user named.
  Handle,
};

/// What releases memory of this family, such as "cudaFree".
llvm::StringRef releaserOf(Family Of);

/// What to call memory of this family, such as "pinned memory".
llvm::StringRef nounFor(Family Of);

/// Whether what releases \p Releaser is right for a resource of \p Resource.
bool releases(Family Releaser, Family Resource);

enum class Effect : uint8_t {
  None, ///< It uses its arguments and keeps none.
  Acquire,
  Reallocate,
  Release,
  Copy,
  Fill,
  Compute, ///< Queues work that touches Function::Accesses.
  Launch,
  Callback,
  WaitForDevice,
  Wait, ///< For a stream or an event.
  Query,
  RecordEvent,
  WaitForEvent, ///< A stream waits, not the host.
  ElapsedTime,
  TakeLastError,
  PeekLastError,
  Reset,
  BeginCapture,
  EndCapture,
  Pin, ///< Makes host memory reachable from the device.
  Alias,
  SetAttribute,
  SetPointerMode,
  SetStream,
  Check, ///< A checking function that the user named.
  Print,
  Exit,
};

/// What an argument is for.
enum class Role : uint8_t {
  New,      ///< Points to where the resource goes. Without it, it is returned.
  Old,      ///< The resource that is released.
  OldPlace, ///< Points to that resource.
  Bytes,
  Count, ///< Multiplies Bytes.
  Offset,
  Kind,
  Value,
  Stream,
  Event,
  LaterEvent,
  Flags,
  Handle,
  Kernel,
  Grid,
  Block,
  Config,
  Arguments,     ///< An array of pointers to the kernel's arguments.
  FirstArgument, ///< The kernel's arguments follow.
  Data,          ///< An address that is only passed on.
};
constexpr int RoleCount = static_cast<int>(Role::Data) + 1;

/// Where a pointer must point.
enum class Space : uint8_t {
  Any,
  Host,
  Device,
  Symbol,
  ByKind,        ///< As the argument Role::Kind says.
  ByPointerMode, ///< As the pointer mode of Role::Handle says.
};

struct Access {
  unsigned Argument;
  Space In;
  bool Writes;
};

struct Function {
  Effect Does = Effect::None;
  Family Resource = Family::None;
  /// The library whose status it returns.
  Library Status = Library::None;
  /// It returns only once earlier work is done: that of its stream if it
  /// queues work, else all of it.
  bool Blocks = false;
  /// The memory that it gives holds zeros.
  bool Zeroes = false;
  llvm::SmallVector<Access, 2> Accesses;
  std::array<std::optional<uint8_t>, RoleCount> Arguments;

  std::optional<unsigned> argument(Role Which) const {
    return Arguments[static_cast<int>(Which)];
  }
  void assign(Role Which, unsigned Index) {
    Arguments[static_cast<int>(Which)] = Index;
  }
};

} // namespace cudatidy::api
