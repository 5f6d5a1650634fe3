// A call whose arguments have been evaluated.

#pragma once

#include "analysis/device/engine/Accesses.h"

namespace cudatidy::device {

struct Argument {
  const ir::Node *At;
  /// The type of the object, which is const if the callee cannot change it.
  const ir::Type *Of;
  Value Held;
  /// Held is the address of the object, and not its value.
  bool IsAddress;

  bool isPointer() const { return Of->isPointer() && !IsAddress; }
  Slot slot() const;
};

/// Gives the models of functions their inputs, and takes their results.
struct CallSite {
  Objects &Things;
  Accesses &Traced;
  const ir::Node &At;
  /// Null if it is not known.
  const ir::Function *Callee;
  ArrayRef<Argument> Arguments;
  /// The type of the result.
  const ir::Type &Gives;
  /// Where an aggregate result is to be built.
  std::optional<Value> Result;

  /// The value of \p Passed, or for an aggregate one that stands for it.
  Value read(const Argument &Passed) const;
  /// A number, also from a class that only wraps one. For any other object, its
  /// address.
  Value operand(const Argument &Passed) const;
  Value input(size_t Index) const { return read(Arguments[Index]); }

  /// The value of the call, if \p Whole is or stands for its result.
  Value give(const Value &Whole) const;
  /// The same for a result that has one of \p Parts in each member.
  Value giveVector(ArrayRef<Value> Parts) const;

  CallSite withoutFirst() const {
    CallSite Rest = *this;
    Rest.Arguments = Arguments.drop_front();
    return Rest;
  }
};

} // namespace cudatidy::device
