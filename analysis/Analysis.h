// The way into the engines: each runs once for a translation unit, on demand.

#pragma once

#include "analysis/Program.h"
#include "analysis/api/UserFunctions.h"
#include <memory>

namespace cudatidy {

class Analysis {
public:
  /// The analysis of \p Context. Those who ask on one thread share it for as
  /// long as any of them holds it.
  static std::shared_ptr<Analysis> of(ASTContext &Context,
                                      const api::UserFunctions &Named);

  /// The analysis that somebody holds on this thread, or null.
  static std::shared_ptr<Analysis> current();

  Analysis(ASTContext &Context, api::UserFunctions Named);

  const Program &program() const { return Code; }
  const api::UserFunctions &userFunctions() const { return Named; }

  /// The result of `Facts::compute(*this)`, which runs at most once.
  template <typename Facts> const Facts &get() {
    static char Key;
    if (!Results.count(&Key)) {
      auto Result = std::make_shared<Facts>(Facts::compute(*this));
      Results[&Key] = std::move(Result);
    }
    return *static_cast<const Facts *>(Results[&Key].get());
  }

  /// Records that an engine ran out of steps in \p Function.
  void giveUpOn(const FunctionDecl *Function) { GivenUp.insert(Function); }
  ArrayRef<const FunctionDecl *> givenUp() const {
    return GivenUp.getArrayRef();
  }

private:
  Program Code;
  api::UserFunctions Named;
  llvm::DenseMap<const void *, std::shared_ptr<void>> Results;
  llvm::SetVector<const FunctionDecl *> GivenUp;
};

} // namespace cudatidy
