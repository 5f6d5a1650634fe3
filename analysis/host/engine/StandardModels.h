// Models of the C++ library: hands each call to the model of its class.

#pragma once

#include "analysis/host/engine/Run.h"

namespace cudatidy::host {

/// As invoke. Returns false, with nothing done, if the callee has no model.
bool invokeModel(Run &R, const Call &Made, Paths &All);
/// The same for destroy.
bool destroyModel(Run &R, const ir::Type &Of, const Node *At, Paths &All);

/// Pops the arguments. One that refers to a scalar gives that scalar.
SmallVector<Value, 8> popValues(Run &R, Path &P, const Call &Made);
/// Calls a function object of the type \p Of, whose address is below its
/// arguments. Returns false if it is not known what that runs.
bool invokeObject(Run &R, const ir::Type &Of, Call Made, Paths &All);
/// The type of a parameter, or of what it refers to.
const ir::Type &parameterType(const ir::Function &Callee, unsigned Index);

} // namespace cudatidy::host
