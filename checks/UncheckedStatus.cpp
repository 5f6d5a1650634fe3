#include "checks/CudaCheck.h"

namespace cudatidy {
namespace {

class UncheckedStatusCheck : public CudaCheck {
public:
  using CudaCheck::CudaCheck;

private:
  void examine(Analysis &Unit) override {
    for (const FunctionDecl *Function : Unit.program().functions())
      walk(Function, [&](const Stmt *Node) {
        if (const auto *Block = dyn_cast<CompoundStmt>(Node))
          for (const Stmt *Child : Block->body())
            if (const auto *Call = dyn_cast<CallExpr>(Child);
                Call && Call->getType().getAsString() == "cudaError_t")
              report(Finding(placeOf(Call), "this status is dropped"));
        return true;
      });
  }
};

} // namespace

DEFINE_CHECK(UncheckedStatus)

} // namespace cudatidy
