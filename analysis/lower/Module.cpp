#include "analysis/lower/Module.h"
#include "analysis/lower/Statements.h"
#include "analysis/syntax/MissingCode.h"
#include "clang/AST/ASTLambda.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/TimeProfiler.h"

namespace cudatidy::lower {

/// A lambda belongs to the function around it, and an unused function with
/// internal linkage in a header to the other files that include it.
static bool isRoot(const FunctionDecl *Function, const Program &Code) {
  return !Code.areCallersVisible(Function) && !isLambdaCallOperator(Function) &&
         (Function->isExternallyVisible() ||
          Code.context().getSourceManager().isInMainFile(
              Function->getLocation()));
}

Module::Module(const Program &Code, const models::UserFunctions &Named)
    : Code(Code), Api(Named) {
  const SourceManager &Sources = context().getSourceManager();
  for (const FunctionDecl *Each : Code.functions())
    Whole.Functions.push_back(
        {Declarations.function(Each), Code.isUsed(Each), isRoot(Each, Code),
         Code.mayLackCallers(Each),
         Sources.getDecomposedExpansionLoc(Each->getLocation())
             .first.getHashValue()});
  for (const FunctionDecl *Each : Code.leftOut())
    Whole.LeftOut.push_back(Declarations.function(Each));
  Whole.KernelEffort = Code.kernelEffort();
  Whole.IsCuda = context().getLangOpts().CUDA;
  Whole.HasPerThreadStreams = models::hasPerThreadDefaultStream(context());
}

void Module::name(ir::Entity &Made, const ValueDecl *Declared, QualType Type) {
  Made.Of = Types.of(Type);
  if (!Declared)
    return;
  if (Declared->getIdentifier())
    Made.Name = Declared->getName();
  else if (isa<FunctionDecl>(Declared))
    Made.Name = keep(Declared->getNameAsString());
  Made.Loc = Declared->getLocation();
  Made.From = Syntax.add(Declared);
}

const ir::Body *Module::bodyOf(const ir::Function &Of) {
  const FunctionDecl *Definition = Code.definitionOf(Syntax.of(&Of));
  if (!Definition)
    return Whole.Others ? Whole.Others->bodyOf(Of) : nullptr;
  const llvm::TimeTraceScope Timed("Lower");
  auto *Made = create<ir::Body>();
  Frame Lowering(*this, Of, Definition, *Made);
  Lowering.finish(lowerBody(Lowering));
  Made->IsWhole = Code.isWhole(Definition) && !Made->IsCutOff;
  Made->MayLackDeviceCode =
      Made->IsCutOff || (!Made->IsWhole && hidesDeviceCode(Definition));
  return Made;
}

std::string Module::spellingOf(const ir::Type &Of) {
  if (const QualType Written = Syntax.of(&Of); !Written.isNull())
    return Written.getUnqualifiedType().getAsString(
        context().getPrintingPolicy());
  return Of.Element->spelling() + (Of.isPointer() ? " *" : " &");
}

} // namespace cudatidy::lower
