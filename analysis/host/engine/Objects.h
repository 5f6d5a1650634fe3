// Begins and ends objects: variables, temporaries, `new` and `delete`.

#pragma once

#include "analysis/host/engine/Run.h"

namespace cudatidy::host {

/// For a Define and for a Temporary. Returns the object of its variable.
Value define(Run &R, const Node &Definition, Paths &All);
void evaluateAllocate(Run &R, const Node &New, Paths &All);
/// `new` frees the block itself if the constructor throws.
void buildOnHeap(Value Block, Paths &All, llvm::function_ref<void()> Build);

/// Pops the address of an object and runs its destructor.
void destroy(Run &R, const ir::Type &Of, const Node *At, Paths &All);
/// Pops a pointer and deletes it.
void deleteObject(Run &R, const ir::Type &Of, bool IsArray, const Node *At,
                  Paths &All);

/// Notes the class of the object that \p Constructor has built at \p Address.
void setDynamicType(Run &R, Path &P, Value Address,
                    const ir::Function &Constructor);
/// The constructor that built the object of which \p Address is a part, as a
/// term, or null.
Value constructorAt(Run &R, const Path &P, Value Address);
/// The address of the base class \p Base in the object at \p Address.
Value baseAddress(Run &R, Value Address, const ir::Field &Base);

} // namespace cudatidy::host
