#include "analysis/lower/Bundles.h"
#include "analysis/models/Bundles.h"

namespace cudatidy::lower {

using models::PartPath;
using models::SpanParts;

static QualType typeAt(const PartPath &Path) {
  return Path.back().Member->getType();
}

static Code addressAt(Frame &F, const Expr *At, Code Object,
                      const PartPath &Path) {
  TypeTable &Types = F.Owner.Types;
  for (const models::PartStep &Step : Path)
    Object = F.Build.member(At, Object,
                            Step.Member ? Types.field(Step.Member)
                                        : Types.base(Step.Derived, Step.Base));
  return Object;
}

static Code setAt(Frame &F, const Expr *At, Code Object, const PartPath &Path,
                  Code Value) {
  return F.Build.store(At, F.Build.type(typeAt(Path)),
                       addressAt(F, At, Object, Path), Value, ir::Initializes);
}

/// Whether no constructor of an element has any work to do.
static bool arePlain(Frame &F, ArrayRef<PartPath> Elements) {
  return !Elements.empty() && llvm::all_of(Elements, [&](const PartPath &Each) {
    return typeAt(Each).isTriviallyCopyableType(F.context());
  });
}

/// Sets the tuple at \p Address from one value for each element, or gives null.
static Code fillTuple(Frame &F, const Expr *Whole, Code Address,
                      ArrayRef<const Expr *> Values) {
  Builder &Build = F.Build;
  const auto Elements = models::elementsOfTuple(Whole->getType());
  auto IsStoredAsItIs = [&](const PartPath &Element, const Expr *Given) {
    return ASTContext::hasSameUnqualifiedType(typeAt(Element),
                                              Given->getType()) ||
           (Build.type(typeAt(Element))->isArithmetic() &&
            Build.type(Given->getType())->isArithmetic());
  };
  if (!arePlain(F, Elements) || !llvm::equal(Elements, Values, IsStoredAsItIs))
    return nullptr;
  SmallVector<Code, 4> Parts;
  for (const auto [Element, Given] : llvm::zip(Elements, Values)) {
    const ir::Type *Of = Build.type(typeAt(Element));
    Parts.push_back(
        Of->isAggregate()
            ? Build.copy(Given, addressAt(F, Given, Address, Element), Given,
                         lowerAddress(F, Given), Of, ir::Initializes)
            : setAt(F, Given, Address, Element,
                    Build.convert(Given, Build.type(Given->getType()), Of,
                                  lowerValue(F, Given))));
  }
  Parts.push_back(Address);
  return Build.sequence(Whole, Parts);
}

namespace {

/// The span at Object, as the expression At reads it.
struct Span {
  Code data() const { return read(Parts.Data); }
  Code length() const {
    return Parts.Length.empty() ? F.Build.constant(At, sizeType(), Parts.Extent)
                                : read(Parts.Length);
  }
  Code element(Code Index) const {
    return F.Build.offset(At, data(), Index,
                          F.Build.type(typeAt(Parts.Data))->Element);
  }
  Code set(Code Data, Code Length) const {
    return F.Build.sequence(
        At, {setAt(F, At, Object, Parts.Data, Data),
             Parts.Length.empty() ? Length
                                  : setAt(F, At, Object, Parts.Length, Length),
             Object});
  }
  Code read(const PartPath &Path) const {
    return F.Build.load(At, F.Build.type(typeAt(Path)),
                        addressAt(F, At, Object, Path));
  }
  const ir::Type *sizeType() const {
    return F.Build.type(F.context().getSizeType());
  }

