// Decides which edits collide, and makes the others.

#include "driver/fix/Edits.h"

using namespace llvm;
using namespace clang::tooling;

namespace cudatidy::fix {

std::string Change::result() const {
  return cantFail(applyAllReplacements(Original, Edits));
}

void append(Changes &Earlier, Changes Later) {
  for (auto &[Name, Next] : Later) {
    const auto [Entry, IsFirst] = Earlier.try_emplace(Name, Next);
    if (IsFirst)
      continue;
    Entry->second.Edits = Entry->second.Edits.merge(Next.Edits);
    Entry->second.Fixes += Next.Fixes;
  }
}

static auto keyOf(const report::Edit &Of) {
  return std::pair(StringRef(Of.At.File), Of.At.Begin.Offset);
}

/// Two edits at one offset collide even if they only insert, since their order
/// would be a guess.
bool EditSet::collides(const report::Edit &With) const {
  auto Reaches = [](const report::Edit &First, const report::Edit &Second) {
    return First.At.File == Second.At.File &&
           (First.At.End.Offset > Second.At.Begin.Offset ||
            keyOf(First) == keyOf(Second));
  };
  const auto Next = ByOffset.lower_bound(keyOf(With));
  return (Next != ByOffset.end() && Reaches(With, *Next->second.Edit)) ||
         (Next != ByOffset.begin() &&
          Reaches(*std::prev(Next)->second.Edit, With));
}

bool EditSet::add(const report::Fix &Edits) {
  const auto Twin = ByOffset.find(keyOf(Edits.front()));
  if (Twin == ByOffset.end() || *Twin->second.Owner != Edits) {
    if (any_of(Edits, [&](const auto &Each) { return collides(Each); }))
      return false;
    for (const report::Edit &Each : Edits)
      ByOffset.insert({keyOf(Each), {&Each, &Edits}});
  }
  ++FixesByFile[Edits.front().At.File];
  return true;
}

Changes EditSet::applyTo(report::Workspace &Files) const {
  Changes Out;
  // clang-tidy has seen to it that the edits of one fix agree.
  for (const auto &[Edit, Owner] : make_second_range(ByOffset))
    if (Edit == &Owner->front())
      for (const auto &[At, Text] : *Owner)
        cantFail(Out[At.File].Edits.add(Replacement(
            At.File, At.Begin.Offset, At.End.Offset - At.Begin.Offset, Text)));
  for (const auto &[Name, Count] : FixesByFile)
    Out[Name.str()].Fixes = Count;
  for (auto &[Name, Each] : Out) {
    Each.Original = Files.text(Name).bytes();
    Files.replace(Name, Each.result());
  }
  return Out;
}

} // namespace cudatidy::fix
