// Lets the engines print what they see, for `cuda-tidy --dump`.

#pragma once

#include "analysis/Coverage.h"

namespace cudatidy {

enum class DumpKind : uint8_t {
  Ir,       ///< The lowered code.
  Paths,    ///< The host engine's paths after each statement.
  Launches, ///< The launches that the host engine hands on.
  Trace,    ///< The accesses and barriers of each run of a kernel.
};

class Dump {
public:
  virtual ~Dump() = default;

  /// Where to print \p What about \p Of, or null if nobody asked for it.
  virtual raw_ostream *streamFor(DumpKind What, const ir::Function &Of) = 0;
  /// Such as "scan.cu:41:18".
  virtual std::string describe(SourceLocation Loc) const = 0;

  /// Prints each shortfall of \p Judged on a line.
  void print(raw_ostream &Out, const Coverage::Judgement &Judged) const;
};

} // namespace cudatidy
