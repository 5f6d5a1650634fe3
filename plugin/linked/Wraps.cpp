// Every place where the linker's --wrap puts our code into clangd or
// clang-tidy. CMake reads the symbols from here. Each wrap names its test.

#include "checks/Registry.h"
#include "clang-tidy/ClangTidy.h"
#include "plugin/linked/Database.h"
#include "plugin/linked/ExtraArgs.h"
#include "plugin/linked/Severities.h"
#include "clang/Tooling/CommonOptionsParser.h"
#include "llvm/Support/JSON.h"

using namespace clang;
using namespace cudatidy;

/// Calls of \p Symbol from other object files arrive at `wrap<Name>`, which
/// reaches the original as `real<Name>`.
#define WRAP(Symbol, Result, Name, ...)                                        \
  Result real##Name(__VA_ARGS__) asm("__real_" Symbol);                        \
  Result wrap##Name(__VA_ARGS__) asm("__wrap_" Symbol);                        \
  Result wrap##Name(__VA_ARGS__)

// A file with no entry, such as a header, borrows a neighbour's command. That
// drops whatever Clang takes for an input, like the name of an options file, so
// entries are translated first. Test: test_header_of_an_nvcc_project.
WRAP("_ZN5clang7tooling27inferMissingCompileCommandsESt10unique_ptrINS0_19Compi"
     "lationDatabaseESt14default_deleteIS2_EE",
     Database, Infer, Database Entries) {
  return realInfer(translateAll(std::move(Entries)));
}

#ifdef CUDA_TIDY_CLANGD

// clangd runs only the checks in its table of fast ones.
// Test: test_finding_comes_and_goes.
WRAP("_ZN5clang6clangd15isFastTidyCheckEN4llvm9StringRefE", std::optional<bool>,
     IsFast, StringRef Check) {
  return llvm::is_contained(checkNames(), Check) ? true : realIsFast(Check);
}

// The checks are on by default. They go first, so the user's list rules.
// Test: test_configuration_rules.
WRAP("_ZN5clang6clangd21getTidyOptionsForFileEN4llvm12function_refIFvRNS_4tidy1"
     "6ClangTidyOptionsENS1_9StringRefEEEES6_",
     tidy::ClangTidyOptions, Options,
     llvm::function_ref<void(tidy::ClangTidyOptions &, StringRef)> Provider,
     StringRef File) {
  tidy::ClangTidyOptions Options = realOptions(Provider, File);
  // --clang-tidy=false leaves no provider.
  if (Provider)
    Options.Checks = "cuda-*," + Options.Checks.value_or("");
  return Options;
}

// Every command passes through CommandMangler, also one that the editor sent
// or that clangd made up. Tests: test_dialect_with_no_database and
// test_extra_arguments.
WRAP("_ZNK5clang6clangd14CommandManglerclERNS_7tooling14CompileCommandEN4llvm9S"
     "tringRefE",
     void, Mangle, const void *Mangler, CompileCommand &Command,
     StringRef File) {
  Command = withExtraArgs(translate(Command), File);
  realMangle(Mangler, Command, File);
}

// clangd links each finding to its check's page at llvm.org, where ours have
// none, and knows no severities. Tests: test_finding_comes_and_goes and
// test_severities.
WRAP("_ZN5clang6clangd6toJSONERKNS0_24PublishDiagnosticsParamsE",
     llvm::json::Value, Publish, const void *Parameters) {
  llvm::json::Value Message = realPublish(Parameters);
  for (llvm::json::Value &Item :
       *Message.getAsObject()->getArray("diagnostics"))
    if (llvm::json::Object *Found = Item.getAsObject(); llvm::is_contained(
            checkNames(), Found->getString("code").value_or(""))) {
      Found->erase("codeDescription");
      applySeverity(*Found,
                    Message.getAsObject()->getString("uri").value_or(""));
    }
  return Message;
}

#else

/// The values of one of clang-tidy's options that may be given many times.
static std::vector<std::string> valuesOf(StringRef Option) {
  return *static_cast<llvm::cl::list<std::string> *>(
      llvm::cl::getRegisteredOptions().lookup(Option));
}

// The database is loaded inside Clang's shared library, out of the linker's
// reach, so it is changed on its way to the run. Extra arguments are Clang's
// own, and the translation may have dropped them. Test: linked-clang-tidy.test.
WRAP("_ZN5clang4tidy12runClangTidyERNS0_16ClangTidyContextERKNS_7tooling19Compi"
     "lationDatabaseEN4llvm8ArrayRefINSt7__cxx1112basic_stringIcSt11char_traits"
     "IcESaIcEEEEENS7_18IntrusiveRefCntPtrINS7_3vfs17OverlayFileSystemEEEbbNS7_"
     "9StringRefEb",
     std::vector<tidy::ClangTidyError>, Run, tidy::ClangTidyContext &Context,
     const CompilationDatabase &Original, ArrayRef<std::string> Files,
     IntrusiveRefCntPtr<llvm::vfs::OverlayFileSystem> Disk, bool AnyFix,
     bool Profile, StringRef ProfileFolder, bool Quiet) {
  using tooling::ArgumentInsertPosition;
  tooling::ArgumentsAdjustingCompilations Commands(
      translateAll(wrapInfer(listedIn(Original))));
  Commands.appendArgumentsAdjuster(getInsertArgumentAdjuster(
      valuesOf("extra-arg-before"), ArgumentInsertPosition::BEGIN));
  Commands.appendArgumentsAdjuster(getInsertArgumentAdjuster(
      valuesOf("extra-arg"), ArgumentInsertPosition::END));
  return realRun(Context, Commands, Files, Disk, AnyFix, Profile, ProfileFolder,
                 Quiet);
}

#endif
