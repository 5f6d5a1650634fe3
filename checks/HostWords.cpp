#include "checks/HostWords.h"
#include "analysis/models/Table.h"
#include "checks/Story.h"

namespace cudatidy {

using host::Loss;
using models::Family;

std::string describe(const Subject &What) {
  if (What.Name.empty())
    return formatv("this {0}", What.Noun.empty() ? "resource" : What.Noun);
  if (What.Noun.empty() || What.Noun == "memory")
    return formatv("'{0}'", What.Name);
  return formatv("{0} '{1}'", What.Noun, What.Name);
}

std::string quoted(const FunctionDecl *Function) {
  return formatv("'{0}'", Function->getIdentifier()
                              ? models::plainName(Function).str()
                              : Function->getNameAsString());
}

std::string calleeIn(const Stmt *Node, StringRef Otherwise) {
  const auto *Call = dyn_cast<CallExpr>(Node);
  const FunctionDecl *Callee = Call ? calleeOf(Call) : nullptr;
  if (Callee)
    return quoted(Callee);
  const auto *Pointer =
      dyn_cast_or_null<NamedDecl>(Call ? Call->getCalleeDecl() : nullptr);
  return Pointer ? "'" + Pointer->getNameAsString() + "'" : Otherwise.str();
}

std::string quoted(const ir::Function *Function) {
  return formatv("'{0}'", models::plainName(Function->Name));
}

std::string calleeIn(const ir::Node *Node, StringRef Otherwise) {
  if (Node->Is == ir::Op::Delete || Node->Is == ir::Op::Allocate)
    return formatv("'{0}{1}'", Node->Is == ir::Op::Delete ? "delete" : "new",
                   Node->has(ir::IsArray) ? "[]" : "");
  if (Node->function() &&
      Node->function()->Does != ir::Function::Role::Constructor)
    return quoted(Node->function());
  const Stmt *Written = syntaxOf(Node);
  return Written && Node->Is != ir::Op::Evaluate ? calleeIn(Written, Otherwise)
                                                 : Otherwise.str();
}

bool isWrittenCall(const Site *At) {
  return isa_and_nonnull<Expr>(syntaxOf(At->Node)) ||
         llvm::is_contained(
             {ir::Op::Call, ir::Op::Launch, ir::Op::Allocate, ir::Op::Delete},
             At->Node->Is);
}

std::string kernelOf(const host::LaunchDebt &Debt) {
  return Debt.Kernel.empty() ? "the kernel" : "kernel '" + Debt.Kernel + "'";
}

void noteAt(Finding &Found, const Site *At, const Twine &Text) {
  if (At)
    Found.step(At, Text);
}

void noteInner(Finding &Found, const Site *At, const Site *Shown,
               const Twine &Text) {
  if (At != Shown)
    noteAt(Found, At, Text);
}

const Site *callLeadingTo(const Site *At, const Site *Other) {
  const Site *Shown = At->seenWith(Other);
  return isWrittenCall(Shown) ? Shown : At;
}

static StringRef madeWord(const Subject &What) {
  return What.Family == Family::Handle ? "created" : "allocated";
}

void noteOrigin(Finding &Found, const Subject &What) {
  noteAt(Found, What.Made, madeWord(What) + " here");
}

StringRef releasedWord(const Subject &What) {
  return What.Family == Family::None     ? "released"
         : What.Family == Family::Handle ? "destroyed"
                                         : "freed";
}

/// How the last pointer goes: the end of a warning, and a note.
static std::pair<std::string, StringRef> wordLoss(const host::Leak &Found) {
  const ir::Op Way = Found.Lost->Node->Is;
  const StringRef Released = releasedWord(Found.What);
  switch (Found.How) {
  case Loss::Dropped:
    return {formatv("is never {0}", Released),
            Found.Member || (Found.Variable && !Found.Variable->isInFrame())
                ? "this releases another that was acquired with it"
                : "nothing keeps it after this"};
  case Loss::Overwritten:
    return {formatv("is overwritten before it is {0}", Released),
            Found.Loop ? "a later round of the loop overwrites it here"
                       : "it is overwritten here"};
  case Loss::Container:
    return {formatv("is not {0} with the block that holds it", Released),
            "that block is freed here"};
  case Loss::Destructor:
    return {formatv("is not {0} when the object that holds it is destroyed",
                    Released),
            "the object ends here"};
  case Loss::ProgramEnd:
    return {formatv("is never {0}", Released), "the program ends here"};
  case Loss::Scope:
    break;
  }
  if (Way == ir::Op::Throw)
    return {formatv("is not {0} when an exception is thrown", Released),
            "it is lost when this is thrown"};
  if (Way == ir::Op::Return)
    return {formatv("is not {0} before a return", Released),
            "it is lost at this return"};
  if (Way == ir::Op::Goto || Way == ir::Op::Break || Way == ir::Op::Continue)
    return {formatv("is not {0} before a jump leaves its scope", Released),
            "it is lost at this jump"};
  return {formatv("is not {0} before it goes out of scope", Released),
          "it is lost here"};
}

/// Whether a program that works may lose more and more. What `main` reaches
/// outside of any loop is lost only once.
static bool canGrow(const host::Leak &Found) {
  if (Found.IsOnlyOnFailure || Found.How == Loss::ProgramEnd)
    return false;
  for (const Site *At = Found.What.Made; At; At = At->Caller)
    for (const auto &[Around, Part] : controlAround(*At))
      if (Around->Is == ir::Op::Loop &&
          !(Around->test() && Around->test()->constant() == 0))
        return true;
  return !Found.Anchor->seenFrom(0)->Function->IsMain;
}

Finding wordLeak(const host::Leak &Found, const SourceManager &Sources) {
  const auto [Harm, Story] = wordLoss(Found);
  Finding Result(Found.Anchor,
                 formatv("{0} {1}, so it leaks", describe(Found.What), Harm));
  noteInner(Result, Found.What.Made, Found.Anchor,
            madeWord(Found.What) + " here");
  noteAt(Result.endsAt(Found.Loop ? Found.Lost : nullptr),
         Found.Thrown ? Found.Thrown : Found.Lost, Story);
  if (!canGrow(Found))
    Result.rated(Severity::Low);
  // What one macro both makes and loses leaks at each use for the same cause.
  const Stmt *Anchor = syntaxOf(Found.Anchor->Node);
  if (Found.Member)
    Result.causedBy(Found.Member->Loc);
  else if (Found.How == Loss::Scope && Anchor &&
           Sources.getExpansionLoc(Found.Anchor->place()) ==
               Sources.getExpansionLoc(Found.Lost->place()))
    Result.causedBy(Sources.getSpellingLoc(Anchor->getEndLoc()));
  return Result;
}

Finding wordUseAfterRelease(const host::UseAfterRelease &Found) {
  const Site *Shown =
      callLeadingTo(Found.Used, Found.Loop ? Found.Loop : Found.Released);
  const StringRef Released = releasedWord(Found.What);
  Finding Result(
      Shown,
      Found.IsRelease
          ? formatv("{0} is {1} twice", describe(Found.What), Released).str()
          : formatv("{0} is used after it was {1}", describe(Found.What),
                    Released)
                .str());
  Result.endsAt(Shown);
  noteInner(Result, Found.Used, Shown,
            Found.IsRelease ? Released + " again here" : Twine("used here"));
  noteAt(Result, Found.Released,
         Found.Loop ? Released + " here, in an earlier round of the loop"
                    : Released + " here");
  noteInner(Result, Found.Released->seenWith(Found.Used), Found.Released,
            "which is reached from here");
  noteAt(Result, Found.ShallowCopy,
         "its owner is copied here, and both copies release it");
  if (Found.ShallowCopy)
    Result.causedBy(Found.ShallowCopy->place());
  return Result;
}

} // namespace cudatidy
