// Resolves paths, lines and columns.

#include "driver/lint/Locations.h"
#include "clang/Basic/FileManager.h"

using namespace clang;

namespace cudatidy::lint {

std::string realPathOf(StringRef Name, const SourceManager &Sources) {
  SmallString<256> Real;
  return Sources.getFileManager().getVirtualFileSystem().getRealPath(Name, Real)
             ? Name.str()
             : Real.str().str();
}

Location locationOf(SourceLocation Loc, const SourceManager &Sources) {
  if (Loc.isInvalid())
    return {};
  const auto [File, Offset] = Sources.getDecomposedLoc(Sources.getFileLoc(Loc));
  const OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File);
  if (!Entry)
    return {};
  const unsigned Line = Sources.getLineNumber(File, Offset);
  unsigned Column = Sources.getColumnNumber(File, Offset);
  constexpr llvm::StringLiteral ByteOrderMark = "\xEF\xBB\xBF";
  if (Line == 1 && Column > ByteOrderMark.size() &&
      Sources.getBufferData(File).starts_with(ByteOrderMark))
    Column -= ByteOrderMark.size();
  return {realPathOf(Entry->getName(), Sources), Line, Column, Offset};
}

FileID open(StringRef Name, SourceManager &Sources) {
  const OptionalFileEntryRef File =
      Sources.getFileManager().getOptionalFileRef(Name);
  return File ? Sources.createFileID(*File, {}, SrcMgr::C_User) : FileID();
}

} // namespace cudatidy::lint
