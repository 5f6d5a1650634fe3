#include "checks/fixes/Fragments.h"
#include "clang/Basic/CharInfo.h"

using namespace llvm;

namespace cudatidy {

static int nestingOf(StringRef Word) {
  return is_contained({"(", "[", "{"}, Word) -
         is_contained({")", "]", "}"}, Word);
}

/// Takes up to \p Count words off \p Rest.
static Fragment take(Fragment &Rest, size_t Count) {
  const Fragment Taken = Rest.take_front(Count);
  Rest = Rest.drop_front(Taken.size());
  return Taken;
}

bool startsWith(Fragment Code, StringRef Word) {
  return !Code.empty() && Code.front() == Word;
}

size_t findOutermost(Fragment Code, ArrayRef<StringRef> Wanted) {
  int Depth = 0;
  for (const auto &[Index, Word] : enumerate(Code)) {
    if (Depth == 0 && is_contained(Wanted, StringRef(Word)))
      return Index;
    Depth += nestingOf(Word);
  }
  return Code.size();
}

Fragment takeBracket(Fragment &Rest) {
  std::ignore = take(Rest, 1);
  const Fragment Inside = take(Rest, findOutermost(Rest, {")", "]", "}"}));
  std::ignore = take(Rest, 1);
  return Inside;
}

Fragment takeStatement(Fragment &Rest) {
  const Fragment All = Rest;
  auto Takes = [&](StringRef Word) {
    return startsWith(Rest, Word) && !take(Rest, 1).empty();
  };
  if (startsWith(Rest, "{")) {
    std::ignore = takeBracket(Rest);
  } else if (Takes("if")) {
    Takes("constexpr");
    std::ignore = takeBracket(Rest);
    std::ignore = takeStatement(Rest);
    if (Takes("else"))
      std::ignore = takeStatement(Rest);
  } else if (Takes("for") || Takes("while") || Takes("switch") ||
             Takes("catch")) {
    std::ignore = takeBracket(Rest);
    std::ignore = takeStatement(Rest);
  } else if (Takes("try")) {
    do
      std::ignore = takeStatement(Rest);
    while (startsWith(Rest, "catch"));
  } else {
    if (Takes("do"))
      std::ignore = takeStatement(Rest);
    std::ignore = take(Rest, findOutermost(Rest, {";"}) + 1);
  }
  return All.drop_back(Rest.size());
}

Fragment takeName(Fragment &Rest) {
  size_t Size = 0;
  for (size_t Next = startsWith(Rest, "::");
       Next < Rest.size() && clang::isValidAsciiIdentifier(Rest[Next]);
       Next += 2) {
    Size = Next + 1;
    if (!startsWith(Rest.drop_front(Size), "::"))
      break;
  }
  return take(Rest, Size);
}

SmallVector<Fragment> splitAtCommas(Fragment Code) {
  SmallVector<Fragment> Parts;
  for (; !Code.empty(); Code = Code.drop_front(!Code.empty()))
    Parts.push_back(take(Code, findOutermost(Code, {","})));
  return Parts;
}

} // namespace cudatidy
