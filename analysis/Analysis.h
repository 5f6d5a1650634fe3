// The way into the engines: each runs once for a translation unit, on demand.

#pragma once

#include "analysis/Dump.h"
#include "analysis/lower/Module.h"
#include <memory>

namespace cudatidy {

namespace device {
class Engine;
struct Fault;
} // namespace device
namespace host {
struct HostFacts;
} // namespace host

namespace link {
class Library;
class Linker;
struct Image;
} // namespace link

/// The options that shape what all checks share.
struct AnalysisOptions {
  models::UserFunctions Named;
  /// Multiplies the budgets for kernels.
  unsigned KernelEffort = 1;
};

class Analysis {
public:
  /// The analysis of \p Context. Those who ask on one thread share it for as
  /// long as any of them holds it.
  static std::shared_ptr<Analysis> of(ASTContext &Context,
                                      const AnalysisOptions &Given);
  /// The analysis that somebody holds on this thread, or null.
  static std::shared_ptr<Analysis> current();

  /// \p Printer may be null.
  Analysis(ASTContext &Context, const AnalysisOptions &Given,
           Dump *Printer = nullptr);
  ~Analysis();

  const Program &program() const { return Code; }
  const models::Table &api() const { return Lowered.api(); }
  const ir::Unit &unit() const { return Lowered.unit(); }
  const ir::Function *lowered(const FunctionDecl *Function) {
    return Lowered.Declarations.function(Function);
  }

  /// What other translation units can use of this one.
  link::Image image() const;
  /// A short spelling of the expression from which \p Node was made, or "".
  std::string textOf(const ir::Node &Node) const;

  const host::HostFacts &hostFacts();
  /// One for each cause.
  ArrayRef<device::Fault> kernelFaults();
  /// What the engines that have run so far have judged.
  const Coverage &coverage() const { return Judged; }

  /// The result of `Facts::compute(*this)`, which runs at most once.
  template <typename Facts> const Facts &get() {
    static char Key;
    if (!Results.count(&Key)) {
      auto Result = std::make_shared<Facts>(Facts::compute(*this));
      Results[&Key] = std::move(Result);
    }
    return *static_cast<const Facts *>(Results[&Key].get());
  }

private:
  Program Code;
  lower::Module Lowered;
  /// Null in the command, which has a library of its own.
  std::unique_ptr<link::Library> Stored;
  std::unique_ptr<link::Linker> Linked;
  Dump *const Printer;
  Coverage Judged;
  const std::unique_ptr<device::Engine> Kernels;
  std::unique_ptr<host::HostFacts> OnHost;
  std::unique_ptr<std::vector<device::Fault>> OnDevice;
  llvm::DenseMap<const void *, std::shared_ptr<void>> Results;
};

} // namespace cudatidy
