#include "analysis/Analysis.h"

namespace cudatidy {

// clangd builds several files at once, each on a thread of its own.
static thread_local std::weak_ptr<Analysis> Current;

std::shared_ptr<Analysis> Analysis::of(ASTContext &Context,
                                       const api::UserFunctions &Named) {
  std::shared_ptr<Analysis> Result = current();
  if (!Result || &Result->program().context() != &Context)
    Current = Result = std::make_shared<Analysis>(Context, Named);
  return Result;
}

std::shared_ptr<Analysis> Analysis::current() { return Current.lock(); }

Analysis::Analysis(ASTContext &Context, api::UserFunctions Named)
    : Code(Context), Named(std::move(Named)) {}

} // namespace cudatidy
