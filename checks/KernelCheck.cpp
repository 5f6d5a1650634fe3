// Words the parts of a witness that several kernel checks have.

#include "checks/KernelCheck.h"
#include "analysis/device/Fault.h"
#include "analysis/models/DeviceBuiltins.h"
#include "checks/Footprints.h"
#include "checks/InputWords.h"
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

static void noteSetting(Finding &Made, const Fault &Found) {
  const device::Setting &Under = Found.Under;
  const SourceLocation Loc =
      Under.From ? placeOf(Under.From->Site) : Under.Function->Loc;
  if (Found.Input)
    noteIntent(Made, *Found.Input, Loc);
  std::string Text = (Under.IsBlockGuessed ? "seen with " : "launched with ") +
                     blockOf(Under.Block);
  if (Under.Sample)
    Text += formatv(", taking {0} for each unknown size", *Under.Sample);
  if (Under.Tried && !Found.Input)
    Text += "," + conditionOf(Under.From->Space->witness(*Under.Tried, -1, {}));
  Made.enteredAt(Loc, Text);
  if (Under.From)
    Made.calledFrom(Under.From->Calls);
}

void KernelCheck::examine(Analysis &Unit) {
  for (const Fault &Found : Unit.kernelFaults()) {
    if (Found.Input && !isWanted(*Found.Input))
      continue;
    if (std::optional<Finding> Made = word(Found, Unit)) {
      for (const Witness *Each : {&Found.Main, &Found.Other})
        Made->note(placeOf(Each->Inner),
                   Each == &Found.Main
                       ? "the call in the warning leads to this"
                       : "the call in the first note leads to this");
      Made->calledFrom(Found.Main.Calls);
      if (Found.Kind != FaultKind::UncheckedAllocation)
        noteSetting(*Made, Found);
      if (Found.Input || Found.Under.Tried)
        Made->atMost(Severity::Medium);
      report(Made->touching(footprintOf(Found)));
    }
  }
}

std::string KernelCheck::threadOf(const Witness &Who) {
  return "thread " + indexOf(Who.Thread);
}

std::string KernelCheck::threadAndBlockOf(const Witness &Who) {
  return threadOf(Who) + (Who.Block ? " of block " + indexOf(*Who.Block) : "");
}

std::string KernelCheck::quotedText(const ir::Node *Node,
                                    const Analysis &Unit) {
  const std::string Text = Node ? Unit.textOf(*Node) : "";
  return Text.empty() ? "this" : "'" + Text + "'";
}

std::string KernelCheck::elementOf(const Fault &Found, const Analysis &Unit) {
  if (!Found.Element.empty())
    return "'" + Found.Element + "'";
  // PTX and its wrappers do not spell what they touch.
  const bool IsSpelled = Found.Main.At->Is != ir::Op::Asm && !Found.Main.Inner;
  return !IsSpelled && Found.Object ? "'" + Found.Object->Name.str() + "'"
                                    : quotedText(Found.Main.At, Unit);
}

SourceLocation KernelCheck::partingOf(const Witness &Who) {
  const auto *Operator = dyn_cast_or_null<Expr>(syntaxOf(Who.At));
  return Operator ? Operator->getExprLoc() : Who.At->Loc;
}

static StringRef wayOf(ir::Op Parting) {
  switch (Parting) {
  case ir::Op::Loop:
    return "makes fewer rounds of this loop";
  case ir::Op::Break:
    return "leaves the loop here";
  case ir::Op::Continue:
    return "skips the rest of the round here";
  case ir::Op::Return:
    return "returns here";
  case ir::Op::Goto:
    return "jumps away here";
  default:
    return "goes the other way here";
  }
}

std::string KernelCheck::departureOf(const Witness &Who) {
  return threadAndBlockOf(Who) + " " + wayOf(Who.At->Is).str();
}

static void offerBarrier(Finding &Made, const Fault &Found,
                         const SourceManager &Sources) {
  const Stmt *Next = syntaxOf(Found.Related);
  if (!Next || !Next->getBeginLoc().isFileID() ||
      isa<SwitchCase, LabelStmt>(Next))
    return;
  const SourceLocation Loc = Next->getBeginLoc();
  const StringRef Indent = Lexer::getIndentationForLine(Loc, Sources);
  const bool StartsLine =
      Sources.getSpellingColumnNumber(Loc) == Indent.size() + 1;
  Made.note(Loc,
            formatv("a {0} here would order them", models::BlockBarrierCall),
            FixItHint::CreateInsertion(
                Loc, formatv("{0};{1}", models::BlockBarrierCall,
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
  if (Found.IsOtherInFlight) {
    Harm =
        !Earlier.Writes ? "is overwritten here while an asynchronous operation "
                          "may still be reading it"
        : Later.Writes
            ? "is written here while an asynchronous copy may still be writing "
              "it"
            : "is read here while an asynchronous copy may still be writing it";
    Hazard = "begins that here, and {0} has not waited for it to end";
  } else if (Found.IsScopeTooNarrow) {
    Harm = "is updated here by several blocks, with an atomic whose scope is "
           "one block";
    Hazard = "updates it here too, and that or the update of {0} may be lost";
  }
  Finding Made(placeOf(Later.At),
               elementOf(Found, Unit) + " " +
                   formatv(false, Harm, InOneBlock ? "thread" : "block"));
  Made.earlier(placeOf(Earlier.At),
               Name(Earlier) + " " + formatv(Hazard, Name(Later)));
  if (Earlier.Calls != Later.Calls)
    for (const ir::Node *Call : Earlier.Calls)
      Made.note(placeOf(Call), "that access is reached from here");
  if (Found.IsWithinWarp)
    Made.note(placeOf(Later.At),
              formatv("the two are in one warp, which need not run in step "
                      "without a {0}",
                      models::WarpBarrierCall));
  offerBarrier(Made, Found, Unit.program().context().getSourceManager());
  return Made;
}

} // namespace cudatidy
