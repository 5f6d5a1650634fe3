// Words the parts of a witness that several kernel checks have.

#include "checks/KernelCheck.h"
#include "analysis/api/DeviceBuiltins.h"
#include "analysis/device/KernelFaults.h"
#include "checks/fixes/Edits.h"
#include "clang/Lex/Lexer.h"

namespace cudatidy {

using device::Triple;
using device::Witness;

static std::string indexOf(Triple Index) {
  return formatv("({0},{1},{2})", Index[0], Index[1], Index[2]);
}

static std::string blockOf(Triple Size) {
  std::string Text = std::to_string(Size[0]);
  if (Size[1] > 1 || Size[2] > 1)
    Text += formatv(" x {0}", Size[1]);
  if (Size[2] > 1)
    Text += formatv(" x {0}", Size[2]);
  return Text + (Text == "1" ? " thread" : " threads") + " a block";
}

static void noteSetting(Finding &Made, const device::Setting &Under) {
  std::string Text = (Under.IsBlockGuessed ? "seen with " : "launched with ") +
                     blockOf(Under.Block);
  if (Under.Sample)
    Text += formatv(", taking {0} for each unknown size", *Under.Sample);
  if (Under.UsesTrials && Under.From->Trials.empty())
    Text += ", trying a value for a size that is set at run time";
  if (Under.UsesTrials)
    for (const auto &[Index, Trial] : llvm::enumerate(Under.From->Trials))
      Text += formatv("{0} {1} is {2}", Index ? " and" : ", if", Trial.first,
                      Trial.second);
  Made.note(Under.From ? placeOf(Under.From->Site)
                       : Under.Function->getLocation(),
            Text);
  if (Under.From)
    Made.calledFrom(Under.From->Calls);
}

void KernelCheck::examine(Analysis &Unit) {
  for (const Fault &Found : Unit.get<device::KernelFaults>().All)
    if (std::optional<Finding> Made = word(Found, Unit)) {
      Made->calledFrom(Found.Main.Calls);
      if (Found.Kind != FaultKind::UncheckedAllocation)
        noteSetting(*Made, Found.Under);
      report(*Made);
    }
}

std::string KernelCheck::threadOf(const Witness &Who) {
  return "thread " + indexOf(Who.Thread);
}

std::string KernelCheck::threadAndBlockOf(const Witness &Who) {
  return threadOf(Who) + (Who.Block ? " of block " + indexOf(*Who.Block) : "");
}

std::string KernelCheck::elementOf(const Fault &Found, const Analysis &Unit) {
  return "'" +
         (Found.Element.empty()
              ? Unit.program().textOf(cast<Expr>(Found.Main.At))
              : Found.Element) +
         "'";
}

SourceLocation KernelCheck::partingOf(const Witness &Who) {
  const auto *Operator = dyn_cast<Expr>(Who.At);
  return Operator ? Operator->getExprLoc() : Who.At->getBeginLoc();
}

std::string KernelCheck::departureOf(const Witness &Who) {
  StringRef How = "goes the other way here";
  if (isLoop(Who.At))
    How = "makes fewer rounds of this loop";
  else if (isa<BreakStmt>(Who.At))
    How = "leaves the loop here";
  else if (isa<ContinueStmt>(Who.At))
    How = "skips the rest of the round here";
  else if (isa<ReturnStmt>(Who.At))
    How = "returns here";
  else if (isa<GotoStmt>(Who.At))
    How = "jumps away here";
  return threadAndBlockOf(Who) + " " + How.str();
}

static void offerBarrier(Finding &Made, const Fault &Found,
                         const SourceManager &Sources) {
  if (!Found.Related || !Found.Related->getBeginLoc().isFileID() ||
      isa<SwitchCase, LabelStmt>(Found.Related))
    return;
  const SourceLocation Loc = Found.Related->getBeginLoc();
  const StringRef Indent = Lexer::getIndentationForLine(Loc, Sources);
  const bool StartsLine =
      Sources.getSpellingColumnNumber(Loc) == Indent.size() + 1;
  Made.note(Loc, formatv("a {0} here would order them", api::BlockBarrierCall),
            FixItHint::CreateInsertion(
                Loc, formatv("{0};{1}", api::BlockBarrierCall,
                             StartsLine ? newLineAt(Loc, Sources) : " ")
                         .str()));
}

Finding KernelCheck::raceOf(const Fault &Found, const Analysis &Unit) {
  const Witness &Earlier = Found.Other, &Later = Found.Main;
  const bool InOneBlock = Earlier.Block == Later.Block;
  auto Name = InOneBlock ? threadOf : threadAndBlockOf;
  const char *Harm = "is written here by two {0}s with different values";
  const char *Hazard = "writes it here too, and {0} may come first or last "
                       "(write after write)";
  if (!Later.Writes) {
    Harm = "is read here while another {0} may still be writing it";
    Hazard = "writes it here, and {0} may read it too early (read after write)";
  } else if (!Earlier.Writes) {
    Harm = "is overwritten here while another {0} may still be reading it";
    Hazard = "reads it here, and {0} may overwrite it too early (write after "
             "read)";
  }
  Finding Made(placeOf(Later.At),
               elementOf(Found, Unit) + " " +
                   formatv(Harm, InOneBlock ? "thread" : "block"));
  Made.note(placeOf(Earlier.At),
            Name(Earlier) + " " + formatv(Hazard, Name(Later)));
  if (Earlier.Calls != Later.Calls)
    for (const Stmt *Call : Earlier.Calls)
      Made.note(placeOf(Call), "that access is reached from here");
  if (Found.IsWithinWarp)
    Made.note(placeOf(Later.At),
              formatv("the two are in one warp, which need not run in step "
                      "without a {0}",
                      api::WarpBarrierCall));
  offerBarrier(Made, Found, Unit.program().context().getSourceManager());
  return Made;
}

} // namespace cudatidy
