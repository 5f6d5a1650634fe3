#include "analysis/Analysis.h"
#include "analysis/device/Engine.h"
#include "analysis/host/Engine.h"
#include "analysis/link/Linker.h"
#include "analysis/link/StoredLibrary.h"
#include "analysis/link/Writer.h"

namespace cudatidy {

// clangd builds several files at once, each on a thread of its own.
static thread_local std::weak_ptr<Analysis> Current;

std::shared_ptr<Analysis> Analysis::of(ASTContext &Context,
                                       const AnalysisOptions &Given) {
  std::shared_ptr<Analysis> Result = current();
  if (!Result || &Result->program().context() != &Context)
    Current = Result = std::make_shared<Analysis>(Context, Given);
  return Result;
}

std::shared_ptr<Analysis> Analysis::current() { return Current.lock(); }

Analysis::Analysis(ASTContext &Context, const AnalysisOptions &Given,
                   Dump *Printer)
    : Code(Context, Given.KernelEffort), Lowered(Code, Given.Named),
      Printer(Printer),
      Kernels(std::make_unique<device::Engine>(unit(), Printer)) {
  const SourceManager &Sources = Context.getSourceManager();
  if (!link::Library::Current) {
    const auto Main = Sources.getFileEntryRefForID(Sources.getMainFileID());
    Stored = std::make_unique<link::StoredLibrary>(
        Main ? Sources.getFileManager().getCanonicalName(*Main).str() : "");
  }
  Linked = std::make_unique<link::Linker>(
      Lowered, Stored ? *Stored : *link::Library::Current);
  Lowered.linkWith(*Linked);
}

Analysis::~Analysis() = default;

link::Image Analysis::image() const { return link::imageOf(Lowered); }

std::string Analysis::textOf(const ir::Node &Node) const {
  if (const auto *Written = dyn_cast_or_null<Expr>(syntaxOf(&Node)))
    return Code.textOf(Written);
  const StringRef Text = Linked->textOf(Node);
  return Program::isQuotable(Text) ? Text.str() : "";
}

const host::HostFacts &Analysis::hostFacts() {
  if (!OnHost)
    OnHost = std::make_unique<host::HostFacts>(host::analyse(
        unit(),
        [&](const ir::Function &Kernel) -> const KernelEffects & {
          return Kernels->effectsOf(Kernel);
        },
        Judged, Printer));
  return *OnHost;
}

ArrayRef<device::Fault> Analysis::kernelFaults() {
  if (!OnDevice)
    OnDevice = std::make_unique<std::vector<device::Fault>>(
        Kernels->findFaults(hostFacts().Launches, Judged));
  return *OnDevice;
}

} // namespace cudatidy
