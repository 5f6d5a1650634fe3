// Counts lines and columns.

#include "driver/report/SourceText.h"
#include "driver/report/Escape.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace cudatidy::report {

SourceText::SourceText(std::string Text)
    : Bytes(std::move(Text)), Hash(xxh3_64bits(Bytes)),
      IsAscii(isASCII(Bytes)) {
  constexpr StringLiteral ByteOrderMark = "\xEF\xBB\xBF";
  LineStarts.push_back(bytes().starts_with(ByteOrderMark) ? ByteOrderMark.size()
                                                          : 0);
  // As for Clang, a carriage return alone ends a line too.
  for (unsigned I = 0; I < Bytes.size(); ++I)
    if (Bytes[I] == '\n' || (Bytes[I] == '\r' && Bytes[I + 1] != '\n'))
      LineStarts.push_back(I + 1);
}

Position SourceText::positionAt(unsigned Offset) const {
  Offset = std::clamp<size_t>(Offset, LineStarts.front(), Bytes.size());
  const unsigned Line = upper_bound(LineStarts, Offset) - LineStarts.begin();
  const StringRef Before = bytes().slice(LineStarts[Line - 1], Offset);
  const unsigned Column = Before.size() + 1;
  // Spares a generated line a pass for each of its findings.
  if (IsAscii)
    return {Line, Column, Column, Offset};
  SmallVector<UTF16, 128> Units;
  convertUTF8ToUTF16String(asUtf8(Before), Units);
  return {Line, Column, static_cast<unsigned>(Units.size() + 1), Offset};
}

StringRef SourceText::line(unsigned Number) const {
  if (Number == 0 || Number > LineStarts.size())
    return "";
  const size_t End =
      Number < LineStarts.size() ? LineStarts[Number] : Bytes.size();
  return bytes().slice(LineStarts[Number - 1], End).rtrim("\r\n");
}

StringRef SourceText::lineEndAt(unsigned Offset) const {
  if (LineStarts.size() == 1)
    return "\n";
  // The last line may have no end of its own.
  const size_t Next =
      std::min<size_t>(positionAt(Offset).Line, LineStarts.size() - 1);
  const StringRef Line = bytes().slice(LineStarts[Next - 1], LineStarts[Next]);
  return Line.take_back(Line.ends_with("\r\n") ? 2 : 1);
}

const StatementIndex &SourceText::statements() const {
  if (!Statements)
    Statements.emplace(Bytes);
  return *Statements;
}

} // namespace cudatidy::report
