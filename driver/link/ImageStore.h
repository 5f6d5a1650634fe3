// Keeps the image of each translation unit in the cache, and has one made when
// it is missing or out of date.

#pragma once

#include "analysis/link/Records.h"
#include "driver/cache/Store.h"
#include "driver/project/Job.h"
#include <map>

namespace cudatidy::link {

class ImageStore {
public:
  /// Says how the jobs of a run are carried out.
  class Maker {
  public:
    virtual ~Maker() = default;
    /// A name for all that the image of \p Of rests on, besides files.
    virtual std::string imageKeyOf(const project::Job &Of) = 0;
    /// Parses the file, and has its image put into the store. Gives what
    /// `put` made of it, or "" if that failed.
    virtual std::string make(const project::Job &Of) = 0;
  };

  /// With \p HasOverlay, \p Now is not the disk.
  ImageStore(const cache::Store &Cache, cache::Snapshot &Now, bool HasOverlay,
             Maker &Jobs)
      : Cache(Cache), Now(Now), HasOverlay(HasOverlay), Jobs(Jobs) {}

  /// Stores \p Made, which rests on \p Inputs, and gives it as bytes.
  std::string put(StringRef Key, Image Made,
                  std::vector<cache::Input> Inputs) const;
  /// Empty if the file cannot be parsed.
  ArrayRef<Export> exportsOf(const project::Job &Of);
  /// The entry that holds its summary.
  const std::string &entryOf(const project::Job &Of) { return unitOf(Of).Key; }
  /// Null if the file cannot be parsed.
  const Image *imageOf(const project::Job &Of);

private:
  struct Unit {
    std::string Key;
    Summary Known;
    std::unique_ptr<Image> Loaded;
  };
  Unit &unitOf(const project::Job &Of);
  bool findCurrent(const std::string &Key, Summary &Out) const;
  void make(const project::Job &Of, Unit &Out);

  const cache::Store &Cache;
  cache::Snapshot &Now;
  const bool HasOverlay;
  Maker &Jobs;
  /// The jobs are those of the catalog, which keeps them.
  std::map<const project::Job *, Unit> Units;
};

} // namespace cudatidy::link
