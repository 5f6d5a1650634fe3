// One item for each thread of a block, stored once if all are equal.

#pragma once

#include "analysis/LLVM.h"
#include "llvm/ADT/IntrusiveRefCntPtr.h"
#include "llvm/Support/TrailingObjects.h"

namespace cudatidy::device {

/// Immutable, so copies are cheap.
template <typename T> class Lanes {
public:
  Lanes(T ForAll = T()) : One(ForAll) {}

  /// Holds `Make(Thread)` for each thread below \p Count.
  template <typename Function>
  static Lanes generate(unsigned Count, Function Make) {
    Lanes Result(Make(0U));
    for (unsigned Thread = 1; Thread < Count; ++Thread) {
      const T Item = Make(Thread);
      if (Item == Result.One)
        continue;
      Result.Many = Storage::create(Count);
      T *Items = Result.Many->items();
      std::fill_n(Items, Thread, Result.One);
      Items[Thread] = Item;
      while (++Thread < Count)
        Items[Thread] = Make(Thread);
    }
    return Result;
  }

  bool isUniform() const { return !Many; }

  /// The number of items stored: 1, or the number of threads.
  unsigned width() const { return Many ? Many->Count : 1; }

  const T &operator[](unsigned Thread) const {
    return Many ? Many->items()[Thread] : One;
  }

  const T *begin() const { return Many ? Many->items() : &One; }
  const T *end() const { return begin() + width(); }

  bool operator==(const Lanes &Other) const {
    return One == Other.One &&
           (Many == Other.Many ||
            std::equal(begin(), end(), Other.begin(), Other.end()));
  }
  bool operator!=(const Lanes &Other) const { return !(*this == Other); }

private:
  struct Storage final : llvm::RefCountedBase<Storage>,
                         llvm::TrailingObjects<Storage, T> {
    static Storage *create(unsigned Count) {
      auto *Made =
          new (::operator new(Storage::template totalSizeToAlloc<T>(Count)))
              Storage;
      Made->Count = Count;
      return Made;
    }
    static void operator delete(void *Memory) { ::operator delete(Memory); }
    T *items() { return this->getTrailingObjects(); }

    unsigned Count;
  };

  T One; ///< The first thread's.
  llvm::IntrusiveRefCntPtr<Storage> Many;
};

/// Applies \p Apply to each thread's items.
template <typename Function, typename... Ts>
auto zipWith(Function Apply, const Lanes<Ts> &...Inputs) {
  using Result = decltype(Apply(Inputs[0]...));
  return Lanes<Result>::generate(
      std::max({Inputs.width()...}),
      [&](unsigned Thread) { return Apply(Inputs[Thread]...); });
}

} // namespace cudatidy::device
