#include "checks/Severity.h"
#include "llvm/ADT/StringSwitch.h"

namespace cudatidy {

llvm::StringRef nameOf(Severity Level) {
  static constexpr llvm::StringLiteral Names[] = {"low", "medium", "high"};
  return Names[static_cast<int>(Level)];
}

std::optional<Severity> severityNamed(llvm::StringRef Name) {
  for (const Severity Level : AllSeverities)
    if (Name == nameOf(Level))
      return Level;
  return std::nullopt;
}

Severity usualSeverityOf(llvm::StringRef Check) {
  return llvm::StringSwitch<Severity>(Check)
#define CHECK(Name, Id, Usual) .Case(Name, Severity::Usual)
#include "checks/Checks.def"
      .Default(Severity::Medium);
}

} // namespace cudatidy
