// cuda-index-overflow: an index that wraps at 32 bits.

#include "analysis/syntax/NarrowProducts.h"
#include "checks/KernelCheck.h"
#include "checks/fixes/Edits.h"

namespace cudatidy {
namespace {

class IndexOverflowCheck : public KernelCheck {
public:
  using KernelCheck::KernelCheck;

private:
  void examine(Analysis &Unit) override {
    KernelCheck::examine(Unit);
    if (!Strict)
      return;
    for (const Expr *Product : Unit.get<NarrowProducts>().OfBlockIndex)
      report(Finding(placeOf(Product),
                     formatv("'{0}' is computed in 32 bits and widened only "
                             "afterwards, so it wraps on a large grid",
                             Unit.program().textOf(Product)))
                 .fix(widening(Product, Unit)));
  }

  std::optional<Finding> word(const Fault &Found, Analysis &Unit) override {
    if (Found.Kind != FaultKind::IndexOverflow)
      return std::nullopt;
    const auto *Index = dyn_cast_or_null<Expr>(syntaxOf(Found.Main.At));
    return Finding(placeOf(Found.Main.At),
                   formatv("{0} comes to {1} in {2}, which wraps in 32 bits",
                           quotedText(Found.Main.At, Unit), Found.Amount,
                           threadAndBlockOf(Found.Main)))
        .fix(widening(Index, Unit))
        .note(placeOf(Found.Related), "the wrapped index is used here");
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

  const bool Strict = flagOption("Strict");
};

} // namespace

DEFINE_CHECK(IndexOverflow)

} // namespace cudatidy
