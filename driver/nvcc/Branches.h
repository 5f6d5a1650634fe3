// The nested conditions of a build file, some of which reading cannot decide.

#pragma once

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include <optional>

namespace cudatidy::nvcc {

/// No arm of an undecided condition is taken.
class Branches {
public:
  void open(std::optional<bool> Holds) {
    Open.push_back(Arm::Waiting);
    otherwise(Holds);
  }
  void otherwise(std::optional<bool> Holds = true) {
    if (!Open.empty())
      Open.back() = Open.back() != Arm::Waiting || !Holds ? Arm::Past
                    : *Holds                              ? Arm::Taken
                                                          : Arm::Waiting;
  }
  void close() {
    if (!Open.empty())
      Open.pop_back();
  }
  bool areTaken() const {
    return llvm::all_of(Open, [](Arm Each) { return Each == Arm::Taken; });
  }

private:
  enum class Arm : uint8_t { Waiting, Taken, Past };
  llvm::SmallVector<Arm> Open;
};

} // namespace cudatidy::nvcc
