// Decides which rounds of a loop to run.

#pragma once

#include "analysis/ir/Node.h"

namespace cudatidy::device {

struct Interpreter;

void executeLoop(Interpreter &I, const ir::Node &Loop);

} // namespace cudatidy::device
