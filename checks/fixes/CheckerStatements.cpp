// The statements of a CheckerRun.

#include "checks/fixes/CheckerRun.h"

namespace cudatidy {

CheckerOutcome CheckerRun::run(Fragment Statements) {
  Frames.push_back({Given.Code.context().getTranslationUnitDecl()});
  executeAll(Statements);
  return Out;
}

bool CheckerRun::isOver() const {
  return Out.Ends != End::None || Frames.back().Returned ||
         Frames.back().Breaks;
}

void CheckerRun::executeAll(Fragment Statements) {
  while (!Statements.empty() && !isOver())
    execute(takeStatement(Statements));
}

void CheckerRun::execute(Fragment Statement) {
  if (Statement.empty() || isOver())
    return;
  const StringRef First = Statement.front();
  const Fragment Bare = Statement.drop_back(Statement.back() == ";");
  if (First == "{") {
    ++Frames.back().Blocks;
    executeAll(takeBracket(Statement));
    --Frames.back().Blocks;
  } else if (First == "if") {
    executeIf(Statement.drop_front());
  } else if (First == "do") {
    executeDo(Statement);
  } else if (First == "return") {
    const Value Result = evaluate(Bare.drop_front());
    Frames.back().Returned = Result;
    if (isInMacro())
      Out.Ends = End::Leaves;
  } else if (First == "break" || First == "continue") {
    Frames.back().Breaks = true;
    if (!Frames.back().Loops)
      Out.Ends = End::Leaves;
  } else if (llvm::is_contained({"for", "while", "switch", "try", "goto"},
                                First)) {
    passOver(Statement);
  } else if (!declare(Bare)) {
    evaluate(Bare);
  }
}

void CheckerRun::executeIf(Fragment Rest) {
  Rest = Rest.drop_front(startsWith(Rest, "constexpr"));
  Fragment Condition = takeBracket(Rest);
  ++Frames.back().Blocks;
  if (findOutermost(Condition, {";"}) < Condition.size())
    execute(takeStatement(Condition));
  if (declare(Condition))
    Condition =
        Condition.take_front(findOutermost(Condition, {"=", "{"})).take_back();
  const Fragment Then = takeStatement(Rest);
  execute(holds(Condition) ? Then : Rest.drop_front(!Rest.empty()));
  --Frames.back().Blocks;
}

void CheckerRun::executeDo(Fragment Statement) {
  Fragment Rest = Statement.drop_front();
  const Fragment Body = takeStatement(Rest);
  Rest = Rest.drop_front(!Rest.empty());
  ++Frames.back().Loops;
  execute(Body);
  --Frames.back().Loops;
  Frames.back().Breaks = false;
  if (!isOver() && evaluate(takeBracket(Rest)).truth() != false)
    passOver(Body);
}

/// Returns whether \p Declaration is one.
bool CheckerRun::declare(Fragment Declaration) {
  size_t Size = findOutermost(Declaration, {"="});
  const bool HasEquals = Size < Declaration.size();
  if (!HasEquals)
    Size = findOutermost(Declaration, {"(", "{"});
  if (Size < 2 || !isValidAsciiIdentifier(Declaration[Size - 1]) ||
      Declaration[Size - 2] == "::" ||
      !isType(Declaration.take_front(Size - 1)))
    return false;

  Fragment Initializer = Declaration.drop_front(Size + HasEquals);
  // A static variable is initialized only the first time.
  const bool IsStatic =
      findOutermost(Declaration, {"static", "thread_local"}) < Size;
  const Value First =
      IsStatic ? passOver(Initializer)
               : evaluate(HasEquals ? Initializer : takeBracket(Initializer));
  for (Fragment Type = Declaration.take_front(Size - 1); !Type.empty();) {
    const Fragment Name = takeName(Type);
    for (const NamedDecl *Each : lookUp(Name)) {
      const auto *Named = dyn_cast<TypeDecl>(Each);
      const QualType Declared =
          Named ? Given.Code.context().getTypeDeclType(Named) : QualType();
      Out.IsMistyped |= First.IsStatus && isForeign(Declared);
      // A constructor may do anything.
      Out.Acts |= !Named || Declared->isRecordType();
    }
    if (startsWith(Type, "("))
      std::ignore = takeBracket(Type);
    else if (Name.empty())
      Type.consume_front();
  }
  Frames.back().Variables[Declaration[Size - 1]] = First;
  if (isInMacro()) {
    Out.Declares.push_back(Declaration[Size - 1]);
    Out.IsUnhygienic |= Frames.back().Blocks == 0;
  }
  return true;
}

/// Notes what \p Code, which is not understood, might do.
CheckerRun::Value CheckerRun::passOver(Fragment Code) {
  Out.Acts = true;
  Out.Evaluations += 2 * llvm::count(Code, CheckedCall);
  if (llvm::is_contained(Code, "throw") ||
      (isInMacro() && (llvm::is_contained(Code, "return") ||
                       llvm::is_contained(Code, "goto"))))
    Out.Ends = End::Leaves;
  while (!Code.empty())
    if (const Fragment Name = takeName(Code); !Name.empty())
      valueOf(Name);
    else if (const StringRef Word = Code.consume_front();
             Word == "." || Word == "->")
      std::ignore = takeName(Code);
  return {};
}

} // namespace cudatidy
