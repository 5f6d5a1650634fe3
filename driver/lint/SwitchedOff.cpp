// Weighs the code that a parse skipped against the code that it saw.

#include "driver/lint/SwitchedOff.h"
#include "driver/lint/Conditions.h"
#include "driver/nvcc/Inference.h"
#include "clang/Lex/Preprocessor.h"

using namespace llvm;
namespace tok = clang::tok;

namespace cudatidy::lint {
namespace {

using Tokens = ArrayRef<nvcc::RawToken>;

/// What a part of a file holds, directives aside.
struct Code {
  void add(Tokens Stretch);

  size_t Size = 0; ///< In tokens.
  bool HasFunctionBody = false;
  bool HasKernels = false;
  bool NamesCuda = false;
};

/// A branch that the preprocessor came to and did not take.
struct Branch {
  /// Those of its chain, from the `#if` to its own.
  SmallVector<Tokens, 2> Directives;
  size_t Size = 0;
};

} // namespace

void Code::add(Tokens Stretch) {
  Size += Stretch.size();
  bool AfterParameters = false;
  for (const nvcc::RawToken &Token : Stretch) {
    HasKernels |= Token.Text == "__global__" || Token.Text == "<<<";
    NamesCuda |= HasKernels || nvcc::isCudaName(Token.Text);
    HasFunctionBody |= AfterParameters && Token.Kind == tok::l_brace;
    AfterParameters = Token.Kind == tok::r_paren ||
                      (AfterParameters && Token.Kind != tok::semi);
  }
}

/// What is left may be declarations, stubs, or a version for the CPU.
static bool comesToNothing(const Code &Shown, const Code &Hidden) {
  const bool LosesCuda = Hidden.NamesCuda && !Shown.NamesCuda;
  return (LosesCuda && Hidden.HasKernels) ||
         (Hidden.Size > Shown.Size && (LosesCuda || !Shown.HasFunctionBody));
}

/// The last of \p Directives that has a condition, on one line.
static std::string spellGuard(ArrayRef<Tokens> Directives) {
  const auto Last =
      find_if(reverse(Directives), [](Tokens Each) { return Each.size() > 2; });
  std::string Text;
  const char *End = nullptr;
  for (const nvcc::RawToken &Token :
       Last == Directives.rend() ? Directives.back() : *Last) {
    if (Text.size() > 1 && Token.Text.begin() != End)
      Text += ' ';
    Text += Token.Text.ltrim("\\\r\n");
    End = Token.Text.end();
  }
  return Text;
}

void noteSwitchedOff(StringRef Text, const PreprocessorLog::File &Log,
                     clang::Preprocessor &PP, Source &Out) {
  const std::vector<nvcc::RawToken> All = nvcc::rawTokens(Text);
  Code Shown, Hidden;
  std::vector<Branch> Open;
  Branch Largest;
  for (Tokens Rest = All; !Rest.empty();) {
    const Tokens Stretch = nvcc::takeStretch(Rest);
    auto OffsetOf = [&](Tokens Part) -> unsigned {
      return Part.front().Text.begin() - Text.begin();
    };
    if (Stretch.front().Kind == tok::hash) {
      const StringRef Name = Stretch.size() > 1 ? Stretch[1].Text : "";
      if (Name.starts_with("if"))
        Open.emplace_back();
      if (Name == "endif" && !Open.empty())
        Open.pop_back();
      if ((Name.starts_with("if") || Name.starts_with("el")) && !Open.empty()) {
        Open.back().Directives.push_back(Stretch);
        Open.back().Size = 0;
      }
      continue;
    }
    const unsigned Offset = OffsetOf(Stretch);
    if (Log.shows(Offset)) {
      Shown.add(Stretch);
      continue;
    }
    Hidden.add(Stretch);
    // Of the branches around this code, the one at which the skipping began.
    auto BeginsSkip = [&](Tokens Directive) {
      return any_of(Log.Skipped, [&](const auto &Range) {
        return Range.first == OffsetOf(Directive) && Offset < Range.second;
      });
    };
    const auto Cause = find_if(reverse(Open), [&](const Branch &Each) {
      return any_of(Each.Directives, BeginsSkip);
    });
    if (Cause != Open.rend() && (Cause->Size += Stretch.size()) > Largest.Size)
      Largest = *Cause;
  }
  if (Largest.Size == 0 || !comesToNothing(Shown, Hidden))
    return;
  Out.Guard = spellGuard(Largest.Directives);
  Out.Ways = switchesFor(Largest.Directives, [&](StringRef Macro) {
    return PP.isMacroDefined(Macro);
  });
}

} // namespace cudatidy::lint
