#include "analysis/ir/Type.h"
#include "analysis/ir/Unit.h"

namespace cudatidy::ir {

const Layout &Type::loadLayout() const {
  return *(Canonical->Laid = &Canonical->Loader->layoutOf(*Canonical));
}

std::string Type::spelling() const { return Loader->spellingOf(*this); }

ArrayRef<const Function *> Type::methods() const {
  if (!Canonical->Methods)
    Canonical->Methods = Canonical->Loader->methodsOf(*Canonical);
  return *Canonical->Methods;
}

std::optional<SmallVector<const Field *, 2>> pathToBase(const Type &Derived,
                                                        const Type &Base) {
  if (Derived.Canonical == Base.Canonical)
    return SmallVector<const Field *, 2>();
  for (const Field *Each : Derived.layout().Fields)
    if (Each->IsBase)
      if (auto Rest = pathToBase(*Each->Of, Base)) {
        Rest->insert(Rest->begin(), Each);
        return Rest;
      }
  return std::nullopt;
}

const Field *memberNamed(const Type &Class, StringRef Name) {
  for (const Field *Part : Class.layout().Fields) {
    if (Part->Name == Name)
      return Part;
    if (const Field *Inherited =
            Part->SharesAddress ? memberNamed(*Part->Of, Name) : nullptr)
      return Inherited;
  }
  return nullptr;
}

} // namespace cudatidy::ir
