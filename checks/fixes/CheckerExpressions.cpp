// The expressions of a CheckerRun.

#include "checks/fixes/CheckerRun.h"
#include "clang/Basic/Builtins.h"
#include "clang/Sema/IdentifierResolver.h"

namespace cudatidy {

bool CheckerRun::holds(Fragment Condition) {
  if (const std::optional<bool> Truth = evaluate(Condition).truth())
    return *Truth;
  Out.Guessed = true;
  return Ways.choose(2);
}

CheckerRun::Value CheckerRun::evaluate(Fragment E) {
  if (E.empty() || isOver())
    return {};
  // The operators that bind least come first.
  static const std::vector<StringRef> Levels[] = {
      {","}, {"=", "?"}, {"||"}, {"&&"}, {"==", "!="}};
  for (const std::vector<StringRef> &Operators : Levels)
    if (const size_t At = findOutermost(E, Operators); At < E.size())
      return evaluateBinary(E.take_front(At), E[At], E.drop_front(At + 1));
  return evaluateOperand(E);
}

CheckerRun::Value CheckerRun::evaluateBinary(Fragment Left, StringRef Operator,
                                             Fragment Right) {
  if (Operator == "?") {
    const size_t Colon = findOutermost(Right, {":"});
    return evaluate(holds(Left)
                        ? Right.take_front(Colon)
                        : Right.drop_front(std::min(Colon + 1, Right.size())));
  }
  if (Operator == "||")
    return {holds(Left) || holds(Right)};
  if (Operator == "&&")
    return {holds(Left) && holds(Right)};
  if (Operator == "=") {
    const Value Assigned = evaluate(Right);
    if (Left.size() == 1 && Frames.back().Variables.contains(Left.front()))
      Frames.back().Variables[Left.front()] = Assigned;
    else
      passOver(Left);
    return Assigned;
  }
  const Value A = evaluate(Left), B = evaluate(Right);
  if (Operator == ",")
    return B;
  if (A.Number && B.Number)
    return {(A.Number == B.Number) == (Operator == "==")};
  // A failure is not zero, and nothing else is known of it.
  if (A.truth() && B.truth() && A.truth() != B.truth())
    return {Operator == "!="};
  return {};
}

CheckerRun::Value CheckerRun::evaluateOperand(Fragment E) {
  const StringRef First = E.front();
  Fragment Rest = E.drop_front();
  if (First == "__extension__")
    return evaluate(Rest);
  if (First == "!" || First == "not") {
    const std::optional<bool> Truth = evaluate(Rest).truth();
    return Truth ? Value{!*Truth} : Value();
  }
  if (First == "-") {
    const Value Operand = evaluate(Rest);
    return Operand.Number ? Value{-*Operand.Number} : Value();
  }
  if (First == CheckedCall && Rest.empty()) {
    ++Out.Evaluations;
    return {Fails ? std::nullopt : std::optional(0), /*IsStatus=*/true};
  }
  if (int Number = 0;
      Rest.empty() && !First.rtrim("uUlL").getAsInteger(0, Number))
    return {Number};
  if (llvm::all_of(E, [](StringRef Word) { return Word.ends_with("\""); }))
    return {};

  Rest = E;
  Fragment Name = takeName(Rest);
  if (Rest.empty())
    return valueOf(Name);
  const bool IsCast = First == "static_cast";
  if (IsCast)
    Rest = Rest.drop_front(findOutermost(Rest, {"("}));
  if (!startsWith(Rest, "("))
    return passOver(E);
  const Fragment Inside = takeBracket(Rest);
  if (!Rest.empty())
    return Name.empty() && isType(Inside) ? evaluate(Rest) : passOver(E);
  if (First == "sizeof")
    return {};
  if (Name.empty() && startsWith(Inside, "{")) {
    executeAll(Inside);
    return {};
  }
  return Name.empty() || IsCast || isType(Name) ? evaluate(Inside)
                                                : call(Name, Inside);
}

bool CheckerRun::isKeyword(StringRef Word) const {
  ASTContext &Context = Given.Code.context();
  return Context.Idents.get(Word).isKeyword(Context.getLangOpts());
}

bool CheckerRun::isType(Fragment Code) {
  Fragment Name = takeName(Code);
  if (Name.size() == 1 && isKeyword(Name.front()))
    return !llvm::is_contained(
        {"throw", "new", "delete", "sizeof", "this", "__extension__"},
        StringRef(Name.front()));
  return !Name.empty() && !Frames.back().Variables.contains(Name.front()) &&
         llvm::any_of(lookUp(Name), llvm::IsaPred<TypeDecl, ClassTemplateDecl>);
}

/// Whether \p Type is the status of another library.
bool CheckerRun::isForeign(QualType Type) const {
  return !llvm::is_contained({models::Library::None, Given.Of},
                             models::statusLibrary(Type));
}

SmallVector<const NamedDecl *, 2> CheckerRun::lookUp(Fragment Name) {
  ASTContext &Context = Given.Code.context();
  SmallVector<const NamedDecl *, 2> Found;
  auto LookIn = [&](const DeclContext *Scope) {
    for (const std::string &Word : Name) {
      if (Word == "::")
        continue;
      Found.clear();
      if (!Scope || !Scope->isLookupContext() || Scope->isTransparentContext())
        return;
      for (const NamedDecl *Each : Scope->lookup(&Context.Idents.get(Word)))
        if (llvm::none_of(Found, [&](const Decl *Other) {
              return declaresSameEntity(Other, Each->getUnderlyingDecl());
            }))
          Found.push_back(Each->getUnderlyingDecl());
      Scope = Found.empty() ? nullptr : dyn_cast<DeclContext>(Found.front());
    }
  };
  // The enumerators of a precompiled header of C are in no scope's table.
  if (!Context.getLangOpts().CPlusPlus && Name.size() == 1)
    llvm::append_range(Found, IdentifierResolver(Given.PP).decls(
                                  Given.PP.getIdentifierInfo(Name.front())));
  for (const DeclContext *Scope = Frames.back().Scope; Scope && Found.empty();
       Scope = Scope->getParent()) {
    LookIn(Scope);
    for (const UsingDirectiveDecl *Using : Scope->using_directives())
      if (Found.empty())
        LookIn(Using->getNominatedNamespace());
  }
  if (isInMacro() && !Found.empty() &&
      llvm::all_of(
          Found, [&](const Decl *Each) { return Given.Code.isUserCode(Each); }))
    llvm::append_range(Out.Names, Found);
  return Found;
}

CheckerRun::Value CheckerRun::valueOf(Fragment Name) {
  const StringRef First = Name.front();
  if (First == "true" || First == "false")
    return {First == "true"};
  if (const auto Local = Frames.back().Variables.find(First);
      Local != Frames.back().Variables.end())
    return Local->second;
  const auto Found = lookUp(Name);
  if (Found.empty()) {
    Out.IsUnhygienic |= isInMacro() && (First == "this" || !isKeyword(First)) &&
                        !Given.Code.context().Idents.get(First).getBuiltinID();
    return {};
  }
  const auto *Constant = dyn_cast<EnumConstantDecl>(Found.front());
  if (!Constant)
    return {};
  if (const auto *Enumeration = dyn_cast<EnumDecl>(Constant->getDeclContext()))
    Out.IsMistyped |=
        isForeign(Given.Code.context().getCanonicalTagType(Enumeration));
  return {Constant->getInitVal().tryExtValue()};
}

CheckerRun::Value CheckerRun::call(Fragment Name, Fragment Arguments) {
  SmallVector<Value> Values;
  for (const Fragment Argument : splitAtCommas(Arguments))
    Values.push_back(evaluate(Argument));
  if (isOver())
    return {};
  ASTContext &Context = Given.Code.context();
  if (const unsigned Id = Context.Idents.get(Name.back()).getBuiltinID();
      Id == Builtin::BI__builtin_expect && !Values.empty())
    return Values.front();

  SmallVector<const FunctionDecl *, 2> Overloads;
  for (const NamedDecl *Each : lookUp(Name))
    if (const FunctionDecl *Function = Each->getAsFunction();
        Function && runsOnHost(Function) &&
        Function->getMinRequiredArguments() <= Values.size() &&
        (Function->isVariadic() || Values.size() <= Function->getNumParams()))
      Overloads.push_back(Function);
  if (Overloads.empty())
    return passOver(Name);
  llvm::erase_if(Overloads, [&](const FunctionDecl *Function) {
    return llvm::any_of(
        llvm::zip(Values, Function->parameters()), [&](auto Pair) {
          return std::get<0>(Pair).IsStatus &&
                 isForeign(std::get<1>(Pair)->getType().getNonReferenceType());
        });
  });
  if ((Out.IsMistyped |= Overloads.empty()))
    return {};
  Out.Guessed |= Overloads.size() > 1;
  return enter(Overloads[Ways.choose(Overloads.size())], Values);
}

CheckerRun::Value CheckerRun::enter(const FunctionDecl *Callee,
                                    ArrayRef<Value> Arguments) {
  constexpr size_t MaxDepth = 6;
  if (const FunctionDecl *Definition = Given.Code.definitionOf(Callee);
      Definition && Frames.size() < MaxDepth) {
    Frames.push_back({Definition->getDeclContext()});
    for (const auto &[Index, Parameter] :
         llvm::enumerate(Definition->parameters()))
      Frames.back().Variables[Parameter->getName()] =
          Index < Arguments.size() ? Arguments[Index] : Value();
    executeAll(Preprocessed.bodyOf(Definition));
    const Value Result = Frames.back().Returned.value_or(Value());
    Frames.pop_back();
    return Result;
  }

  const models::Function *Row = Given.Api.find(Callee);
  const bool IsUsers = Given.Code.isUserCode(Callee);
  if (Callee->isNoReturn()) {
    // Only the low byte of an exit status reaches the parent process.
    const bool IsZero = !IsUsers && Arguments.size() == 1 &&
                        Arguments.front().Number.value_or(1) % 256 == 0;
    Out.Ends = IsZero ? End::StopsWithZero : End::Stops;
  } else if (((Given.IsTrusted && IsUsers) ||
              (Row && Row->Does == models::Effect::Check)) &&
             llvm::any_of(Arguments, std::mem_fn(&Value::IsStatus))) {
    Out.Ends = Fails ? End::Stops : End::None;
  } else {
    Out.Acts = true;
  }
  return {};
}

} // namespace cudatidy
