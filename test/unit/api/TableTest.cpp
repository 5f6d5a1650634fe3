// Holds the API table against the declarations in a file:
//   api-table-test FILE [COMPILER FLAGS]

#include "analysis/models/Table.h"
#include "analysis/models/Rows.h"
#include "clang/Frontend/ASTUnit.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/Support/Regex.h"

using namespace clang;
using namespace cudatidy::models;

namespace {

bool isExcluded(StringRef Name) {
  return llvm::any_of(exclusions(), [&](const Exclusion &Each) {
    return !Each.Reason.empty() &&
           llvm::is_contained(llvm::split(Each.Names, ' '), Name);
  });
}

bool isAddress(QualType Type) {
  return Type->isPointerType() || Type->isReferenceType() ||
         Type->isDependentType() || Type.getAsString() == "CUdeviceptr";
}

bool fits(Role Which, QualType Type) {
  switch (Which) {
  case Role::New:
  case Role::OldPlace:
  case Role::Config:
  case Role::Arguments:
    return Type->isPointerType() &&
           Type->getPointeeType().isConstQualified() == (Which == Role::Config);
  case Role::Old:
  case Role::Handle:
    return isAddress(Type) ||
           (Type->isIntegerType() && Type->isTypedefNameType());
  case Role::Stream:
    return isStream(Type);
  case Role::Event:
  case Role::LaterEvent:
    return nounFor(Type) == "event";
  case Role::Grid:
  case Role::Block:
    return isDim3(Type);
  case Role::Kind:
    return Type->isEnumeralType();
  case Role::Callback:
    return Type->isFunctionPointerType();
  case Role::Location:
  case Role::Attributes:
    return Type->getPointeeOrArrayElementType()->isRecordType();
  case Role::Kernel:
  case Role::FirstArgument:
  case Role::Kept:
  case Role::Data:
    return isAddress(Type);
  default:
    return Type->isIntegerType();
  }
}

struct Auditor {
  void complain(const FunctionDecl *Function, const Twine &Fault) {
    llvm::errs() << Function->getName() << ": " << Fault << "\n";
    ++Faults;
  }

  void checkArguments(const FunctionDecl *Declared, const Function &Row) {
    auto TypeOf = [&](unsigned Index) {
      return Index < Declared->getNumParams()
                 ? Declared->getParamDecl(Index)->getType()
                 : Declared->getASTContext().VoidTy;
    };
    for (int Index = 0; Index < RoleCount; ++Index) {
      const auto Which = static_cast<Role>(Index);
      if (const auto At = Row.argument(Which); At && !fits(Which, TypeOf(*At)))
        complain(Declared, "argument " + Twine(*At) + " does not fit its role");
    }
    for (const Access &Use : Row.Accesses) {
      const QualType Type = TypeOf(Use.Argument);
      if (!isAddress(Type) ||
          (Use.Writes && Use.In != Space::Symbol && Type->isPointerType() &&
           Type->getPointeeType().isConstQualified()))
        complain(Declared,
                 "argument " + Twine(Use.Argument) + " is no such buffer");
    }
  }

  void check(const FunctionDecl *Declared) {
    static const llvm::Regex Lifetime(
        "^(cu|nccl|nvrtc).*(Create|Destroy|[Aa]lloc|Free)");
    const StringRef Name = plainName(Declared);
    const Function *Row = Api.find(Declared);
    if (Row) {
      ++Described;
      checkArguments(Declared, *Row);
    }
    const bool IsCovered =
        Row && (Row->Resource != Family::None || Row->Does == Effect::Reset);
    if (Lifetime.match(Name) && !IsCovered && !isExcluded(Name))
      complain(Declared, "is neither in the table nor excluded with a reason");
    if (Row && Row->Status != Library::None && Row->Resource != Family::None &&
        !Row->argument(Role::New) && !Row->argument(Role::Old) &&
        !Row->argument(Role::OldPlace))
      complain(Declared, "does not say which argument is the resource");
  }

  void checkAll(const DeclContext *Scope) {
    for (const Decl *Each : Scope->decls())
      if (const auto *Block = dyn_cast<LinkageSpecDecl>(Each))
        checkAll(Block);
      else if (const FunctionDecl *Function = Each->getAsFunction())
        check(Function);
  }

  Table Api;
  unsigned Faults = 0, Described = 0;
};

} // namespace

int main(int Count, char **Arguments) {
  const std::unique_ptr<ASTUnit> Unit = tooling::buildASTFromCodeWithArgs(
      "#include \"" + std::string(Arguments[1]) + "\"",
      {Arguments + 2, Arguments + Count});
  if (!Unit || Unit->getDiagnostics().hasErrorOccurred())
    return 1;
  Auditor Audit;
  Audit.checkAll(Unit->getASTContext().getTranslationUnitDecl());
  llvm::outs() << Audit.Described << " functions are described\n";
  return Audit.Faults > 0 || Audit.Described == 0;
}
