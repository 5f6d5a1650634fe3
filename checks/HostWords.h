// The words and notes that the checks of host code share.

#pragma once

#include "analysis/host/HostFacts.h"
#include "checks/CudaCheck.h"

namespace cudatidy {

using host::HostFacts;
using host::Subject;
using ir::Site;

/// Such as "device memory 'table'", or "this stream" if it has no name.
std::string describe(const Subject &What);

/// The name of the function that \p Node calls, in quotes, else \p Otherwise.
std::string calleeIn(const Stmt *Node, StringRef Otherwise = "this call");
std::string calleeIn(const ir::Node *Node, StringRef Otherwise = "this call");
std::string quoted(const FunctionDecl *Function);
std::string quoted(const ir::Function *Function);
/// Whether the user wrote a call at \p At, as is not so for a destructor.
bool isWrittenCall(const Site *At);

/// Such as "kernel 'scale'".
std::string kernelOf(const host::LaunchDebt &Debt);

/// A note at \p At, if there is one.
void noteAt(Finding &Found, const Site *At, const Twine &Text);

/// A note at \p At, unless the warning already stands at \p Shown.
void noteInner(Finding &Found, const Site *At, const Site *Shown,
               const Twine &Text);

/// A note at the call that made \p What, if that was seen.
void noteOrigin(Finding &Found, const Subject &What);

/// "freed" or "destroyed".
StringRef releasedWord(const Subject &What);

Finding wordLeak(const host::Leak &Found, const SourceManager &Sources);
Finding wordUseAfterRelease(const host::UseAfterRelease &Found);

/// The call that leads to \p At in the innermost function that holds \p Other
/// too. For a destructor, which has no call to point at, \p At itself.
const Site *callLeadingTo(const Site *At, const Site *Other);

} // namespace cudatidy
