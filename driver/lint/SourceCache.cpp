// Remembers what the file system below has answered.

#include "driver/lint/SourceCache.h"
#include "driver/nvcc/Spelling.h"

using namespace llvm;

namespace cudatidy::lint {

/// Most headers are opened only to find that their guard is defined, so nothing
/// is opened before its text is asked for.
class SourceCache::File : public vfs::File {
public:
  File(SourceCache &Owner, std::string Path)
      : Owner(Owner), Path(std::move(Path)) {}

  ErrorOr<vfs::Status> status() override { return Owner.status(Path); }
  std::error_code close() override { return {}; }

  ErrorOr<std::unique_ptr<MemoryBuffer>>
  getBuffer(const Twine &, int64_t, bool NullAtEnd, bool) override {
    const ErrorOr<MemoryBufferRef> Text = Owner.read(Path, NullAtEnd);
    if (!Text)
      return Text.getError();
    return MemoryBuffer::getMemBuffer(*Text, NullAtEnd);
  }

private:
  SourceCache &Owner;
  std::string Path;
};

SourceCache::SourceCache(vfs::FileSystem &Files, bool IsCuda)
    : ProxyFileSystem(IsCuda ? nvcc::respellingFileSystem(&Files) : &Files) {}

SourceCache::Entry &SourceCache::entryFor(StringRef Path) {
  auto Known = Entries.find(Path);
  if (Known == Entries.end())
    Known =
        Entries.try_emplace(Path, Entry{ProxyFileSystem::status(Path)}).first;
  return Known->second;
}

ErrorOr<vfs::Status> SourceCache::status(const Twine &Path) {
  return entryFor(Path.str()).Status;
}

ErrorOr<std::unique_ptr<vfs::File>>
SourceCache::openFileForRead(const Twine &Path) {
  if (const ErrorOr<vfs::Status> Status = status(Path); !Status)
    return Status.getError();
  return std::make_unique<File>(*this, Path.str());
}

ErrorOr<MemoryBufferRef> SourceCache::read(StringRef Path, bool AsSource) {
  std::unique_ptr<MemoryBuffer> &Kept = entryFor(Path).Contents[AsSource];
  if (!Kept) {
    auto Read = getUnderlyingFS().getBufferForFile(Path, -1, AsSource);
    if (!Read)
      return Read.getError();
    Kept = std::move(*Read);
  }
  return Kept->getMemBufferRef();
}

/// Clang's scanner drops a branch that holds no directive when it comes to the
/// `#endif`. Such branches matter here, so it is shown an `#undef` instead.
void SourceCache::scan(StringRef Text, Entry &Into) {
  namespace kind = clang::dependency_directives_scan;
  constexpr StringLiteral End = "endif";
  std::string Disguised = Text.str();
  for (size_t At = 0; (At = Disguised.find(End, At)) != std::string::npos;)
    Disguised.replace(At, End.size(), "undef");
  if (clang::scanSourceForDependencyDirectives(Disguised, Into.Tokens,
                                               Into.Directives))
    Into.Directives.clear();
  for (Directive &Each : Into.Directives)
    if (Each.Kind == kind::pp_undef &&
        Text.substr(Each.Tokens[1].Offset).starts_with(End))
      Each.Kind = kind::pp_endif;
}

std::optional<ArrayRef<SourceCache::Directive>>
SourceCache::directivesOf(StringRef Path) {
  Entry &Source = entryFor(Path);
  if (!std::exchange(Source.IsScanned, true))
    if (const ErrorOr<MemoryBufferRef> Text = read(Path, true))
      scan(Text->getBuffer(), Source);
  if (Source.Directives.empty())
    return std::nullopt;
  return Source.Directives;
}

ArrayRef<SourceCache::Directive> SourceCache::noDirectives() {
  static const Directive End(clang::dependency_directives_scan::pp_eof, {});
  return End;
}

} // namespace cudatidy::lint
