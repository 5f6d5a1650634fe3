#include "analysis/host/Traits.h"
#include "analysis/api/Standard.h"

namespace cudatidy::host {

bool takesStatus(const FunctionDecl *Function) {
  return llvm::any_of(Function->parameters(), [](const ParmVarDecl *Each) {
    const QualType Type = Each->getType();
    return api::statusLibrary(Type) != api::Library::None ||
           (Type->isReferenceType() &&
            (Type->isRValueReferenceType() ||
             Type->getPointeeType().isConstQualified()) &&
            api::statusLibrary(Type->getPointeeType()) != api::Library::None);
  });
}

static bool isLocalVariable(const Expr *E) {
  const auto *Name = dyn_cast<DeclRefExpr>(E->IgnoreParens());
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  return Variable && Variable->hasLocalStorage() &&
         !Variable->getType()->isReferenceType();
}

void Traits::scan(const FunctionDecl *Definition, const Program &Code,
                  const api::Table &Api) {
  const QualType Returned = Definition->getReturnType();
  bool IsRelevant = false;
  bool MayKeep = !Code.isWhole(Definition) ||
                 isa<CXXConstructorDecl>(Definition) ||
                 !(Returned->isVoidType() || Returned->isArithmeticType());
  walk(Definition, [&](const Stmt *Node) {
    IsRelevant |= isa<CXXNewExpr, CXXDeleteExpr, CUDAKernelCallExpr>(Node);
    if (const auto *Call = dyn_cast<CallExpr>(Node)) {
      const FunctionDecl *Callee = calleeOf(Call);
      const api::Function *Row = Api.find(Callee);
      Pins |= Row && Row->Does == api::Effect::Pin;
      IsRelevant |=
          api::statusLibrary(Callee ? Callee->getReturnType()
                                    : Call->getType()) != api::Library::None ||
          (Row && Row->Resource != api::Family::None);
      MayKeep |= !Row && !Code.definitionOf(Callee) &&
                 (!Callee || Code.isUserCode(Callee) ||
                  (!api::keepsNoPointer(Callee) &&
                   llvm::any_of(Call->arguments(), [](const Expr *Argument) {
                     return !Argument->getType()->isArithmeticType();
                   })));
    } else if (const auto *Binary = dyn_cast<BinaryOperator>(Node)) {
      MayKeep |= Binary->getOpcode() == BO_Assign &&
                 !Binary->getType()->isArithmeticType() &&
                 !isLocalVariable(Binary->getLHS());
    } else if (const auto *Member = dyn_cast<MemberExpr>(Node)) {
      AsksForPageable |= api::asksForPageableAccess(Member->getMemberDecl());
    } else if (const auto *Name = dyn_cast<DeclRefExpr>(Node)) {
      AsksForPageable |= api::asksForPageableAccess(Name->getDecl());
    }
    return true;
  });
  if (IsRelevant)
    Relevant.insert(Definition);
  if (MayKeep)
    Keeping.insert(Definition);
}

Traits::Traits(const Program &Code, const api::Table &Api) {
  llvm::DenseMap<const FunctionDecl *, SmallVector<const FunctionDecl *, 2>>
      Users;
  for (const FunctionDecl *Definition : Code.functions()) {
    if (!runsOnHost(Definition))
      continue;
    scan(Definition, Code, Api);
    for (const FunctionDecl *Used : Code.usedBy(Definition))
      Users[Used].push_back(Definition);
  }
  for (llvm::SetVector<const FunctionDecl *> *Marked : {&Relevant, &Keeping})
    for (size_t I = 0; I < Marked->size(); ++I)
      Marked->insert_range(Users.lookup((*Marked)[I]));
}

} // namespace cudatidy::host
