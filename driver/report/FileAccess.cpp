// A file is replaced by renaming a draft, which LLVM removes on a signal.

#include "driver/report/FileAccess.h"
#include "driver/nvcc/Tree.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <unistd.h>

using namespace llvm;
namespace fs = sys::fs;

namespace cudatidy::report {

Expected<std::string> readInput(StringRef Path) {
  const fs::file_type Type = fs::get_file_type(Path);
  if (Type == fs::file_type::character_file ||
      Type == fs::file_type::block_file)
    return createStringError("it is a device");
  const auto Buffer = MemoryBuffer::getFileAsStream(Path);
  if (!Buffer)
    return errorCodeToError(Buffer.getError());
  return (*Buffer)->getBuffer().str();
}

static std::error_code fill(int Draft, StringRef Bytes, StringRef Target) {
  if (fs::file_status Old; !fs::status(Target, Old)) {
    // Only root may give a file away. The mode goes last, as this clears bits.
    if (fs::changeFileOwnership(Draft, Old.getUser(), Old.getGroup()))
      std::ignore = fs::changeFileOwnership(Draft, geteuid(), Old.getGroup());
    if (const auto Failed = fs::setPermissions(Draft, Old.permissions()))
      return Failed;
  }
  raw_fd_ostream Out(Draft, /*shouldClose=*/false, /*unbuffered=*/true);
  Out << Bytes;
  const std::error_code Failed = Out.error();
  Out.clear_error();
  return Failed || fsync(Draft) == 0 ? Failed : errnoAsErrorCode();
}

Error checkWritable(StringRef Path) {
  fs::file_status Status;
  if (fs::status(Path, Status))
    return Error::success();
  if (!fs::is_regular_file(Status))
    return createStringError("it is not a regular file");
  // A rename would get round the protection, and root may write to any file.
  if (!fs::can_write(Path) || !(Status.permissions() & fs::all_write))
    return createStringError("it is read-only");
  return Error::success();
}

Error replaceFile(StringRef Path, StringRef Bytes,
                  std::optional<StringRef> Former) {
  const std::string Target = nvcc::realPath(Path);
  if (Error Failed = checkWritable(Target))
    return Failed;

  // Each '%' in the draft's path would be replaced, so it is made from within.
  SmallString<256> Here;
  const StringRef Folder = sys::path::parent_path(Target);
  std::error_code Moved = fs::current_path(Here);
  if (!Moved && !Folder.empty())
    Moved = fs::set_current_path(Folder);
  if (Moved)
    return errorCodeToError(Moved);
  const scope_exit GoBack([&] { std::ignore = fs::set_current_path(Here); });
  const StringRef Name = sys::path::filename(Target);

  auto Draft = fs::TempFile::create(".cuda-tidy-%%%%%%%%.tmp");
  if (!Draft)
    return Draft.takeError();
  Error Failed = errorCodeToError(fill(Draft->FD, Bytes, Name));
  if (!Failed && Former && expectedToOptional(readInput(Name)) != Former)
    Failed = createStringError("it changed while it was analysed");
  return Failed ? joinErrors(std::move(Failed), Draft->discard())
                : Draft->keep(Name);
}

} // namespace cudatidy::report
