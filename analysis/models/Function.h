// What one function of CUDA, of a CUDA library or of the C library does.

#pragma once

#include "analysis/models/Cuda.h"
#include <array>

namespace cudatidy::models {

/// A kind of resource. A resource must be released as what it was acquired.
enum class Family : uint8_t {
  None,
  Heap,
  New,
  NewArray,
  Device,
  Managed,
  Pinned,
  Pooled, ///< From a pool of the user's, which may be on either side.
  Array,
  MipmappedArray,
  Collective, ///< From ncclMemAlloc.
  MultiGpu,   ///< From cufftXtMalloc.
  Custom,     ///< From an allocator that the user named.
  Handle,
};

/// Ordinary host memory, which kernels cannot reach.
bool isPageable(Family Of);
/// Memory that the host cannot reach.
bool isDeviceOnly(Family Of);
/// Memory that a kernel can be given as an array.
bool isLinearDeviceMemory(Family Of);
/// A resource that ends with the device's context.
bool belongsToContext(Family Of);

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
  Bind,    ///< Notes Function::Accesses for later calls, and queues nothing.
  Launch,
  Callback,
  WaitForDevice,
  Wait, ///< For a stream or an event.
  Query,
  RecordEvent,
  /// A stream waits, not the host. With no event, it may wait for anything.
  WaitForEvent,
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
  SetDevice,
  GetDevice,
  EnablePeer,
  AskCapture, ///< Tells whether a stream is being captured.
  BeginGroup,
  EndGroup,
  CopyBatch,
  Model, ///< What Function::Script says.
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
  Device,        ///< The number of a device.
  Location,      ///< Points to a struct that names a device.
  Attributes,    ///< Points to those of a batch of copies.
  Callback,      ///< A host function that it queues.
  Kept,          ///< An address that it takes over, to free it later.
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
  /// It does so if what it writes is pinned memory.
  bool BlocksIfPinned = false;
  /// Its work is ordered with that of every stream.
  bool Serializes = false;
  /// It may take over the host memory and the handles that are named in the
  /// structs which it is given.
  bool KeepsMembers = false;
  /// The handle that it gives does its work on the host.
  bool WorksOnHost = false;
  /// What it acquires goes somewhere into the struct that Role::New points to.
  bool FillsStruct = false;
  /// The member of that struct which takes it, if that is known.
  llvm::StringRef NewField;
  /// What to call that, such as "stream".
  llvm::StringRef Noun;
  /// The memory that it gives holds zeros.
  bool Zeroes = false;
  /// It is an error on a stream that is being captured.
  bool BreaksCapture = false;
  /// The user's model counts for more than the function's body.
  bool IsUsersModel = false;
  /// For Effect::Model, see Script.h. The size is that of the first template
  /// argument of its class, or else of its own, and 0 if there is none.
  llvm::StringRef Script;
  int64_t ElementBytes = 0;
  llvm::SmallVector<Access, 2> Accesses;
  std::array<std::optional<uint8_t>, RoleCount> Arguments;

  std::optional<unsigned> argument(Role Which) const {
    return Arguments[static_cast<int>(Which)];
  }
  void assign(Role Which, unsigned Index) {
    Arguments[static_cast<int>(Which)] = Index;
  }
};

} // namespace cudatidy::models
