// Reports a fill whose value is not the byte that it will be taken for.

#include "analysis/models/Table.h"
#include "checks/HostWords.h"

namespace cudatidy {
namespace {

const Expr *argumentOf(const CallExpr *Call, const models::Function &Row,
                       models::Role Which) {
  const std::optional<unsigned> Index = Row.argument(Which);
  return Index && *Index < Call->getNumArgs()
             ? Call->getArg(*Index)->IgnoreParenImpCasts()
             : nullptr;
}

std::optional<double> constantOf(const Expr *E, const ASTContext &Context) {
  Expr::EvalResult Result;
  if (E->isValueDependent() || !E->EvaluateAsRValue(Result, Context))
    return std::nullopt;
  if (Result.Val.isInt())
    return Result.Val.getInt().roundToDouble(Result.Val.getInt().isSigned());
  if (!Result.Val.isFloat())
    return std::nullopt;
  llvm::APFloat Real = Result.Val.getFloat();
  bool Rounded = false;
  Real.convert(llvm::APFloat::IEEEdouble(), llvm::APFloat::rmTowardZero,
               &Rounded);
  return Real.convertToDouble();
}

bool hasSizeof(const Expr *E) {
  bool Found = false;
  walk(E, [&](const Stmt *Node) {
    return !(Found |= isa<UnaryExprOrTypeTraitExpr>(Node));
  });
  return Found;
}

bool isSize(const Expr *E) {
  return hasSizeof(E) && E->getType()->isIntegerType();
}

/// Every caller of a helper may pass 0.
bool isParameter(const Expr *E) {
  const auto *Name = dyn_cast<DeclRefExpr>(E);
  return Name && isa<ParmVarDecl>(Name->getDecl());
}

/// Such as 0xFFFFFFFF, which comes out as it is written.
bool repeatsByte(double Number) {
  constexpr uint32_t EveryByte = 0x01010101;
  if (Number < INT32_MIN || Number > UINT32_MAX)
    return false;
  const auto Word = static_cast<uint32_t>(static_cast<int64_t>(Number));
  return Word == (Word & UINT8_MAX) * EveryByte || Word == UINT16_MAX;
}

class SuspiciousMemsetCheck : public CudaCheck {
public:
  using CudaCheck::CudaCheck;

private:
  void examine(Analysis &Unit) override {
    const models::Table Api;
    for (const FunctionDecl *Function : Unit.program().functions())
      for (const CallExpr *Call : Unit.program().callsIn(Function))
        if (const models::Function *Row = Api.find(calleeOf(Call));
            Row && Row->Does == models::Effect::Fill &&
            Row->Status != models::Library::None)
          if (const Expr *Value = argumentOf(Call, *Row, models::Role::Value))
            judge(Call, Value, argumentOf(Call, *Row, models::Role::Bytes),
                  Unit.program());
  }

  void judge(const CallExpr *Call, const Expr *Value, const Expr *Bytes,
             const Program &Code) {
    const std::optional<double> Number = constantOf(Value, Code.context());
    const std::string Text = Code.textOf(Value), Callee = calleeIn(Call);
    if (Number == 0 || Number == -1)
      return;
    if (Bytes && (constantOf(Bytes, Code.context()) == 0 ||
                  (isSize(Value) && !hasSizeof(Bytes))))
      report(
          Finding(placeOf(Call),
                  formatv("the value and the size of {0} look swapped: it sets "
                          "'{1}' bytes to '{2}'",
                          Callee, Code.textOf(Bytes), Text)));
    else if (Value->getType()->isRealFloatingType() &&
             !Value->isInstantiationDependent() &&
             (Number || !isParameter(Value)))
      report(Finding(Value->getBeginLoc(),
                     formatv("{0} sets every byte, so no element will hold the "
                             "floating-point value '{1}'",
                             Callee, Text)));
    else if (Number && (*Number < INT8_MIN || *Number > UINT8_MAX) &&
             !repeatsByte(*Number))
      report(Finding(Value->getBeginLoc(),
                     formatv("{0} uses only the lowest byte of '{1}', and sets "
                             "every byte to it",
                             Callee, Text)));
  }
};

} // namespace

DEFINE_CHECK(SuspiciousMemset)

} // namespace cudatidy
