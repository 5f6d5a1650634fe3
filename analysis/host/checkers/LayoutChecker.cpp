// Finds a tensor that a kernel takes for something that it need not be.

#include "analysis/host/checkers/Checkers.h"
#include "analysis/host/checkers/Operators.h"
#include "analysis/models/ClassRows.h"

namespace cudatidy::host {
namespace {

class LayoutChecker : public Checker {
public:
  void beginEntry() override {
    Unchecked.clear();
    HandedOver.clear();
  }

  void onLaunch(Path &P, const LaunchCall &Call) override {
    for (const LaunchPart *Each : Call.Scalars) {
      const Tensor *Given = Each->isPointer() ? tensorAt(Each->Held) : nullptr;
      if (!Given || !Given->Taken || !Each->Use.Certain)
        continue;
      BadLayout Found{nameOfValue(Each->Held->Root), Call.At, Given->Taken};
      const ir::Type &Element = *Each->Holder->Of->Element;
      if (const models::ScalarType *Held = mistakenType(P, *Given, Element)) {
        Found.Holds = Held->Name;
        Found.ReadAs = &Element;
        R->report(R->Facts.BadLayouts, Found, Found.Taken);
      } else if (Given->Parameter && isIndexed(*Each->Use.Certain) &&
                 answersFor(*R, P, *Given)) {
        Found.Access = Each->Use.Certain;
        Unchecked.insert({Given, Found});
      }
    }
  }

  // What is given a tensor may test it.
  void beforeUnseenCall(Path &P, const Call &Made,
                        ArrayRef<Value> Operands) override {
    if (!R->Unit.Traits.usesTensors())
      return;
    for (const auto [Written, Given] :
         llvm::zip(Made.Written, Operands.drop_front(Made.HasObject)))
      if (Written->isByAddress())
        HandedOver.insert(parameterBehind(*R, Given->Root));
  }

  // One operator gets one warning.
  void endEntry(bool IsFinished) override {
    for (const auto &[Given, Found] : Unchecked)
      if (IsFinished && !R->LacksCode && !Given->IsLayoutRead &&
          !HandedOver.contains(Given->Parameter))
        return R->report(R->Facts.BadLayouts, Found, Found.Taken->seenFrom(0));
  }

private:
  /// A tensor of one element has no layout to get wrong:
  ///
  ///   if (*found_inf) return;
  static bool isIndexed(const Node &Access) {
    return !Access.Operands.empty() && Access[0] &&
           Access[0]->Is == Op::Offset && !(*Access[0])[1]->constant();
  }

  /// Bytes, bit patterns and vectors are read as other types on purpose. What
  /// is left is an integer or a real number of the wrong width.
  static const models::ScalarType *
  mistakenType(const Path &P, const Tensor &Given, const ir::Type &Element) {
    const std::optional<int64_t> Type = P.Known.number(Given.Type);
    const models::ScalarType *Held =
        Type ? models::findScalarType(*Type) : nullptr;
    const bool IsFloat = Element.Is == ir::Type::Float;
    return Held && Held->Bytes >= 4 && Held->IsFloat == IsFloat &&
                   (IsFloat ||
                    (Element.Is == ir::Type::Integer && Element.IsSigned)) &&
                   Element.size() >= 4 && Element.size() != Held->Bytes
               ? Held
               : nullptr;
  }

  llvm::MapVector<const Tensor *, BadLayout> Unchecked;
  llvm::DenseSet<const ir::Variable *> HandedOver;
};

} // namespace

void addLayoutChecker(Dispatcher &Events) { Events.add<LayoutChecker>(); }

} // namespace cudatidy::host
