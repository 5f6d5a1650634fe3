// Says whether a name is known at a place in every build that compiles that
// place. A header cannot rely on what one of its includers happens to have:
//
//   a.cu     #define CHECK(call) ...       b.cu     #include "util.h"
//            #include "util.h"

#pragma once

#include "checks/fixes/Directives.h"

namespace cudatidy {

/// Whether the file of \p Place, with the headers that it includes, provides
/// \p Name there. A `#define` provides it, and so does each of \p Witnesses:
/// its declarations, or uses that would not compile without it.
bool isAlwaysKnown(StringRef Name, ArrayRef<SourceLocation> Witnesses,
                   SourceLocation Place, Directives &Text,
                   const UserCode &Code);

} // namespace cudatidy
