// Knows which buffers nothing has written yet, and finds copies from them.

#pragma once

#include "analysis/host/engine/Run.h"

namespace cudatidy::host {

/// A buffer that is not listed may have been written anywhere.
struct Contents {
  Value Buffer;
  /// Nothing has written it from here on, unless OnlyWriter has.
  int64_t FilledBytes = 0;
  /// The one launch that may have written it since then, or null.
  const Site *OnlyWriter = nullptr;
  unsigned WrittenAt = 0;
  /// Its grid and arguments. With the same ones, it writes the same again.
  size_t Operands = 0;
};

class ContentsChecker : public CheckerWith<std::vector<Contents>> {
public:
  /// From where on nothing had written \p Buffer before \p Call, if anywhere.
  std::optional<int64_t> unwrittenFrom(const Path &P, Value Buffer,
                                       const LaunchCall &Call) const;
  /// If the host copies all of \p Buffer back with only \p Writer having
  /// written it, that copy is to be noted in the launch that was recorded with
  /// these indexes.
  void watch(Value Buffer, const Site *Writer, size_t Launch, size_t Index) {
    Watched.push_back({Buffer, Writer, Launch, Index});
  }

  void beginEntry() override;
  void onAcquire(Path &P, Value Id, Value Into) override;
  void onRelease(Path &P, Value Id, const Site *) override {
    markFilled(P, Id);
  }
  void onEscape(Path &P, Value Address) override {
    markFilled(P, Address->Root);
  }
  void onClobber(Path &P, Value V) override;
  void onAccess(Path &P, Value Address, bool Writes, const Node *) override {
    if (Writes)
      markFilled(P, Address->Root);
  }
  void beforeCall(Path &P, const ApiCall &Call) override;
  void onLaunch(Path &P, const LaunchCall &Call) override;
  void onExit(Path &P, const Exit &How) override;
  void join(Path &A, const Path &B, Join &Both) override;
  void dump(const Path &P, raw_ostream &Out) override;

private:
  const Contents *find(const Path &P, Value Buffer) const;
  void markFilled(Path &P, Value Buffer);
  void read(const Path &P, const ApiCall &Call, Value Address);
  void stopWatching(const Contents &Written);
  void noteReadBack(const Contents &Read, const Node *At);
  void write(Path &P, const ApiCall &Call, Value Address);

  struct Watch {
    Value Buffer;
    const Site *Writer;
    size_t Launch, Index;
  };
  std::vector<Watch> Watched;
  /// The time of the last call that read a buffer with contents, on any path.
  unsigned FilledAt = 0;
};

} // namespace cudatidy::host
