// Gives the engines a stream for the functions that `--function` names.

#include "driver/lint/Dumping.h"
#include "analysis/ir/Print.h"
#include "analysis/lower/Origins.h"
#include "driver/project/Options.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

namespace cudatidy::lint {

namespace cl = llvm::cl;

static cl::opt<DumpKind>
    Wanted("dump", cl::desc("Print what the analysis sees, and no findings"),
           cl::values(clEnumValN(DumpKind::Ir, "ir", "the lowered code"),
                      clEnumValN(DumpKind::Paths, "paths",
                                 "the paths through host code"),
                      clEnumValN(DumpKind::Launches, "launches",
                                 "what is known of each launch"),
                      clEnumValN(DumpKind::Trace, "trace",
                                 "the accesses and barriers of each kernel")),
           cl::cat(project::optionCategory()));

static cl::opt<std::string>
    OnlyFunction("function", cl::value_desc("name"),
                 cl::desc("With --dump, print only this function"),
                 cl::cat(project::optionCategory()));

namespace {

class Printer : public Dump {
public:
  Printer(const SourceManager &Sources, raw_ostream &Out)
      : Sources(Sources), Out(Out) {}

  raw_ostream *streamFor(DumpKind What, const ir::Function &Of) override {
    const FunctionDecl *Declared = declarationOf(&Of);
    const bool IsChosen =
        OnlyFunction.empty() || Of.Name == OnlyFunction ||
        (Declared && Declared->getQualifiedNameAsString() == OnlyFunction);
    return What == Wanted && IsChosen ? &Out : nullptr;
  }

  std::string describe(SourceLocation Loc) const override {
    const clang::PresumedLoc At =
        Sources.getPresumedLoc(Sources.getFileLoc(Loc));
    if (At.isInvalid())
      return "an unknown place";
    return llvm::formatv("{0}:{1}:{2}",
                         llvm::sys::path::filename(At.getFilename()),
                         At.getLine(), At.getColumn());
  }

private:
  const SourceManager &Sources;
  raw_ostream &Out;
};

} // namespace

bool isDumping() { return Wanted.getNumOccurrences() > 0; }

void dump(ASTContext &AST, const AnalysisOptions &Given) {
  // Several files are analysed at once, so each is printed in one piece.
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  Printer Chosen(AST.getSourceManager(), Out);
  Analysis Watched(AST, Given, &Chosen);
  for (const ir::Definition &Each : Watched.unit().Functions)
    if (Chosen.streamFor(DumpKind::Ir, *Each.Defined) && Each.Defined->body())
      ir::print(*Each.Defined, Out);
  std::ignore = Watched.kernelFaults();
  llvm::outs() << Text;
  llvm::outs().flush();
}

} // namespace cudatidy::lint
