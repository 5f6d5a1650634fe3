// The bytes of one file, with its lines.

#pragma once

#include "driver/report/StatementIndex.h"

namespace cudatidy::report {

class SourceText {
public:
  explicit SourceText(std::string Bytes);

  llvm::StringRef bytes() const { return Bytes; }
  uint64_t hash() const { return Hash; }

  /// An offset past the end stands for the end.
  Position positionAt(unsigned Offset) const;

  /// Without its line end or a byte-order mark. Empty past the last line.
  llvm::StringRef line(unsigned Number) const;

  /// How the lines around \p Offset end.
  llvm::StringRef lineEndAt(unsigned Offset) const;

  const StatementIndex &statements() const;

private:
  std::string Bytes;
  uint64_t Hash;
  bool IsAscii;
  std::vector<unsigned> LineStarts;
  mutable std::optional<StatementIndex> Statements;
};

} // namespace cudatidy::report
