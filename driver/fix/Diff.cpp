// Widens edits to whole lines, and groups those into hunks.

#include "driver/fix/Diff.h"
#include "driver/report/Escape.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cudatidy::fix {

/// Each line has its end, which for a diff is only ever a line feed.
static std::vector<StringRef> linesOf(StringRef Text) {
  std::vector<StringRef> Lines;
  while (!Text.empty()) {
    Lines.push_back(Text.take_front(Text.split('\n').first.size() + 1));
    Text = Text.drop_front(Lines.back().size());
  }
  return Lines;
}

namespace {

/// A run of old lines, and the run of new ones that takes its place.
struct Block {
  size_t Old, OldEnd, New, NewEnd;
};

class Diff {
public:
  explicit Diff(const Change &Changed);
  void print(raw_ostream &Out) const;

private:
  void add(Block Next);
  void printHunk(ArrayRef<Block> Hunk, raw_ostream &Out) const;

  static constexpr size_t Context = 3;
  std::string Fixed;
  std::vector<StringRef> Old, New;
  std::vector<Block> Blocks;
};

} // namespace

/// The index of the line that holds \p Offset, or of the last.
static size_t lineAt(ArrayRef<StringRef> Lines, size_t Offset) {
  if (Lines.empty())
    return 0;
  const auto *After = partition_point(Lines, [&](StringRef Line) {
    return Line.data() <= Lines.front().data() + Offset;
  });
  return After - Lines.begin() - 1;
}

void Diff::add(Block Next) {
  auto Same = [&](size_t InOld, size_t InNew) {
    return Next.Old < Next.OldEnd && Next.New < Next.NewEnd &&
           Old[InOld] == New[InNew];
  };
  for (; Same(Next.Old, Next.New); ++Next.New)
    ++Next.Old;
  for (; Same(Next.OldEnd - 1, Next.NewEnd - 1); --Next.NewEnd)
    --Next.OldEnd;
  if (Next.Old < Next.OldEnd || Next.New < Next.NewEnd)
    Blocks.push_back(Next);
}

Diff::Diff(const Change &Changed)
    : Fixed(cantFail(applyAllReplacements(Changed.Original, Changed.Edits))),
      Old(linesOf(Changed.Original)), New(linesOf(Fixed)) {
  // The line after the one that holds the offset, or else the end.
  auto After = [](ArrayRef<StringRef> Lines, size_t Offset) {
    return std::min(lineAt(Lines, Offset) + 1, Lines.size());
  };
  std::vector<Block> Touched;
  ptrdiff_t Shift = 0;
  for (const clang::tooling::Replacement &Edit : Changed.Edits) {
    const size_t End = Edit.getOffset() + Edit.getLength();
    const size_t First = lineAt(Old, Edit.getOffset());
    if (Touched.empty())
      Touched.push_back({First, 0, First, 0});
    else if (const Block Last = Touched.back(); First >= Last.OldEnd)
      Touched.push_back({First, 0, Last.NewEnd + First - Last.OldEnd, 0});
    Shift += static_cast<ptrdiff_t>(Edit.getReplacementText().size()) -
             Edit.getLength();
    Touched.back().OldEnd = After(Old, End);
    Touched.back().NewEnd = After(New, End + Shift);
  }
  for (const Block &Each : Touched)
    add(Each);
}

static void printLines(char Sign, ArrayRef<StringRef> Lines, size_t Begin,
                       size_t End, raw_ostream &Out) {
  for (StringRef Line : Lines.slice(Begin, End - Begin)) {
    const bool HasEnd = Line.consume_back("\n");
    if (Sign != ' ')
      Out.changeColor(Sign == '-' ? raw_ostream::RED : raw_ostream::GREEN);
    Out << Sign;
    if (Out.is_displayed())
      interleave(
          split(Line.rtrim('\r'), '\t'), Out,
          [&](StringRef Part) { Out << report::printable(Part); }, "\t");
    else
      Out << Line;
    Out.resetColor() << (HasEnd ? "\n" : "\n\\ No newline at end of file\n");
  }
}

void Diff::printHunk(ArrayRef<Block> Hunk, raw_ostream &Out) const {
  const Block &First = Hunk.front(), &Last = Hunk.back();
  const size_t Lead = std::min(Context, First.Old),
               Trail = std::min(Context, Old.size() - Last.OldEnd);
  auto Range = [&](size_t Begin, size_t End) {
    const size_t Size = End + Trail - (Begin - Lead);
    return utostr(Begin - Lead + (Size > 0)) + "," + utostr(Size);
  };
  Out.changeColor(raw_ostream::CYAN)
      << "@@ -" << Range(First.Old, Last.OldEnd) << " +"
      << Range(First.New, Last.NewEnd) << " @@";
  Out.resetColor() << '\n';
  size_t Printed = First.Old - Lead;
  for (const Block &Each : Hunk) {
    printLines(' ', Old, Printed, Each.Old, Out);
    printLines('-', Old, Each.Old, Each.OldEnd, Out);
    printLines('+', New, Each.New, Each.NewEnd, Out);
    Printed = Each.OldEnd;
  }
  printLines(' ', Old, Printed, Printed + Trail, Out);
}

void Diff::print(raw_ostream &Out) const {
  for (ArrayRef<Block> Rest = Blocks; !Rest.empty();) {
    size_t Size = 1;
    while (Size < Rest.size() &&
           Rest[Size].Old - Rest[Size - 1].OldEnd <= 2 * Context)
      ++Size;
    printHunk(Rest.take_front(Size), Out);
    Rest = Rest.drop_front(Size);
  }
}

/// An odd name is quoted as in C, and a tab ends one that has a blank.
static void printHeader(StringRef Signs, const std::string &Path,
                        raw_ostream &Out) {
  Out.changeColor(raw_ostream::SAVEDCOLOR, /*Bold=*/true) << Signs << ' ';
  if (report::printable(Path, "\"\\") == Path)
    Out << Path << (StringRef(Path).contains(' ') ? "\t" : "");
  else
    (Out << '"').write_escaped(Path) << '"';
  Out.resetColor() << '\n';
}

void printDiff(StringRef Name, const Change &Changed, raw_ostream &Out) {
  printHeader("---", "a/" + Name.ltrim('/').str(), Out);
  printHeader("+++", "b/" + Name.ltrim('/').str(), Out);
  Diff(Changed).print(Out);
}

} // namespace cudatidy::fix
