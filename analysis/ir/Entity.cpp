#include "analysis/ir/Entity.h"
#include "analysis/ir/Unit.h"

namespace cudatidy::ir {

const Body *Function::loadBody() const {
  Code = Loader->bodyOf(*this);
  return *Code;
}

const Description &Function::loadDescription() const {
  return *(Described = &Loader->descriptionOf(*this));
}

bool takesStatus(const Function &Callee) {
  return llvm::any_of(Callee.Parameters, [](const Variable *Each) {
    const Type &Of = *Each->Of;
    const bool IsOutput =
        Of.isReference() && !Of.IsRValueReference && !Of.Element->IsConst;
    return !IsOutput && Of.withoutReference()->Status != models::Library::None;
  });
}

static bool overrides(const Function &Method, const Function &Inherited) {
  return &Method == &Inherited ||
         llvm::any_of(Method.Overrides, [&](const Function *Each) {
           return overrides(*Each, Inherited);
         });
}

const Function *finalOverrider(const Function &Method, const Type &Class) {
  for (const Function *Each : Class.methods())
    if (overrides(*Each, Method))
      return Each;
  // Of two virtual bases' overriders, one overrides the other.
  const Function *Final = nullptr;
  for (const Field *Base : Class.layout().Fields)
    if (const Function *Found =
            Base->IsBase ? finalOverrider(Method, *Base->Of) : nullptr;
        Found && (!Final || overrides(*Found, *Final)))
      Final = Found;
  return Final;
}

} // namespace cudatidy::ir
