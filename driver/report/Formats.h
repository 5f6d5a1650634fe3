// The formats in which a report is printed.

#pragma once

#include "driver/report/Workspace.h"
#include "llvm/Support/raw_ostream.h"

namespace cudatidy::report {

/// As a compiler would, and in colour if \p Out has that on.
void printText(const Report &All, Workspace &Files, bool Excerpts,
               llvm::raw_ostream &Out);

/// Everything in the report; parseJson() gives it back.
void printJson(const Report &All, llvm::raw_ostream &Out);
llvm::Expected<Report> parseJson(llvm::StringRef Text);
inline constexpr unsigned JsonVersion = 1;

void printSarif(const Report &All, llvm::raw_ostream &Out);

/// Workflow commands, which GitHub Actions shows as annotations.
void printGitHub(const Report &All, llvm::raw_ostream &Out);

/// A Code Quality report.
void printGitLab(const Report &All, llvm::raw_ostream &Out);

/// One page that needs nothing else, with the source lines of each finding.
void printHtml(const Report &All, Workspace &Files, llvm::raw_ostream &Out);

inline constexpr llvm::StringLiteral InterruptedText =
    "The run was interrupted, so this report is incomplete.";

/// These stand where a format needs a check's name for what is no finding.
inline constexpr llvm::StringLiteral FailureName = "not-analysed",
                                     GivenUpName = "given-up",
                                     OmissionName = "left-out";

/// "file:line:column", with \p File in the place of the span's own name.
std::string placeText(llvm::StringRef File, const Span &At);

/// The whole of a failure as one message.
std::string failureText(const Failure &Failed);
std::string givenUpText(const GivenUp &Function);
std::string omissionText(const Omission &Omitted);

/// How many kernels and host functions were judged to each extent, a line each.
std::string extentsText(const Report &All);

/// \p Code as a terminal shows it from the start of a line.
std::string laidOut(llvm::StringRef Code);

} // namespace cudatidy::report
