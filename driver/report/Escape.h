// Keeps the user's file names and source text from acting on what shows them.

#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/Twine.h"

namespace cudatidy::report {

/// \p Text with `\xNN` for each byte of a control character, of an invisible
/// one, or of what is not UTF-8, and for each of the characters in \p Also.
std::string printable(llvm::StringRef Text, llvm::StringRef Also = "");

/// Undoes printable(Text, "\\").
std::string unescaped(llvm::StringRef Text);

/// \p Text with `%NN` for each byte that \p Encode takes.
std::string percentEncoded(llvm::StringRef Text,
                           llvm::function_ref<bool(char)> Encode);

/// \p Text with U+FFFD for what is not UTF-8, as JSON requires.
std::string asUtf8(llvm::StringRef Text);

/// Writes "cuda-tidy: Kind: Text" to standard error.
void tell(llvm::StringRef Kind, const llvm::Twine &Text);

} // namespace cudatidy::report
