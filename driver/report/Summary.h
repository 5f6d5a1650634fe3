// What a person is told beside the findings: progress, counts and a summary.

#pragma once

#include "driver/report/Workspace.h"
#include "llvm/Support/raw_ostream.h"
#include <chrono>

namespace cudatidy::report {

/// One line on standard error that rewrites itself, and goes at the end. It is
/// shown only on a terminal, and only once the run has turned out to be long.
class Progress {
public:
  explicit Progress(size_t Total) : Total(Total) {}
  Progress(const Progress &) = delete;
  ~Progress();

  void update(size_t Ended, llvm::StringRef File);

private:
  size_t Total;
  std::chrono::steady_clock::time_point Start =
      std::chrono::steady_clock::now();
  bool Shown = false;
};

/// The findings of each check, and all that could not be analysed.
void printStatistics(const Report &All, const Workspace &Files,
                     llvm::raw_ostream &Out);

/// Names on standard error the first few files that each reason left out.
void tellOmissions(const Report &All, const Workspace &Files);

void printSummary(const Report &All, llvm::raw_ostream &Out);

/// The counts by severity, and the high findings, a line each.
void printWorst(const Report &All, const Workspace &Files,
                llvm::raw_ostream &Out);

/// "1 file" or "2 files".
std::string counted(size_t Count, llvm::StringRef Noun);

} // namespace cudatidy::report