  Frame &F;
  const Expr *At;
  Code Object;
  const SpanParts &Parts;
};

} // namespace

/// A span of a pointer and a length, or of another span.
static Code constructSpan(Frame &F, Code Address,
                          const CXXConstructExpr *Construct,
                          const SpanParts &Parts) {
  const Span Made{F, Construct, Address, Parts};
  const Expr *First = Construct->getArg(0);
  if (Construct->getNumArgs() == 2 && First->getType()->isPointerType() &&
      Construct->getArg(1)->getType()->isIntegerType())
    return Made.set(lowerValue(F, First), lowerValue(F, Construct->getArg(1)));
  const std::optional<SpanParts> Others = models::partsOfSpan(First->getType());
  if (!Others)
    return nullptr;
  return F.withAlias(First, First->getType(), lowerAddress(F, First),
                     [&](Code Alias) {
                       const Span Source{F, First, Alias, *Others};
                       return Made.set(Source.data(), Source.length());
                     });
}

Code lowerBundleConstruction(Frame &F, Code Address,
                             const CXXConstructExpr *Construct) {
  const QualType Type = Construct->getType();
  if (Construct->getNumArgs() == 0)
    return nullptr;
  if (const std::optional<SpanParts> Parts = models::partsOfSpan(Type))
    return constructSpan(F, Address, Construct, *Parts);
  const Expr *First = Construct->getArg(0);
  if (Construct->getConstructor()->isCopyOrMoveConstructor() &&
      arePlain(F, models::elementsOfTuple(Type)))
    return F.Build.copy(Construct, Address, First, lowerAddress(F, First),
                        F.Build.type(Type), ir::Initializes);
  return fillTuple(F, Construct, Address,
                   {Construct->getArgs(), Construct->getNumArgs()});
}

static std::optional<Lowered> lowerSpanMethod(Frame &F, const CallExpr *Call,
                                              const CXXMethodDecl *Method,
                                              const SpanParts &Parts,
                                              Code Result) {
  Builder &Build = F.Build;
  const StringRef Name = Method->getIdentifier() ? Method->getName() : "";
  const bool IsSubscript = Method->getOverloadedOperator() == OO_Subscript;
  const auto *OnObject = dyn_cast<CXXMemberCallExpr>(Call);
  // lowerCall comes back with a place for a part of the span.
  const std::optional<SpanParts> Slice =
      Result && Call->getNumArgs() > 0 && (Name == "subspan" || Name == "first")
          ? models::partsOfSpan(Call->getType())
          : std::nullopt;
  if (!IsSubscript && !(OnObject && (Slice || Name == "data" ||
                                     Name == "size" || Name == "size_bytes")))
    return std::nullopt;
  const Expr *Object =
      OnObject ? OnObject->getImplicitObjectArgument() : Call->getArg(0);
  const Code Address = Object->getType()->isPointerType()
                           ? lowerValue(F, Object)
                           : lowerAddress(F, Object);
  const Expr *Last =
      Call->getNumArgs() ? Call->getArg(Call->getNumArgs() - 1) : nullptr;
  auto Use = [&](Code Alias) {
    const Span Read{F, Call, Alias, Parts};
    if (IsSubscript)
      return Read.element(lowerValue(F, Last));
    if (Name == "data")
      return Read.data();
    if (Name == "size")
      return Read.length();
    const ir::Type *Size = Read.sizeType();
    if (!Slice)
      return Build.binary(
          Call, Size, ir::Operation::Multiply, Read.length(),
          Build.constant(Call, Size,
                         Build.type(typeAt(Parts.Data))->Element->size()),
          ir::IsModelled);
    const Span Made{F, Call, Result, *Slice};
    if (Name == "first")
      return Made.set(Read.data(), lowerValue(F, Last));
    const Expr *Start = Call->getArg(0);
    return F.withAlias(
        Start, Start->getType(), lowerAddress(F, Start), [&](Code Place) {
          const Code Offset = Build.load(Start, Size, Place);
          return Made.set(Read.element(Offset),
                          isa<CXXDefaultArgExpr>(Last)
                              ? Build.binary(Call, Size,
                                             ir::Operation::Subtract,
                                             Read.length(), Offset)
                              : lowerValue(F, Last));
        });
  };
  return Lowered{
      F.withAlias(Call, F.context().getCanonicalTagType(Method->getParent()),
                  Address, Use),
      IsSubscript || Slice.has_value()};
}

std::optional<Lowered> lowerBundleCall(Frame &F, const CallExpr *Call,
                                       const FunctionDecl *Callee,
                                       Code Result) {
  if (Call->isTypeDependent())
    return std::nullopt;
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Callee)) {
    const std::optional<SpanParts> Parts = models::partsOfSpan(
        F.context().getCanonicalTagType(Method->getParent()));
    return Parts ? lowerSpanMethod(F, Call, Method, *Parts, Result)
                 : std::nullopt;
  }
  if (Result && models::makesTuple(Callee))
    if (const Code Made =
            fillTuple(F, Call, Result, {Call->getArgs(), Call->getNumArgs()}))
      return Lowered{Made, true};
  const std::optional<unsigned> Index = models::indexOfGet(Callee);
  if (!Index || Call->getNumArgs() != 1 || !Call->isGLValue())
    return std::nullopt;
  const Expr *Whole = Call->getArg(0);
  const auto Elements = models::elementsOfTuple(Whole->getType());
  if (!arePlain(F, Elements) || *Index >= Elements.size())
    return std::nullopt;
  return Lowered{addressAt(F, Call, lowerAddress(F, Whole), Elements[*Index]),
                 true};
}

} // namespace cudatidy::lower
