// Edits that bring an operator into line with PyTorch's streams and devices.
// Each is empty if the code is not written plainly enough for it.

#pragma once

#include "analysis/ir/Site.h"
#include "analysis/syntax/Program.h"
#include "clang/Basic/Diagnostic.h"

namespace cudatidy {

/// Gives the launch at \p Launch the stream that \p Stream spells.
SmallVector<FixItHint, 2> launchOn(const ir::Site *Launch, StringRef Stream,
                                   const Program &Code);
SmallVector<FixItHint, 2> launchOnCurrentStream(const ir::Site *Launch,
                                                const Program &Code);

/// Begins \p Operator with a guard for the device of its \p Tensor.
SmallVector<FixItHint, 2> guardDevice(const ir::Function &Operator,
                                      const ir::Variable &Tensor,
                                      const Program &Code);

} // namespace cudatidy
