// The baseline as users keep it. Every later release must read this format.
//
//   # cuda-tidy baseline 1
//   FILE <tab> CHECK <tab> FUNCTION <tab> CODE <tab> BEFORE.AFTER
//   FILE <tab> not-analysed
//
// The lines are sorted and stand alone, with no line numbers and no totals, so
// that branches merge. `\xNN` stands for a byte. Later `#` lines are comments.

#pragma once

#include "driver/baseline/Baseline.h"

namespace cudatidy::baseline {

/// In these two, the files' names are taken as they stand.
std::string format(const Baseline &Known);
llvm::Expected<Baseline> parse(llvm::StringRef Text);

llvm::Expected<Baseline> load(llvm::StringRef Path,
                              const report::Workspace &Files);

/// Fails if \p Path is some other file, which a mistyped command would destroy.
llvm::Error checkReplaceable(llvm::StringRef Path);

/// Whether a run would have found a fault of \p Check in the file at \p Path.
/// For a file that does not parse, \p Check is report::FailureName.
using LookedFor =
    llvm::function_ref<bool(const std::string &Path, llvm::StringRef Check)>;

/// Records \p Found. Of the file's other entries, those are kept that the run
/// has not looked for.
llvm::Error save(const report::Report &Found, LookedFor WasSought,
                 llvm::StringRef Path, report::Workspace &Files);

} // namespace cudatidy::baseline
