// The language in which models of classes and their methods are written. A
// script is a list of statements that says what one call does:
//
//   this.pointer = allocate($0 * element); this.extent = $0
//
// docs/models.md describes it for users.

#pragma once

#include "analysis/LLVM.h"
#include "llvm/Support/Error.h"
#include <vector>

namespace cudatidy::models {

/// A field that a model adds to an object. It is copied with the object.
enum class Ghost : uint8_t {
  Pointer,
  Extent,
  Space,
  Device,
  Stream,
  Shape,
  Strides,
  Type,
  Contiguous,
  Defined,
  Engaged,
};

llvm::StringRef nameOf(Ghost Field);

/// Values of Ghost::Space, which are those of PyTorch's DeviceType.
constexpr int64_t HostSpace = 0, DeviceSpace = 1;
/// What a field of a tensor's options holds until it is set.
constexpr int64_t Unset = -1;

/// The meaning of each is in docs/models.md.
enum class Primitive : uint8_t {
  Number,
  Argument,
  This,
  Result,
  Thread,
  Element,
  Field,
  Assign,
  Add,
  Multiply,
  Equal,
  Less,
  If,
  Or,
  Unknown,
  Done,
  Allocate,
  Fill,
  Release,
  Escape,
  Resident,
  Forget,
  Unseen,
  Wait,
  Check,

  // Tensors.
  List,
  Reshape,
  Rank,
  Size,
  Stride,
  Count,
  ItemSize,
  Storage,
  Data,
  Layout,
  Axes,
};

struct Formula {
  Primitive Is;
  /// Of a Number, or the index of an Argument.
  int64_t Number = 0;
  /// Of a Field. One that is no ghost is a member that the class declares.
  std::string Name;
  std::optional<Ghost> Field;
  std::vector<Formula> Operands;
};

using Script = std::vector<Formula>;

llvm::Expected<Script> parseScript(llvm::StringRef Text);

/// The script of a model, whose text is known to parse.
const Script &scriptOf(llvm::StringRef Text);

} // namespace cudatidy::models
