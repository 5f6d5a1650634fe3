#include "driver/nvcc/OwnHeaders.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Lex/PreprocessorOptions.h"

using namespace clang;

namespace cudatidy::nvcc {

bool isInOwnHeader(SourceLocation Loc, const Preprocessor &PP) {
  const SourceManager &Sources = PP.getSourceManager();
  const StringRef File = Sources.getFilename(Sources.getExpansionLoc(Loc));
  return File.starts_with(
             PP.getHeaderSearchInfo().getHeaderSearchOpts().ResourceDir) ||
         File.contains("/lib/cuda-tidy/");
}

namespace {

class Shield : public PPCallbacks {
public:
  explicit Shield(Preprocessor &PP) : PP(PP) {}

  void FileChanged(SourceLocation Loc, FileChangeReason,
                   SrcMgr::CharacteristicKind, FileID) override {
    while (!Hidden.empty())
      Hidden.pop_back_val()->setHasMacroDefinition(true);
    if (!isInOwnHeader(Loc, PP))
      return;
    for (const StringRef Given :
         llvm::make_first_range(PP.getPreprocessorOpts().Macros)) {
      IdentifierInfo *Name =
          PP.getIdentifierInfo(Given.substr(0, Given.find_first_of("=(")));
      // A reserved name is meant for the compiler's headers.
      if (const MacroInfo *Macro = PP.getMacroInfo(Name);
          Macro && !Given.starts_with("_") &&
          PP.getSourceManager().isWrittenInCommandLineFile(
              Macro->getDefinitionLoc())) {
        Name->setHasMacroDefinition(false);
        Hidden.push_back(Name);
      }
    }
  }

private:
  Preprocessor &PP;
  SmallVector<IdentifierInfo *> Hidden;
};

} // namespace

void shieldOwnHeaders(Preprocessor &PP) {
  PP.addPPCallbacks(std::make_unique<Shield>(PP));
}

} // namespace cudatidy::nvcc
