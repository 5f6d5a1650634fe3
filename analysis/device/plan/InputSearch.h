// Looks among the inputs that a launcher lets through for one that breaks its
// kernel. Each finding is confirmed by a run with those numbers.

#pragma once

#include "analysis/Dump.h"
#include "analysis/device/engine/Run.h"

namespace cudatidy::device {

/// Makes the runs of the search, and counts their steps.
class TrialRunner {
public:
  /// \p Printer may be null.
  TrialRunner(KernelFeatures &Code, Dump *Printer)
      : Code(Code), Printer(Printer) {}

  /// Empty if the block is not known, or if the steps have run out.
  std::optional<RunSetup> setUp(const Launch &From, Trial Tried,
                                Purpose For) const;
  /// Empty if code is missing, or if an assertion rejects the input.
  std::optional<RunRecord> run(const std::optional<RunSetup> &Given);
  bool isSpent() const { return Steps > budget::inputs::StepsPerTemplate; }

private:
  KernelFeatures &Code;
  Dump *const Printer;
  uint64_t Steps = 0;
};

struct LargeSizeVerdict {
  /// An index that wraps under large sizes.
  std::optional<Fault> Wrap;
  /// A product that needs 64 bits there and has them, or null.
  const ir::Node *WideProduct = nullptr;
};

/// \p Elsewhere, unless it is null, is another kernel's wide product, which
/// shows that such sizes are expected.
LargeSizeVerdict searchLargeSizes(const Launch &From, TrialRunner &Runs,
                                  const ir::Node *Elsewhere = nullptr);
/// A fault under a length that does not fill the last block.
std::optional<Fault> searchRaggedSizes(const Launch &From, TrialRunner &Runs);

/// A misaligned access to dynamic shared memory, under a size that is not
/// round.
std::optional<Fault> searchOddSizes(const Launch &From, TrialRunner &Runs);

/// A read of dynamic shared memory that the block fills only while it is short.
std::optional<Fault> searchLongTables(const Launch &From, TrialRunner &Runs);

/// The search for one kernel, or for all the instances of one template.
class InputSearch {
public:
  /// \p IsUsed says that the code launches or names one of them.
  InputSearch(ArrayRef<const ir::Function *> Instances, bool IsUsed,
              KernelFeatures &Code, Dump *Printer)
      : Instances(Instances), IsUsed(IsUsed), Code(Code), Runs(Code, Printer) {}

  void search(const ir::Function &Kernel, ArrayRef<const Launch *> Launches,
              Coverage &Judged);
  /// A product of the kernel's that needs 64 bits and has them, or null.
  const ir::Node *wideProduct() const { return WideProduct; }
  /// Whether an index wraps under large sizes, and the kernel has no wide one.
  bool isNarrow() const;
  /// Makes that wrap count, as \p Elsewhere shows such sizes to be expected.
  void expectLargeSizes(const ir::Node &Elsewhere);
  /// At most one of each kind.
  ArrayRef<Fault> faults() const { return Found; }

private:
  ArrayRef<const ir::Function *> Instances;
  const bool IsUsed;
  KernelFeatures &Code;
  TrialRunner Runs;
  unsigned Searched = 0;
  const ir::Node *WideProduct = nullptr;
  std::vector<Fault> Found;
};

/// Where most of the kernels that can meet large sizes index in 64 bits, holds
/// the others to that.
void holdToWideIndexes(llvm::MutableArrayRef<InputSearch> All);

} // namespace cudatidy::device
