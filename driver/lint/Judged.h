// How much of each function the engines judged, as plain data.

#pragma once

#include <string>
#include <vector>

namespace cudatidy::lint {

/// A place past which something was not followed.
struct Gap {
  std::string File;
  unsigned Line = 0;
  std::string Reason;
};

/// A kernel or a host function, for all its instances and targets.
struct Judged {
  std::string File;
  unsigned Line = 0;
  std::string Function;
  bool IsKernel = false;
  /// It was not judged at all. Otherwise it was judged in part if it has gaps.
  bool IsGivenUp = false;
  std::vector<Gap> Gaps;
  /// Only the template as written was judged, for want of an instance.
  bool IsTemplate = false;
};

/// Sorts \p All, and keeps one for each function, with the gaps of all. Where
/// some file has an instance of a template, only the instances count.
void unite(std::vector<Judged> &All);

/// How many functions were judged to each extent.
struct Extents {
  size_t InFull = 0, InPart = 0, NotAtAll = 0;
};
Extents extentsOf(const std::vector<Judged> &All, bool OfKernels);

} // namespace cudatidy::lint
