#include "checks/Story.h"

namespace cudatidy {

using Control = SmallVector<std::pair<const ir::Node *, size_t>>;

static bool findControl(const ir::Node *Root, const ir::Node *Wanted,
                        Control &Around) {
  if (!Root || Root == Wanted)
    return Root;
  for (const auto [Index, Operand] : llvm::enumerate(Root->Operands))
    if (findControl(Operand, Wanted, Around)) {
      if (Root->Is == ir::Op::Loop || (Root->Is == ir::Op::If && Index > 0))
        Around.emplace_back(Root, Index);
      return true;
    }
  return false;
}

Control controlAround(const ir::Site &At) {
  Control Around;
  if (const ir::Body *Code = At.Function ? At.Function->body() : nullptr)
    findControl(Code->Code, At.Node, Around);
  return Around;
}

Story::Story(const Finding &Found, const Program &Code)
    : Found(Found), Code(Code) {
  const ir::Site *Warned = Found.Messages.front().At;
  for (const Finding::Message &Said : Found.Messages)
    if (Said.Is != Finding::Role::Aside)
      Shown.insert(lineOf(Said.Loc));
  // The way to the warning is found first, so no note tells a part of it. It
  // stands after the notes, but before an offer of a fix.
  Messages.push_back(Found.Messages.front());
  tellWayTo(Warned, "reached from here");
  const std::vector ToWarning(Messages.begin() + 1, Messages.end());
  Messages.resize(1);
  for (const Finding::Message &Note : llvm::drop_begin(Found.Messages)) {
    Messages.push_back(Note);
    if (Warned)
      tellWayTo(Note.At, "which is reached from here");
  }
  Messages.insert(
      std::find_if(Messages.begin() + 1, Messages.end(),
                   [](const auto &Note) { return !Note.Fix.empty(); }),
      ToWarning.begin(), ToWarning.end());
}

std::pair<FileID, unsigned> Story::lineOf(SourceLocation Loc) const {
  const SourceManager &Sources = Code.context().getSourceManager();
  const SourceLocation Written = Code.writtenAt(Loc);
  return {Sources.getFileID(Written), Sources.getSpellingLineNumber(Written)};
}

void Story::tell(Finding::Message Said) {
  if (Said.Loc.isValid() && Code.isUserCode(Code.writtenAt(Said.Loc)) &&
      Shown.insert(lineOf(Said.Loc)).second)
    Messages.push_back(std::move(Said));
}

void Story::tellWayTo(const ir::Site *At, StringRef OfCall) {
  constexpr auto Step = Finding::Role::Step;
  for (; At && Followed.insert(At).second; At = At->Caller) {
    for (const auto &[Branch, Side] : controlAround(*At))
      if (Branch->Is == ir::Op::If && !(*Branch)[0]->constant())
        tell({Branch->Loc,
              Side == 1 ? "when this condition is true"
                        : "when this condition is false",
              {},
              Step,
              At->Caller});
    if (const ir::Site *Call = At->Caller)
      tell({Call->place(), OfCall.str(), {}, Step, Call->Caller, Call});
  }
}

/// Where \p Step and the calls that lead to it stand, outermost first.
SmallVector<unsigned> Story::offsetsOf(const Finding::Message &Step) const {
  const SourceManager &Sources = Code.context().getSourceManager();
  SmallVector<unsigned> Offsets = {
      Sources.getFileOffset(Code.writtenAt(Step.Loc))};
  bool IsLast = Found.Last && Step.At == Found.Last;
  for (const ir::Site *Call = Step.Caller; Call; Call = Call->Caller) {
    Offsets.push_back(Sources.getFileOffset(Code.writtenAt(Call->place())));
    IsLast |= Call == Found.Last;
  }
  Offsets.push_back(IsLast);
  std::reverse(Offsets.begin(), Offsets.end());
  return Offsets;
}

std::vector<unsigned> Story::flow() const {
  auto Playing = [&](Finding::Role Wanted) {
    std::vector<unsigned> Chosen;
    for (const auto [Index, Said] : llvm::enumerate(Messages))
      if (Said.Is == Wanted)
        Chosen.push_back(Index);
    return Chosen;
  };
  std::vector<unsigned> Flow = Playing(Finding::Role::Entry);
  std::reverse(Flow.begin(), Flow.end());
  llvm::append_range(Flow, Playing(Finding::Role::Earlier));
  // Steps have an order only beside a warning that is one of them.
  if (!Messages.front().At) {
    Flow.push_back(0);
    return Flow;
  }
  std::vector<unsigned> Steps = Playing(Finding::Role::Step);
  llvm::sort(Steps, [&](unsigned A, unsigned B) {
    return std::pair(offsetsOf(Messages[A]), A) <
           std::pair(offsetsOf(Messages[B]), B);
  });
  llvm::append_range(Flow, Steps);
  return Flow;
}

} // namespace cudatidy
