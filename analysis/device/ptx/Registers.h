// The values that the operands of one piece of PTX have.

#pragma once

#include "analysis/device/engine/Conditions.h"
#include "analysis/ir/Node.h"
#include "analysis/models/ptx/Program.h"
#include "llvm/ADT/StringMap.h"

namespace cudatidy::device {

struct Interpreter;

class Registers {
public:
  explicit Registers(Interpreter &I) : I(I) {}

  /// Vague for what was never set.
  Value read(const ptx::Operand &From);
  /// Whether the predicate \p From holds.
  Condition test(const ptx::Operand &From);
  /// Sets \p To in the threads of Writers. The parts of a list become vague.
  void write(const ptx::Operand &To, const Value &New);
  /// False for an argument that a script names and its call lacks.
  bool isGiven(const ptx::Operand &Named) const {
    return Named.Is != ptx::Operand::Argument ||
           size_t(Named.Number) < Arguments.size();
  }

  /// An argument that is only written is empty until then.
  SmallVector<std::optional<Value>, 8> Arguments;
  llvm::StringMap<std::optional<Value>> Named;
  /// The threads that execute the present instruction.
  Guards Writers = Always;

private:
  Value readSpecial(StringRef Name);

  Interpreter &I;
};

/// One instruction, as the running threads execute it.
struct Step {
  Interpreter &I;
  Registers &Held;
  const ptx::Instruction &Does;
  const ir::Node &At;

  size_t operands() const { return Does.Operands.size(); }
  bool isGiven(size_t Index) const {
    return Index < operands() && Held.isGiven(Does.Operands[Index]);
  }
  /// Vague if there is no such operand.
  Value input(size_t Index) const {
    return Index < operands() ? Held.read(Does.Operands[Index])
                              : Value::vague();
  }
  void give(const Value &Result) const { Held.write(Does.Operands[0], Result); }
  /// The pointer that an operand stands for. With \p IsShared, a number is an
  /// address within shared memory, and otherwise a generic one.
  Value pointer(size_t Index, bool IsShared) const;
};

// Each of these is false if the instruction is not of its kind.

/// Arithmetic on integers, predicates and addresses.
bool executeArithmetic(const Step &S);
/// Loads, stores, copies and matrix operations.
bool executeTransfer(const Step &S);
/// Barriers, fences, waits and the operations of a warp.
bool executeSynchronization(const Step &S);

} // namespace cudatidy::device
