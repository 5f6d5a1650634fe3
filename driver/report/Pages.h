// The pages of docs/checks/, which are built into the program.

#pragma once

#include "llvm/ADT/StringRef.h"

namespace cudatidy::report {

struct Page {
  llvm::StringRef Markdown;
  std::string FirstParagraph; ///< After the title, on one line.
  std::string FirstSentence;
};

/// The page of one of checkNames().
Page pageOf(llvm::StringRef Check);

} // namespace cudatidy::report
