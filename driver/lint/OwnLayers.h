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
  OwnLayers(Outline Users, size_t Below, clang::CompilerInvocation &Invocation,
            const Workplace &Place);

  /// Whether a file whose outline is about \p Users would get any.
  static bool areWorthTrying(const Outline &Users,
                             const clang::CompilerInvocation &Invocation,
                             Texts &Files);

  void beginParse(clang::CompilerInstance &Compiler) const;

  /// Returns the declarations at the layers' top level, and adds to \p Parsed
  /// what the preprocessor did in them.
  std::vector<clang::Decl *> endParse(clang::CompilerInstance &Compiler,
                                      Outline &Parsed) const;

private:
  Outline Users;
  std::vector<Layer> Layers;
  /// The includes that the layers have carried out for the parse.
  std::vector<LeadingInclude> Done;
};

} // namespace cudatidy::lint
