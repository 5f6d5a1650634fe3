#include "analysis/Inputs.h"
#include "analysis/Budgets.h"

namespace cudatidy {

using symbolic::Range;

bool NarrowStep::wraps(const Trial &Tried) const {
  const std::optional<int64_t> Number = Tried[Of];
  return Number > 0 && symbolic::wrap(*Number, At->Of->number()) != *Number;
}

/// The greatest member of \p Allowed up to \p Wanted, else its least.
static int64_t nearest(const Range &Allowed, int64_t Wanted) {
  const Range Below = Allowed & Range(1, Wanted);
  const Range Above = Allowed & Range(Wanted, symbolic::Highest);
  if (Allowed.contains(Wanted) || Allowed.empty())
    return Wanted;
  if (!Below.empty())
    return Below.high();
  return Above.empty() ? Allowed.high() : Above.low();
}

void InputSpace::assign(Numbers &Values, InputSet Set, int64_t Wanted) const {
  for (const unsigned Index : membersOf(Set))
    Values[Index] = nearest(Inputs[Index].Allowed, Wanted);
}

Trial InputSpace::evaluate(Numbers Values) const {
  Numbers Results = Code.evaluate(Values);
  return {std::move(Values), std::move(Results)};
}

static bool fails(const InputSpace::Test &Tested, const Trial &Tried) {
  return Tried[Tested.Of] && !Tested.Allowed.contains(*Tried[Tested.Of]);
}

static size_t failures(const InputSpace &Space, const Trial &Tried) {
  return llvm::count_if(Space.Tests, [&](const InputSpace::Test &Each) {
    return fails(Each, Tried);
  });
}

bool InputSpace::accepts(const Trial &Tried) const {
  for (const auto [Each, Number] : llvm::zip(Inputs, Tried.Inputs))
    if (Number && !Each.Allowed.contains(*Number))
      return false;
  return failures(*this, Tried) == 0;
}

bool InputSpace::surelyAccepts(const Trial &Tried, InputSet About) const {
  constexpr int64_t UsualSize = 64;
  if (!accepts(Tried))
    return false;
  const InputSet Flags = where(&Input::IsFlag);
  const InputSet Callers = where(&Input::IsChosen) | Flags;
  InputSet Open = 0;
  for (const unsigned Index : membersOf(Callers))
    Open |= Tried.Inputs[Index] ? 0 : only(Index);
  Numbers Filled = Tried.Inputs;
  assign(Filled, Open, UsualSize);
  assign(Filled, Open & Flags, 0);
  const std::optional<Trial> Whole =
      Open && !Tests.empty() ? repair(std::move(Filled), Open) : Tried;
  return Whole && llvm::none_of(Tests, [&](const Test &Each) {
           const InputSet Uses = Code.inputsOf(Each.Of);
           return Uses & About && (!(*Whole)[Each.Of] || Uses & ~Callers);
         });
}

const NarrowStep *InputSpace::firstWrap(const Trial &Tried) const {
  const auto Found = llvm::find_if(
      NarrowSteps, [&](const NarrowStep &Each) { return Each.wraps(Tried); });
  return Found == NarrowSteps.end() ? nullptr : &*Found;
}

/// The numbers for one input that may make \p Failed pass. The first does if
/// the test is linear in it, as in `stride == 4 * width`.
static SmallVector<int64_t> remedies(const InputSpace &Space,
                                     const InputSpace::Test &Failed,
                                     const Trial &Tried, unsigned Index) {
  const int64_t Now = *Tried.Inputs[Index], Gives = *Tried[Failed.Of];
  SmallVector<int64_t> Found;
  Numbers Next = Tried.Inputs;
  Next[Index] = Now + 1;
  const std::optional<int64_t> Then = Space.Code.evaluate(Next)[Failed.Of];
  const int64_t Wanted = nearest(Failed.Allowed, Gives);
  if (Then && *Then != Gives && llvm::isInt<48>(*Then) &&
      llvm::isInt<48>(Gives) && llvm::isInt<48>(Wanted))
    Found.push_back(Now + (Wanted - Gives) / (*Then - Gives));
  Found.append({Now / 2, Now * 2, Now / 4 * 3, Now / 16, Now * 64, 1});
  return Found;
}

std::optional<Trial> InputSpace::repair(Numbers Values, InputSet Free) const {
  Trial Best = evaluate(std::move(Values));
  unsigned Tries = 0;
  auto Improve = [&](const Test &Failed, size_t Left) {
    // Later inputs are more often strides and totals, which follow from sizes.
    for (const unsigned Index :
         llvm::to_vector(llvm::reverse(membersOf(Code.inputsOf(Failed.Of))))) {
      if (!(Free & only(Index)) || !Best.Inputs[Index])
        continue;
      for (const int64_t Number : remedies(*this, Failed, Best, Index)) {
        if (Number < 1 || !llvm::isInt<48>(Number) ||
            !Inputs[Index].Allowed.contains(Number) ||
            ++Tries > budget::inputs::Repairs)
          continue;
        Numbers Changed = Best.Inputs;
        Changed[Index] = Number;
        if (Trial Next = evaluate(std::move(Changed));
            failures(*this, Next) < Left) {
          Best = std::move(Next);
          return true;
        }
      }
    }
    return false;
  };
  while (const size_t Left = failures(*this, Best))
    if (llvm::none_of(Tests, [&](const Test &Each) {
          return fails(Each, Best) && Improve(Each, Left);
        }))
      return std::nullopt;
  return Best;
}

InputSet InputSpace::where(bool Input::*Holds) const {
  InputSet Set = 0;
  for (const auto [Index, Each] : llvm::enumerate(Inputs))
    Set |= Each.*Holds ? only(Index) : 0;
  return Set;
}

InputSet InputSpace::inputsOf(ArrayRef<Formula> Some) const {
  InputSet Set = 0;
  for (const Formula Each : Some)
    Set |= Code.inputsOf(Each);
  return Set;
}

InputWitness InputSpace::witness(const Trial &Tried, InputSet Set,
                                 Intent Why) const {
  InputWitness Made{{}, Why};
  for (const auto [Index, Each] : llvm::enumerate(Inputs))
    if (const std::optional<int64_t> Number = Tried.Inputs[Index];
        Set & only(Index) && Number && !Each.Name.empty() &&
        !llvm::is_contained(Made.Values, std::pair(Each.Name, *Number)))
      Made.Values.emplace_back(Each.Name, *Number);
  return Made;
}

llvm::hash_code InputSpace::hash() const {
  llvm::hash_code Hash{0};
  for (const Input &Each : Inputs)
    Hash = llvm::hash_combine(Hash, Each.Allowed.parts(), Each.IsChosen,
                              Each.IsWide);
  for (const Test &Each : Tests)
    Hash = llvm::hash_combine(Hash, Code.hashOf(Each.Of), Each.Allowed.parts());
  return Hash;
}

ArrayRef<int64_t> roundSizes() {
  static const std::vector<int64_t> Sizes = [] {
    std::vector<int64_t> All;
    for (int64_t Size = 16; Size <= budget::inputs::MostBytes; Size *= 2)
      All.insert(All.end(), {Size, Size / 2 * 3});
    return All;
  }();
  return Sizes;
}

} // namespace cudatidy
