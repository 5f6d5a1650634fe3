// Sets Clang up to go on after any error, and words the first one.

#include "driver/lint/Frontend.h"
#include "driver/lint/Locations.h"
#include "clang/Basic/DiagnosticFrontend.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"

using namespace clang;

namespace cudatidy::lint {

/// The cure for an error that is about a file and not about its code, or "".
static StringRef adviceOnFile(unsigned Id) {
  switch (Id) {
  case diag::err_pp_file_not_found:
    return "install or generate the header, or name its folder with "
           "--extra-arg=-I<folder>";
  case diag::err_unsupported_bom:
    return "save the file as UTF-8";
  case diag::err_cannot_open_file:
  case diag::err_fe_error_reading:
    return "make the file readable, or leave it out with --exclude";
  default:
    return "";
  }
}

/// The header or the macro whose lack an error tells of, or "". A name in
/// capitals is taken for a macro's.
static std::string missingIn(unsigned Id, StringRef Text) {
  const StringRef Name = Text.split('\'').second.split('\'').first;
  const bool IsUndeclared =
      Id == diag::err_undeclared_var_use || Id == diag::err_unknown_typename;
  return Id == diag::err_pp_file_not_found ||
                 (IsUndeclared && Name.size() > 2 && Name == Name.upper())
             ? Name.str()
             : "";
}

void Errors::HandleDiagnostic(DiagnosticsEngine::Level Level,
                              const Diagnostic &Info) {
  const SourceLocation Loc = Info.getLocation();
  auto Where = [&] {
    return Loc.isValid() ? locationOf(Loc, Info.getSourceManager())
                         : Location();
  };
  auto IsInLibrary = [&] {
    return Loc.isValid() && Info.getSourceManager().isInSystemHeader(Loc);
  };
  // An error in a library's template is shown where the user's code led to it.
  if (Level == DiagnosticsEngine::Note && WantsUsersPlace && First &&
      Loc.isValid() && !IsInLibrary()) {
    First->At = Where();
    WantsUsersPlace = false;
  }
  if (Level < DiagnosticsEngine::Error)
    return;
  WantsUsersPlace = false;
  const StringRef Advice = adviceOnFile(Info.getID());
  if (First && (LacksFile || Advice.empty()))
    return;
  SmallString<128> Text;
  Info.FormatDiagnostic(Text);
  LacksFile = !Advice.empty();
  WantsUsersPlace = IsInLibrary();
  First = {"", Where(), Text.str().str(),
           LacksFile ? Advice.str()
                     : "correct the code or, if it compiles, give its flags "
                       "with -p <build folder> or --extra-arg",
           missingIn(Info.getID(), Text)};
  if (!LacksFile && !First->Missing.empty())
    First->Advice =
        "if the build defines this macro, do so with --extra-arg=-D" +
        First->Missing + "=<value>";
}

std::shared_ptr<CompilerInvocation>
createInvocation(ArrayRef<std::string> CommandLine, cache::Recorder &Files,
                 Errors &Seen) {
  std::vector<const char *> Words;
  for (const std::string &Word : CommandLine)
    Words.push_back(Word.c_str());
  DiagnosticOptions Quiet;
  CreateInvocationOptions Options;
  Options.VFS = &Files;
  Options.Diags =
      CompilerInstance::createDiagnostics(Files, Quiet, &Seen, false);
  std::shared_ptr<CompilerInvocation> Invocation =
      clang::createInvocation(Words, Options);
  if (!Invocation || Seen.First)
    return nullptr;
  // What gcc only warns about is no error here, and no warning is worked out.
  DiagnosticOptions &Diagnostics = Invocation->getDiagnosticOpts();
  Diagnostics.Warnings = {"no-everything"};
  Diagnostics.IgnoreWarnings = true;
  Diagnostics.ShowCarets = false;
  Invocation->getLangOpts().SpellChecking = false;
  Invocation->getFrontendOpts().DisableFree = false;
  return Invocation;
}

void execute(const CompilerInvocation &Invocation, FrontendAction &Action,
             SourceCache &Files, Errors &Seen) {
  CompilerInstance Compiler(std::make_shared<CompilerInvocation>(Invocation));
  Compiler.createVirtualFileSystem(&Files);
  Compiler.createDiagnostics(&Seen, false);
  // After a fatal error Clang would instantiate no more templates.
  Compiler.getDiagnostics().setFatalsAsError(true);
  Compiler.ExecuteAction(Action);
}

} // namespace cudatidy::lint
