// What the checks of device code share: the engine's faults, and the words for
// a thread and for a launch.

#pragma once

#include "analysis/device/Fault.h"
#include "checks/CudaCheck.h"

namespace cudatidy {

using device::Fault;
using device::FaultKind;

class KernelCheck : public CudaCheck {
public:
  using CudaCheck::CudaCheck;

protected:
  void examine(Analysis &Unit) override;

  /// The finding for \p Found, if it is of this check's kind. Notes on the
  /// calls and on the launch are added to it.
  virtual std::optional<Finding> word(const Fault &Found, Analysis &Unit) = 0;

  /// Whether to report a fault that shows under \p Input.
  virtual bool isWanted(const InputWitness &Input) const { return true; }

  /// Such as "thread (3,0,0)".
  static std::string threadOf(const device::Witness &Who);

  /// Such as "thread (3,0,0) of block (1,0,0)", where the block is known.
  static std::string threadAndBlockOf(const device::Witness &Who);

  /// The source text of \p Node in quotes.
  static std::string quotedText(const ir::Node *Node, const Analysis &Unit);
  /// The element, or else the source text of the access, in quotes.
  static std::string elementOf(const Fault &Found, const Analysis &Unit);

  /// The keyword or operator at which threads part, and what it does to one.
  static SourceLocation partingOf(const device::Witness &Who);
  static std::string departureOf(const device::Witness &Who);

  /// Both accesses of a race, the hazard, and the barrier that would end it.
  static Finding raceOf(const Fault &Found, const Analysis &Unit);
};

/// A check whose faults may rest on what a caller passes. If nothing shows that
/// the code is meant for that input, only `Strict` reports them.
class InputCheck : public KernelCheck {
public:
  using KernelCheck::KernelCheck;

protected:
  bool isWanted(const InputWitness &Input) const final {
    return Strict || Input.Why != Intent::Unstated;
  }

  const bool Strict = flagOption("Strict");
};

} // namespace cudatidy
