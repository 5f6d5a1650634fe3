// Gives places their names and extents, and findings their identities.

#include "driver/report/Describe.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cudatidy::report {
namespace {

struct Describer {
  Span spanOf(const lint::Location &At) const;
  Fix fixOf(ArrayRef<lint::Edit> Edits) const;
  Finding findingOf(const lint::Finding &From) const;

  const std::string Unit;
  const lint::Result &Found;
  Workspace &Files;
};

} // namespace

/// The word or the sign at \p At.
Span Describer::spanOf(const lint::Location &At) const {
  const std::string Name = At.File.empty() ? Unit : Files.nameOf(At.File);
  if (At.Line == 0)
    return {Name};
  const SourceText &Text = Files.text(Name);
  const StringRef Rest = Text.bytes().substr(At.Offset);
  const size_t Word =
      Rest.take_while([](char C) { return isAlnum(C) || C == '_'; }).size();
  const size_t Size = Word ? Word : !Rest.empty() && isPunct(Rest.front());
  Span Out{Name, Text.positionAt(At.Offset), Text.positionAt(At.Offset + Size)};
  // The file has changed since, so only the analysis knows where this was.
  if (Out.Begin.Line != At.Line)
    Out.Begin = Out.End = {At.Line, At.Column, At.Column, At.Offset};
  return Out;
}

static std::string withLineEnds(StringRef Text, StringRef LineEnd) {
  SmallVector<StringRef> Lines;
  Text.split(Lines, '\n');
  for (StringRef &Line : drop_end(Lines))
    Line.consume_back("\r");
  return join(Lines, LineEnd);
}

Fix Describer::fixOf(ArrayRef<lint::Edit> Edits) const {
  Fix Out;
  for (const lint::Edit &Each : Edits) {
    const std::string Name = Files.nameOf(Each.File);
    const SourceText &Text = Files.text(Name);
    const lint::Source *Read = Found.sourceOf(Each.File);
    if (!Read)
      return {};
    if (Read->Hash != Text.hash()) {
      Files.ChangedMeanwhile.insert(Name);
      return {};
    }
    Out.push_back({{Name, Text.positionAt(Each.Offset),
                    Text.positionAt(Each.Offset + Each.Length)},
                   withLineEnds(Each.Text, Text.lineEndAt(Each.Offset))});
  }
  return Out;
}

/// It counts equal statements and not equal findings, so that it is the same
/// whichever other findings a run has.
static std::string fingerprint(const Finding &Of, const SourceText &Text) {
  const Span &At = Of.Warning.At;
  const StatementIndex::Statement &Holder =
      Text.statements().at(At.Begin.Offset);
  // Splitting a string adds two quotes, which must not count.
  const size_t Within =
      count_if(Text.bytes().slice(Holder.Begin, At.Begin.Offset),
               std::not_fn(isSpace)) -
      2 * count_if(Holder.Continuations,
                   [&](unsigned Offset) { return Offset < At.Begin.Offset; });
  return hashOf(join_items('\n', At.File, Of.Check, Holder.Function,
                           Holder.Code, utostr(Holder.Repeat), utostr(Within)),
                16);
}

Finding Describer::findingOf(const lint::Finding &From) const {
  auto MessageOf = [&](const lint::Message &Said) {
    return Message{spanOf(Said.At), Said.Text, fixOf(Said.Fix)};
  };
  Finding Out{From.Check, From.IsError, Unit, MessageOf(From.Warning)};
  transform(From.Notes, std::back_inserter(Out.Notes), MessageOf);
  Out.More = From.More;
  const SourceText &Text = Files.text(Out.Warning.At.File);
  Out.Id = Text.statements().identify(Out.Warning.At.Begin.Offset);
  Out.Fingerprint = fingerprint(Out, Text);
  return Out;
}

void describe(StringRef Unit, const lint::Result &Found, Workspace &Files,
              Report &Out) {
  const Describer Make{Files.nameOf(Unit), Found, Files};
  Out.Units.insert(Make.Unit);
  for (const lint::Finding &Each : Found.Findings)
    Out.Findings.push_back(Make.findingOf(Each));
  for (const lint::Failure &Each : Found.Failures)
    Out.Failures.push_back({Make.Unit, Make.spanOf(Each.At), Each.Cause,
                            Each.Advice, Each.Missing});
  for (const lint::GivenUp &Each : Found.GivenUpOn)
    Out.GivenUpOn.push_back({Make.spanOf(Each.At), Each.Function});
  for (lint::Judged Each : Found.Functions) {
    Each.File = Files.nameOf(Each.File);
    for (lint::Gap &Missed : Each.Gaps)
      Missed.File = Files.nameOf(Missed.File);
    Out.Functions.push_back(std::move(Each));
  }
}

} // namespace cudatidy::report
