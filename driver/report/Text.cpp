// The text format.

#include "driver/nvcc/Torch.h"
#include "driver/report/Escape.h"
#include "driver/report/Formats.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Unicode.h"

using namespace llvm;

namespace cudatidy::report {

std::string placeText(StringRef File, const Span &At) {
  return (File + ":" + Twine(At.Begin.Line) + ":" + Twine(At.Begin.Column))
      .str();
}

std::string failureText(const Failure &Failed) {
  return Failed.Unit + " was not analysed whole: " + Failed.Cause +
         (Failed.Advice.empty() ? "" : "; " + Failed.Advice);
}

std::string givenUpText(const GivenUp &Function) {
  return "gave up on '" + Function.Function +
         "', which is too long to follow, so faults in it may be missed";
}

std::string omissionText(const Omission &Omitted) {
  return "left out " + Omitted.File + ": " + Omitted.Reason;
}

std::string extentsText(const Report &All) {
  std::string Text;
  for (const bool OfKernels : {true, false})
    if (const lint::Extents Count = lint::extentsOf(All.Functions, OfKernels);
        Count.InFull + Count.InPart + Count.NotAtAll)
      Text += formatv("{0} judged: {1} in full, {2} in part, {3} not at all.\n",
                      OfKernels ? "Kernels" : "Host functions", Count.InFull,
                      Count.InPart, Count.NotAtAll);
  return Text;
}

static unsigned widthOf(StringRef Printable) {
  return std::max(sys::unicode::columnWidthUTF8(Printable), 0);
}

std::string laidOut(StringRef Code) {
  constexpr unsigned TabStop = 8;
  std::string Out;
  interleave(
      split(Code, '\t'), [&](StringRef Part) { Out += printable(Part); },
      [&] { Out.append(TabStop - widthOf(Out) % TabStop, ' '); });
  return Out;
}

namespace {

struct TextPrinter {
  void excerpt(const Span &At, ArrayRef<Edit> Edits) const;
  void print(const Message &Said, StringRef Level, StringRef Check = "") const;
  void print(ArrayRef<Failure> Failures) const;

  Workspace &Files;
  bool Excerpts;
  raw_ostream &Out;
};

} // namespace

void TextPrinter::excerpt(const Span &At, ArrayRef<Edit> Edits) const {
  // A generated line can be megabytes long.
  constexpr size_t Margin = 160;
  const StringRef Whole = Files.text(At.File).line(At.Begin.Line);
  if (Whole.empty() || At.Begin.Offset == At.End.Offset)
    return;
  const size_t Skipped =
      At.Begin.Column - std::min<size_t>(At.Begin.Column, Margin);
  const StringRef Line = Whole.substr(Skipped, 2 * Margin);
  auto Indent = [&](const Position &To) {
    return widthOf(laidOut(Line.take_front(To.Column - 1 - Skipped)));
  };
  auto Below = [&](const Position &From, StringRef Text) {
    Out << "      | " << indent(Indent(From));
    Out.changeColor(raw_ostream::GREEN, /*Bold=*/true) << Text;
    Out.resetColor() << '\n';
  };
  Out << format_decimal(At.Begin.Line, 5) << " | " << laidOut(Line) << '\n';
  const unsigned Left = Indent(At.Begin), Right = Indent(At.End);
  Below(At.Begin, "^" + std::string(Right > Left ? Right - Left - 1 : 0, '~'));
  for (const Edit &Each : Edits)
    if (const StringRef Text = StringRef(Each.Text).trim();
        Each.At.File == At.File && Each.At.Begin.Line == At.Begin.Line &&
        Each.At.Begin.Column > Skipped && !Text.empty() && !Text.contains('\n'))
      Below(Each.At.Begin, printable(Text));
}

void TextPrinter::print(const Message &Said, StringRef Level,
                        StringRef Check) const {
  std::string File = Files.shown(Said.At.File);
  // GitHub Actions obeys a line of a log that starts with two colons.
  if (StringRef(File).ltrim().starts_with(":"))
    File.insert(0, "./");
  const bool IsNote = Level == "note";
  Out.changeColor(raw_ostream::SAVEDCOLOR, /*Bold=*/true)
      << printable(placeText(File, Said.At)) << ": ";
  Out.changeColor(IsNote             ? raw_ostream::CYAN
                  : Level == "error" ? raw_ostream::RED
                                     : raw_ostream::MAGENTA,
                  /*Bold=*/true)
      << Level << ": ";
  Out.resetColor();
  if (!IsNote)
    Out.changeColor(raw_ostream::SAVEDCOLOR, /*Bold=*/true);
  Out << printable(Said.Text);
  if (!Check.empty())
    Out << " [" << printable(Check) << ']';
  Out.resetColor() << '\n';
  if (Excerpts)
    excerpt(Said.At, Said.Edits);
}

/// An error in a header is told once, with the main files that it spoils.
void TextPrinter::print(ArrayRef<Failure> Failures) const {
  std::map<std::tuple<StringRef, unsigned, StringRef>,
           std::vector<const Failure *>>
      ByCause;
  // That PyTorch, a header or a macro is missing is said once, for all the
  // files that need it.
  for (const Failure &Each : Failures)
    if (!Each.Missing.empty())
      ByCause[{"", 0, Each.Missing}].push_back(&Each);
    else
      ByCause[{Each.Cause == nvcc::LacksTorch ? "" : StringRef(Each.At.File),
               Each.At.Begin.Offset, Each.Cause}]
          .push_back(&Each);
  for (const auto &Group : make_second_range(ByCause)) {
    const Failure &First = *Group.front();
    print({First.At, First.Cause}, "error");
    if (!First.Advice.empty())
      print({{First.At.File, First.At.Begin, First.At.Begin}, First.Advice},
            "note");
    for (const Failure *Each : Group)
      if (Each->Unit != First.At.File)
        print({{Each->Unit}, "so this file was not analysed whole"}, "note");
  }
}

void printText(const Report &All, Workspace &Files, bool Excerpts,
               raw_ostream &Out) {
  const TextPrinter Printer{Files, Excerpts, Out};
  for (const Finding &Each : All.Findings) {
    Printer.print(Each.Warning, Each.IsError ? "error" : "warning", Each.Check);
    for (const Message &Note : Each.Notes)
      Printer.print(Note, "note");
  }
  Printer.print(All.Failures);
}

} // namespace cudatidy::report
