// How much a finding matters.

#pragma once

#include "llvm/ADT/StringRef.h"
#include <optional>

namespace cudatidy {

enum class Severity : uint8_t {
  /// Hygiene.
  Low,
  /// As High, for some input that the code accepts; or a loss that grows.
  Medium,
  /// A wrong result, a crash or a hang, with values that the project uses.
  High,
};

inline constexpr Severity AllSeverities[] = {Severity::High, Severity::Medium,
                                             Severity::Low};

/// The option of `.clang-tidy` that names the lowest severity to report.
inline constexpr llvm::StringLiteral MinSeverityOption = "CudaMinSeverity";

llvm::StringRef nameOf(Severity Level);
std::optional<Severity> severityNamed(llvm::StringRef Name);

/// That of the check's row in Checks.def, which a finding has unless the check
/// gives it another. Medium for a name that is no check's.
Severity usualSeverityOf(llvm::StringRef Check);

} // namespace cudatidy
