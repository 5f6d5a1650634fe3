// Finds the headers that a file reads before anything else happens in it. They
// mean the same in every file that begins with them, so they can be
// precompiled, whoever wrote them.
//
//   scale.cu     #include "scale.cuh"
//   scale.cuh      #pragma once
//                  #include "common.cuh"     large: the first stage
//                  void scale(float *);
//                #include "kernels.cuh"      with scale.cuh, the second
//                __global__ void ...

#pragma once

#include "driver/lint/PreprocessorLog.h"

namespace cudatidy::lint {

struct LeadingInclude {
  std::string Includer;
  unsigned Offset = 0; ///< Of its `#`.
  /// A system header's name, or the path of one of the user's.
  std::string Header;

  bool operator==(const LeadingInclude &Other) const {
    return Includer == Other.Includer && Offset == Other.Offset;
  }
};

/// As many includes in a row as are worth a layer.
struct Stage {
  std::vector<LeadingInclude> Includes;
  /// The includes of earlier stages that stand within this one's headers.
  std::vector<LeadingInclude> Inner;
  /// The guards of the files around it, which its layer will not see defined.
  std::vector<std::string> Guards;
};

std::vector<Stage> stagesOf(llvm::StringRef Main, const PreprocessorLog &Users,
                            SourceCache &Files);

/// Makes each of \p Done bring in nothing, the first time that it is met.
void passOver(std::vector<LeadingInclude> Done, clang::Preprocessor &PP);

} // namespace cudatidy::lint
