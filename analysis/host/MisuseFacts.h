// What the checkers of streams, devices, captures and tensors find. These are a
// part of HostFacts.

#pragma once

#include "analysis/ir/Site.h"
#include <string>

namespace cudatidy::host {

/// Work on the default stream that belongs on another.
struct WrongStream {
  const ir::Site *Queued;
  /// The parameter or member that holds the right stream, and the step that
  /// leads to Queued from its function. Both are null for a tensor's.
  const ir::Entity *Right = nullptr;
  const ir::Site *Dropped = nullptr;
  std::string Tensor;
};

struct WrongDevice {
  enum class Fault : uint8_t {
    NoGuard,
    OtherDevice,
    DeviceZero,
    NotRestored,
    LeftByLoop,
  };
  Fault Is;
  const ir::Site *At;
  /// Of the tensor, the memory or the handle.
  std::string Name;
  StringRef Noun;
  /// Where that was made, or where the function returns or goes on working.
  const ir::Site *Other = nullptr;
  /// Where the device was chosen, or where it is restored on another path.
  const ir::Site *Chosen = nullptr;
  /// For NoGuard, the operator's parameter that brought the tensor.
  const ir::Variable *Parameter = nullptr;
};

struct BadCapture {
  enum class Fault : uint8_t {
    Waits,
    Unsafe,
    LegacyStream,
    NotCapturable,
    NotJoined,
    NotEnded,
    BufferEnds,
  };
  Fault Is;
  const ir::Site *At, *Begun;
  /// Of the stream that is not joined, or of the buffer.
  std::string Name;
  /// Where that stream is forked, or where the buffer ends.
  const ir::Site *Other = nullptr;
};

struct ForbiddenCall {
  enum class Fault : uint8_t { InCallback, AtExit, AfterReset, OpenGroup };
  Fault Is;
  const ir::Node *Call;
  /// What queues the callback, the static object, the reset, or the return.
  SourceLocation Cause;
  std::string Name;
  std::vector<const ir::Node *> Calls;
};

/// A dependent launch touches what the kernel before it writes, too early.
struct EarlyAccess {
  const ir::Site *Launch, *Earlier;
  const ir::Entity *Pointer;
  const ir::Node *Access;
  /// Null if the kernel never waits.
  const ir::Node *Wait;
};

struct BadLayout {
  std::string Tensor;
  const ir::Site *Launch, *Taken;
  /// An access of the kernel, for a tensor that may not be contiguous.
  const ir::Node *Access = nullptr;
  /// Otherwise the tensor's element type, and that of the kernel's pointer.
  StringRef Holds;
  const ir::Type *ReadAs = nullptr;
};

} // namespace cudatidy::host
