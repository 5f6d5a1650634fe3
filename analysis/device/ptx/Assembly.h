// Executes inline PTX, and the library functions that are described in it.

#pragma once

#include "analysis/device/engine/CallSite.h"

namespace cudatidy::device {

struct Interpreter;

void executeAssembly(Interpreter &I, const ir::Node &Asm);

/// The callee's DeviceOp is Script.
Value callScript(Interpreter &I, const CallSite &Call);

} // namespace cudatidy::device
