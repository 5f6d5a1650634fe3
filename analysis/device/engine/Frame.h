// One call of one of the user's functions.

#pragma once

#include "analysis/device/engine/Branches.h"

namespace cudatidy::device {

struct Frame {
  explicit Frame(const ir::Function &Function)
      : Function(Function), Addresses(Function.body()->Variables) {}

  const ir::Function &Function;
  const Frame *Caller = nullptr;
  /// The thread ends when this function does.
  bool IsLast = true;
  /// The statement with which the thread ends, if it is in this function.
  const ir::Node *LastStatement = nullptr;

  Value This = Value::vague();
  /// The address of the result, also of a scalar one.
  Value Result;
  /// Of each variable that has been defined, by its index.
  SmallVector<std::optional<Value>, 0> Addresses;

  Target Returned;
  Target *Break = nullptr, *Continue = nullptr;
  /// Stands in for a `break` as the reason why threads parted.
  const ir::Node *Switch = nullptr;
  /// The labels to which threads have jumped, with the cases of a switch.
  std::map<int64_t, Target> Labels;
  /// The innermost Block that is running.
  const ir::Node *Scope = nullptr;

  void bind(const ir::Variable &Named, Value Address) {
    CUDA_TIDY_ASSERT(Named.isInFrame() && Named.Index < Addresses.size());
    Addresses[Named.Index] = std::move(Address);
  }
};

} // namespace cudatidy::device
