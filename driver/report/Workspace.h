// The project's files as a run sees them: by names that are the same in every
// checkout, and with any text that stands in for the disk's.

#pragma once

#include "driver/lint/Overlay.h"
#include "driver/report/SourceText.h"

namespace cudatidy::report {

class Workspace {
public:
  explicit Workspace(std::string Root) : Root(std::move(Root)) {}

  const std::string &root() const { return Root; }

  /// \p Path relative to the root, or as it is if it lies outside.
  std::string nameOf(llvm::StringRef Path) const;
  std::string pathOf(llvm::StringRef Name) const;

  /// For messages: relative to the current folder if it lies below.
  std::string shown(llvm::StringRef Name) const;

  /// Empty if the file cannot be read. The disk is read only once.
  const SourceText &text(llvm::StringRef Name);

  const lint::Overlay &overlay() const { return Replaced; }
  void replace(llvm::StringRef Name, std::string Bytes);

  /// Makes the disk's text count again, as it was first read.
  void restore(llvm::StringRef Name);

  /// The files whose text is not the one that was analysed.
  std::set<std::string> ChangedMeanwhile;

private:
  std::string Root;
  lint::Overlay Replaced;
  llvm::StringMap<SourceText> OnDisk, Edited;
};

/// The top folder of the project to which \p Files belong: that of the current
/// folder, unless they are all in another.
std::string rootOf(llvm::ArrayRef<std::string> Files);

} // namespace cudatidy::report
