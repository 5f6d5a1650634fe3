// Reads and writes whole files.

#pragma once

#include "llvm/Support/Error.h"

namespace cudatidy::report {

/// The content of a file or a pipe. Fails for a device, which need not end.
llvm::Expected<std::string> readInput(llvm::StringRef Path);

/// Fails if there is something at \p Path that must not be replaced.
llvm::Error checkWritable(llvm::StringRef Path);

/// Gives the file at \p Path, or the one that it links to, the content
/// \p Bytes. It is never seen, or left, half written. It keeps its mode and, if
/// allowed, its owner. With \p Former this fails unless that is the content
/// until the last moment.
llvm::Error replaceFile(llvm::StringRef Path, llvm::StringRef Bytes,
                        std::optional<llvm::StringRef> Former = std::nullopt);

} // namespace cudatidy::report
