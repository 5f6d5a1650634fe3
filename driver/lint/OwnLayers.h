// Gives a file the user's own headers precompiled, as far as it begins with
// them. The checks look into these, so all that a parse of them would have left
// behind is brought back.

#pragma once

#include "driver/lint/Layer.h"

namespace cudatidy::lint {

class OwnLayers {
public:
  /// None.
  OwnLayers() = default;

  /// Finds or builds the layers, and makes \p Invocation start from the last.
  /// \p Users is its skim, and it starts from \p Below layers so far.
  OwnLayers(PreprocessorLog Users, size_t Below,
            clang::CompilerInvocation &Invocation, const Workplace &Place);

  /// Whether a file whose log is about \p Users would get any.
  static bool areWorthTrying(const PreprocessorLog &Users,
                             const clang::CompilerInvocation &Invocation,
                             SourceCache &Files);

  void beginParse(clang::CompilerInstance &Compiler) const;

  /// Returns the declarations at the layers' top level, and adds to \p Parsed
  /// what the preprocessor did in them.
  std::vector<clang::Decl *> endParse(clang::CompilerInstance &Compiler,
                                      PreprocessorLog &Parsed) const;

private:
  PreprocessorLog Users;
  std::vector<Layer> Layers;
  /// The includes that the layers have carried out for the parse.
  std::vector<LeadingInclude> Done;
};

} // namespace cudatidy::lint
