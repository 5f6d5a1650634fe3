#include "analysis/symbolic/Print.h"
#include "analysis/models/Script.h"
#include "analysis/symbolic/Object.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace cudatidy::symbolic {

using llvm::formatv;

static std::string spell(const Range &Values) {
  auto End = [](int64_t Number) -> std::string {
    return Number == Lowest    ? "-inf"
           : Number == Highest ? "inf"
                               : std::to_string(Number);
  };
  if (Values == Range::nonZero())
    return "!= 0";
  if (Values.single())
    return "== " + End(Values.low());
  return "in " + llvm::join(llvm::map_range(Values.parts(),
                                            [&](Range::Interval Part) {
                                              return formatv("[{0}, {1}]",
                                                             End(Part.first),
                                                             End(Part.second))
                                                  .str();
                                            }),
                            " or ");
}

std::string spell(const Assumptions::Fact &Known) {
  return spell(Known.first) + " " + spell(Known.second);
}

static StringRef nameOfSlot(int64_t Number) {
  static constexpr llvm::StringLiteral Slots[] = {
      "",        "members", "elements", "pointer", "length",
      "deleter", "control", "class",    "derived"};
  const int64_t Ghost = Number - static_cast<int>(Slot::FirstGhost);
  return Ghost < 0 ? StringRef(Slots[Number])
                   : models::nameOf(models::Ghost(Ghost));
}

std::string spellPlace(Value Place) {
  if (Place->Is == Kind::Offset)
    return formatv("{0}[byte {1}]", spellPlace((*Place)[0]),
                   spell((*Place)[1]));
  if (Place->Is == Kind::Member)
    return spellPlace((*Place)[0]) + "." +
           (!Place->entity() ? formatv("<{0}>", nameOfSlot(Place->Number)).str()
            : Place->isBaseClass() ? "<base>"
                                   : Place->entity()->Name.str());
  const Object *Whole = Place->object();
  if (!Whole)
    return "*" + spell(Place);
  if (Whole->Variable)
    return Whole->Variable->Name.str();
  return formatv("<{0} {1}>", Whole->Noun.empty() ? "object" : Whole->Noun,
                 Place->Id);
}

static std::string spellOperation(Value V) {
  static constexpr llvm::StringLiteral Names[] = {
      "*",   "/",   "%",   "<<",    ">>",   "&",       "|",   "^",
      "min", "max", "gcd", "ratio", "real", "unknown", "copy"};
  const StringRef Name = Names[V->Number];
  const auto Parts =
      llvm::map_to_vector(V->Operands, [](Value Each) { return spell(Each); });
  if (llvm::isAlpha(Name.front()))
    return formatv("{0}({1})", Name, llvm::join(Parts, ", "));
  return formatv("({0} {1} {2})", Parts[0], Name, Parts[1]);
}

static std::string scaled(Value V, int64_t Factor) {
  return Factor == 1 ? spell(V) : formatv("{0} * {1}", Factor, spell(V)).str();
}

std::string spell(Value V) {
  switch (V->Is) {
  case Kind::Integer:
    return std::to_string(V->Number);
  case Kind::Symbol:
    return V->Name ? V->Name->Name.str() : formatv("${0}", V->Id).str();
  case Kind::Initial:
    return "initial(" + spellPlace((*V)[0]) + ")";
  case Kind::Undefined:
    return "undefined";
  case Kind::Affine:
    if (V->Number == 0)
      return scaled((*V)[0], V->Upper);
    return formatv("({0} + {1})", scaled((*V)[0], V->Upper), V->Number);
  case Kind::Sum: {
    SmallVector<std::string> Parts;
    for (size_t I = 0; I < V->Operands.size(); I += 2)
      Parts.push_back(scaled((*V)[I], (*V)[I + 1]->Number));
    return "(" + llvm::join(Parts, " + ") + ")";
  }
  case Kind::Operation:
    return spellOperation(V);
  case Kind::Test:
    return "(" + spell({(*V)[0], Range(V->Number, V->Upper)}) + ")";
  case Kind::Select:
    return formatv("({0} ? {1} : {2})", spell((*V)[0]), spell((*V)[1]),
                   spell((*V)[2]));
  case Kind::Status:
    return "status(" + spell((*V)[0]) + ")";
  case Kind::Function:
    return V->function()->Name.str();
  case Kind::Object:
  case Kind::Member:
  case Kind::Offset:
    break;
  }
  return "&" + spellPlace(V);
}

} // namespace cudatidy::symbolic
