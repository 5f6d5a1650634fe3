#include "driver/link/ImageStore.h"
#include "analysis/cache/Bytes.h"

namespace cudatidy::link {

/// Images of an overlay must not push out those of the disk.
constexpr llvm::StringLiteral OverlaySuffix = "-overlay";

std::string ImageStore::put(StringRef Key, Image Made,
                            std::vector<cache::Input> Inputs) const {
  Summary Short{std::move(Inputs), Made.Exports};
  std::string Bytes = cache::toBytes(std::move(Made));
  Short.Entry = cache::keyOf(Bytes);
  Cache.write(Short.Entry, Bytes);
  Cache.write(Key.str() + (HasOverlay ? OverlaySuffix.data() : ""),
              cache::toBytes(std::move(Short)));
  return Bytes;
}

bool ImageStore::findCurrent(const std::string &Key, Summary &Out) const {
  auto Find = [&](StringRef Name) {
    auto Found = cache::fromBytes<Summary>(Cache.read(Name).value_or(""));
    if (!Found || !Now.holds(Found->Inputs))
      return false;
    Out = {{}, std::move(Found->Exports), std::move(Found->Entry)};
    return true;
  };
  return Find(Key) || (HasOverlay && Find(Key + OverlaySuffix.str()));
}

// The image comes through a pipe too, so a full cache changes no result.
void ImageStore::make(const project::Job &Of, Unit &Out) {
  Out.Known = {};
  if (std::optional<Image> Made = cache::fromBytes<Image>(Jobs.make(Of))) {
    Out.Known.Exports = Made->Exports;
    Out.Loaded = std::make_unique<Image>(std::move(*Made));
  }
}

ImageStore::Unit &ImageStore::unitOf(const project::Job &Of) {
  const auto [Entry, IsNew] = Units.try_emplace(&Of);
  Unit &Found = Entry->second;
  if (!IsNew)
    return Found;
  const std::string &Key = Found.Key = Jobs.imageKeyOf(Of);
  if (!findCurrent(Key, Found.Known))
    Cache.exclusively(Key, [&] {
      if (!findCurrent(Key, Found.Known))
        make(Of, Found);
    });
  return Found;
}

ArrayRef<Export> ImageStore::exportsOf(const project::Job &Of) {
  return unitOf(Of).Known.Exports;
}

const Image *ImageStore::imageOf(const project::Job &Of) {
  Unit &Found = unitOf(Of);
  if (Found.Loaded || Found.Known.Entry.empty())
    return Found.Loaded.get();
  if (std::optional<Image> Stored =
          cache::fromBytes<Image>(Cache.read(Found.Known.Entry).value_or("")))
    Found.Loaded = std::make_unique<Image>(std::move(*Stored));
  else
    make(Of, Found);
  return Found.Loaded.get();
}

} // namespace cudatidy::link
