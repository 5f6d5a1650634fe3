// Reads the preprocessor directives of the user's files in every arm of every
// `#if`, since a fix must also hold in the builds that were not parsed.

#pragma once

#include "analysis/syntax/UserCode.h"
#include "clang/Lex/DependencyDirectivesScanner.h"
#include "clang/Lex/Preprocessor.h"
#include <map>

namespace cudatidy {

/// Tokens, as they are spelled.
using Words = std::vector<std::string>;

struct Directive {
  dependency_directives_scan::DirectiveKind Kind;
  unsigned Offset;
  /// What follows the directive's name.
  Words Operands;
  /// It defines a macro that takes arguments.
  bool IsFunctionLike = false;
  OptionalFileEntryRef Included;
};

class Directives {
public:
  explicit Directives(Preprocessor &PP) : PP(PP) {}

  Preprocessor &preprocessor() const { return PP; }

  /// The directives of \p File, in order. System headers are never Included.
  ArrayRef<Directive> of(FileEntryRef File);

  /// Each `#define` of \p Name in a header that the main file may include, or
  /// in a file that defines it in this build.
  std::vector<const Directive *> definitionsOf(StringRef Name);

  /// The file in which \p Loc is expanded.
  OptionalFileEntryRef fileOf(SourceLocation Loc) const;

private:
  void read(FileEntryRef File, StringRef Text, std::vector<Directive> &Out);
  OptionalFileEntryRef resolve(StringRef Spelled, FileEntryRef Includer) const;
  void readWithIncludes(OptionalFileEntryRef File);

  Preprocessor &PP;
  std::map<const FileEntry *, std::vector<Directive>> Files;
  llvm::DenseSet<const FileEntry *> Followed;
  llvm::StringMap<std::vector<const Directive *>> Definitions;
};

} // namespace cudatidy
