#include "plugin/linked/ExtraArgs.h"
#include "clang-tidy/ClangTidyOptions.h"
#include "driver/nvcc/NvccArguments.h"
#include "driver/nvcc/Translate.h"
#include "clang/Tooling/ArgumentsAdjusters.h"

using namespace clang;

namespace cudatidy {

CompileCommand withExtraArgs(CompileCommand Translated, StringRef File) {
  const tidy::ClangTidyOptions Options =
      tidy::FileOptionsProvider({}, {}, {}).getOptions(File);
  if (Translated.CommandLine.empty() ||
      (!Options.ExtraArgsBefore && !Options.ExtraArgs))
    return Translated;
  const bool IsNvcc = llvm::any_of(Translated.CommandLine, [](StringRef Word) {
    return Word.ends_with(nvcc::DialectMacro);
  });
  using tooling::ArgumentInsertPosition;
  for (const auto &[Extra, Position] :
       {std::pair(Options.ExtraArgsBefore, ArgumentInsertPosition::BEGIN),
        {Options.ExtraArgs, ArgumentInsertPosition::END}})
    if (Extra)
      Translated.CommandLine =
          getInsertArgumentAdjuster(IsNvcc ? nvcc::respell(*Extra) : *Extra,
                                    Position)(Translated.CommandLine, File);
  // A guessed command has been completed, and need not be again.
  std::string Heuristic = std::exchange(Translated.Heuristic, "");
  Translated = translate(std::move(Translated));
  Translated.Heuristic = std::move(Heuristic);
  return Translated;
}

} // namespace cudatidy
