#include "analysis/symbolic/Range.h"

namespace cudatidy::symbolic {

Range Range::operator~() const {
  Range Result(1, 0);
  int64_t Next = Lowest;
  for (auto [Low, High] : Parts) {
    if (Low > Next)
      Result.Parts.emplace_back(Next, Low - 1);
    if (High == Highest)
      return Result;
    Next = High + 1;
  }
  Result.Parts.emplace_back(Next, Highest);
  return Result;
}

Range Range::operator&(const Range &Other) const {
  Range Result(1, 0);
  const Interval *A = Parts.begin(), *B = Other.Parts.begin();
  while (A != Parts.end() && B != Other.Parts.end()) {
    const int64_t Low = std::max(A->first, B->first);
    const int64_t High = std::min(A->second, B->second);
    if (Low <= High)
      Result.Parts.emplace_back(Low, High);
    ++(A->second < B->second ? A : B);
  }
  return Result;
}

Range Range::operator|(const Range &Other) const {
  Range Result(1, 0);
  const Interval *A = Parts.begin(), *B = Other.Parts.begin();
  while (A != Parts.end() || B != Other.Parts.end()) {
    const auto [Low, High] =
        *(B == Other.Parts.end() || (A != Parts.end() && *A < *B) ? A : B)++;
    if (!Result.empty() && (Low <= Result.high() || Low - 1 == Result.high()))
      Result.Parts.back().second = std::max(Result.high(), High);
    else
      Result.Parts.emplace_back(Low, High);
  }
  return Result;
}

Range Range::scaled(int64_t Factor, const Range &Added) const {
  Range Result(1, 0);
  if (Added.empty())
    return Result;
  auto Bound = [&](int64_t End, int64_t Addend, int64_t Infinity) {
    int64_t Number = 0;
    return End == Lowest || End == Highest || Addend == Infinity ||
                   llvm::MulOverflow(End, Factor, Number) ||
                   llvm::AddOverflow(Number, Addend, Number)
               ? Infinity
               : Number;
  };
  for (auto [Low, High] : Parts) {
    if (Factor < 0)
      std::swap(Low, High);
    const Range Part(Bound(Low, Added.low(), Lowest),
                     Bound(High, Added.high(), Highest));
    Result = Result.empty() ? Part : Result | Part;
  }
  return Result;
}

} // namespace cudatidy::symbolic
