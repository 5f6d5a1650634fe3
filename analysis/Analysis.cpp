#include "analysis/Analysis.h"
#include "analysis/device/Engine.h"
#include "analysis/host/Engine.h"

namespace cudatidy {

// clangd builds several files at once, each on a thread of its own.
static thread_local std::weak_ptr<Analysis> Current;

std::shared_ptr<Analysis> Analysis::of(ASTContext &Context,
                                       const models::UserFunctions &Named) {
  std::shared_ptr<Analysis> Result = current();
  if (!Result || &Result->program().context() != &Context)
    Current = Result = std::make_shared<Analysis>(Context, Named);
  return Result;
}

std::shared_ptr<Analysis> Analysis::current() { return Current.lock(); }

Analysis::Analysis(ASTContext &Context, const models::UserFunctions &Named,
                   Dump *Printer)
    : Code(Context), Lowered(Code, Named), Printer(Printer),
      Kernels(std::make_unique<device::Engine>(unit(), Printer)) {}

Analysis::~Analysis() = default;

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
