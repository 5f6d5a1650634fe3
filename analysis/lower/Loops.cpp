#include "analysis/lower/Loops.h"
#include "analysis/lower/Calls.h"
#include "analysis/lower/Statements.h"
#include "clang/AST/StmtCXX.h"

namespace cudatidy::lower {

/// The compiler's `*begin`, from which the loop's variable is initialized.
static const Expr *currentElementOf(const CXXForRangeStmt *For) {
  const Expr *Found = nullptr;
  walk(For->getLoopVariable()->getInit(), [&](const Stmt *Node) {
    const auto *Unary = dyn_cast<UnaryOperator>(Node);
    const auto *Overloaded = dyn_cast<CXXOperatorCallExpr>(Node);
    if (!Found && ((Unary && Unary->getOpcode() == UO_Deref) ||
                   (Overloaded && Overloaded->getOperator() == OO_Star)))
      Found = cast<Expr>(Node);
    return !Found;
  });
  return Found;
}

static Code askVector(Frame &F, const Stmt *At, const VarDecl *Range,
                      models::Model Does) {
  const ir::Function *Method = F.Owner.Declarations.containerMethod(Does);
  ir::Node *Made =
      F.Build.make(Op::Call, At, Method->Of,
                   {nullptr, nullptr,
                    passAddress(F, At, Range->getType().getNonReferenceType(),
                                F.Build.addressOf(At, F.local(Range)))},
                   ir::HasObject);
  Made->Named = Method;
  return Made;
}

/// The array behind the list in `for (int step : {16, 8, 4})`, or null.
static const ir::Type *bracedListOf(Frame &F, const CXXForRangeStmt *For) {
  const auto *List = dyn_cast<CXXStdInitializerListExpr>(
      For->getRangeInit()->IgnoreImplicit());
  const ir::Type *Array =
      List ? F.Build.type(List->getSubExpr()->getType()) : nullptr;
  return Array && Array->Length && Array->Element->isInteger() ? Array
                                                               : nullptr;
}

/// The address of the first element of the `std::initializer_list` at \p List.
static Code elementsOfList(Builder &Build, const Stmt *At, const ir::Type &Of,
                           Code List) {
  const ir::Field *First =
      *llvm::find_if(Of.layout().Fields, [](const ir::Field *Each) {
        return Each->Of->isPointer();
      });
  return Build.load(At, First->Of, Build.member(At, List, First));
}

/// A loop over an array, a list or a vector counts an index, which the engines
/// follow better than a pair of iterators. Null for any other range.
static Code lowerIndexedLoop(Frame &F, const CXXForRangeStmt *For) {
  Builder &Build = F.Build;
  const auto *Range = cast<VarDecl>(For->getRangeStmt()->getSingleDecl());
  const ir::Type *Of = Build.type(Range->getType().getNonReferenceType());
  const bool IsVector = Of->Standard == models::Class::Vector;
  const Expr *Current = currentElementOf(For);
  const ir::Type *List = bracedListOf(F, For);
  const std::optional<int64_t> Length = (List ? List : Of)->Length;
  if ((!IsVector && !Length) || !Current)
    return nullptr;

  const Code Init = lowerStatement(F, For->getInit());
  const Code Bound = lowerDefinition(F, Range, For);
  const ir::Variable *Counter = F.temporary(F.context().LongLongTy);
  const Code Index = Build.addressOf(For, Counter);
  ir::Node *Start = Build.statement(
      Op::Define, For,
      Build.store(For, Build.Long, Index, Build.constant(For, Build.Long, 0),
                  ir::Initializes));
  Start->Named = Counter;
  const Code Test = Build.compare(
      For, Build.Long, ir::Predicate::Less, Build.load(For, Build.Long, Index),
      IsVector ? askVector(F, For, Range, models::Model::Size)
               : Build.constant(For, Build.Long, *Length));
  const Code Whole = Build.addressOf(For, F.local(Range));
  F.Substitutes[Current] = Build.offset(
      For,
      IsVector ? askVector(F, For, Range, models::Model::Get)
      : List   ? elementsOfList(Build, For, *Of, Whole)
               : Whole,
      Build.load(For, Build.Long, Index), Build.type(Current->getType()));
  const Code Body = inScope(F, For,
                            {lowerDefinition(F, For->getLoopVariable(), For),
                             lowerSubstatement(F, For->getBody())});
  ir::Node *Step = Build.access(Op::Update, For, Build.Long,
                                {Index, Build.constant(For, Build.Long, 1)}, 0);
  Step->Detail = uint8_t(ir::Operation::Add);
  Step->Source = Build.Long;
  return inScope(F, For,
                 {Init, Bound, Start,
                  Build.statement(Op::Loop, For,
                                  {nullptr, Test, Body,
                                   Build.statement(Op::Evaluate, For, Step)})});
}

/// The test of a loop over a range whose type is not known.
static Code testUnknownRange(Frame &F, const CXXForRangeStmt *For) {
  const auto *Range = cast<VarDecl>(For->getRangeStmt()->getSingleDecl());
  return F.Build.unknown(For, F.Build.Bool, "a range of a template",
                         F.Build.addressOf(For, F.local(Range)));
}

Code lowerLoop(Frame &F, const Stmt *Loop) {
  const auto *Range = dyn_cast<CXXForRangeStmt>(Loop);
  if (const Code Indexed = Range ? lowerIndexedLoop(F, Range) : nullptr)
    return Indexed;
  const LoopParts Written = partsOf(Loop);
  SmallVector<Code, 5> Parts;
  for (const Stmt *Part : Written.Start)
    Parts.push_back(lowerStatement(F, Part));
  const Code BeforeTest = lowerStatement(F, Written.TestVariable);
  Code Test = Written.Test ? lowerCondition(F, Written.Test)
              : Range      ? testUnknownRange(F, Range)
                           : nullptr;
  if (Test && truthOf(Test) == true)
    Test = nullptr;
  const Code Element = lowerStatement(F, Written.Element);
  const Code Body =
      inScope(F, Loop, {Element, lowerSubstatement(F, Written.Body)});
  const bool IsDependent = Written.Test && Written.Test->isValueDependent();
  Parts.push_back(F.Build.statement(
      Op::Loop, Loop, {BeforeTest, Test, Body, lowerStatement(F, Written.Step)},
      (isa<DoStmt>(Loop) ? ir::TestsLast : 0) |
          (IsDependent ? ir::IsDependent : 0)));
  // A variable in the test is defined anew in each round.
  return BeforeTest ? F.Build.statement(Op::Block, Loop,
                                        llvm::filter_to_vector(
                                            Parts, [](Code C) { return C; }))
                    : inScope(F, Loop, Parts);
}

} // namespace cudatidy::lower
