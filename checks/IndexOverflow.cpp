// cuda-index-overflow: an index or a size that wraps at 32 bits.

#include "analysis/host/HostFacts.h"
#include "analysis/syntax/NarrowProducts.h"
#include "checks/InputWords.h"
#include "checks/KernelCheck.h"
#include "checks/fixes/Edits.h"

namespace cudatidy {
namespace {

class IndexOverflowCheck : public InputCheck {
public:
  using InputCheck::InputCheck;

private:
  void examine(Analysis &Unit) override {
    Explained.clear();
    KernelCheck::examine(Unit);
    for (const bool IsLatent : {false, true})
      for (const host::SizeOverflow &Found : Unit.hostFacts().SizeOverflows)
        if (IsLatent == (Found.Input.Why == Intent::Unstated) &&
            isWanted(Found.Input))
          report(wordOnHost(Found, Unit));
    if (!Strict)
      return;
    for (const Expr *Product : Unit.get<NarrowProducts>().OfBlockIndex)
      if (!Explained.contains(Product->getExprLoc()))
        report(Finding(placeOf(Product),
                       formatv("'{0}' is computed in 32 bits and widened only "
                               "afterwards, so it wraps on a large grid",
                               Unit.program().textOf(Product)))
                   .fix(widening(Product, Unit))
                   .rated(Severity::Medium));
  }

  static Finding wordOnHost(const host::SizeOverflow &Found, Analysis &Unit) {
    const bool IsProduct = Found.Narrow->Is == ir::Op::Binary;
    const ir::Node *Number = IsProduct ? Found.Narrow : (*Found.Narrow)[0];
    Finding Made(placeOf(Number),
                 formatv("{0} comes to {1}{2}, which {3} 32 bits",
                         quotedText(Number, Unit), Found.Number,
                         conditionOf(Found.Input),
                         IsProduct ? "wraps in" : "is cut to"));
    noteIntent(Made, Found.Input, Found.Used->place());
    if (!Found.Input.Values.empty())
      Made.rated(Severity::Medium);
    return Made.note(Found.Used->place(), "the size is used here")
        .calledFrom(Found.Used->calls());
  }

  std::optional<Finding> word(const Fault &Found, Analysis &Unit) override {
    if (Found.Kind != FaultKind::IndexOverflow)
      return std::nullopt;
    Finding Made(placeOf(Found.Main.At),
                 formatv("{0} comes to {1} in {2}{3}, which wraps in 32 bits",
                         quotedText(Found.Main.At, Unit), Found.Amount,
                         threadAndBlockOf(Found.Main),
                         Found.Input ? conditionOf(*Found.Input) : ""));
    Made.note(placeOf(Found.Related), "the wrapped index is used here");
    auto Widen = [&](const ir::Node *Index) {
      if (const auto *Written = dyn_cast_or_null<Expr>(syntaxOf(Index));
          Written && Explained.insert(Written->getExprLoc()).second)
        Made.fix(widening(Written, Unit));
    };
    Widen(Found.Main.At);
    for (const ir::Node *Other : Found.Siblings) {
      Made.note(placeOf(Other), quotedText(Other, Unit) + " wraps too");
      Widen(Other);
    }
    return Made;
  }

  /// Casts the first factor. That helps only if nothing narrows the product.
  static SmallVector<FixItHint, 2> widening(const Expr *Product,
                                            Analysis &Unit) {
    if (!Unit.get<NarrowProducts>().WidenedInPlace.contains(Product))
      return {};
    const Expr *Factor = Product;
    while (const auto *Inner =
               dyn_cast<BinaryOperator>(Factor->IgnoreImpCasts()))
      Factor = Inner->getLHS();
    const CharSourceRange Text = textRangeOf(Factor, Unit.program().context());
    if (Text.isInvalid() || Product->getExprLoc().isMacroID())
      return {};
    return {
        FixItHint::CreateInsertion(Text.getBegin(), "static_cast<long long>("),
        FixItHint::CreateInsertion(Text.getEnd(), ")")};
  }

  /// The operators of the products that a finding has named.
  llvm::DenseSet<SourceLocation> Explained;
};

} // namespace

DEFINE_CHECK(IndexOverflow)

} // namespace cudatidy
