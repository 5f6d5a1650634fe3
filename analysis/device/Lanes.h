// One item for each thread of a block, stored once if all are equal.

#pragma once

#include "llvm/ADT/IntrusiveRefCntPtr.h"
#include "llvm/ADT/SmallVector.h"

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
      Result.Many = new Storage;
      Result.Many->Items.resize_for_overwrite(Count);
      T *Items = Result.Many->Items.data();
      std::fill_n(Items, Thread, Result.One);
      Items[Thread] = Item;
      while (++Thread < Count)
        Items[Thread] = Make(Thread);
    }
    return Result;
  }

  bool isUniform() const { return !Many; }

  /// The number of items stored: 1, or the number of threads.
  unsigned width() const { return Many ? Many->Items.size() : 1; }

  const T &operator[](unsigned Thread) const {
    return Many ? Many->Items.data()[Thread] : One;
  }

  const T *begin() const { return Many ? Many->Items.begin() : &One; }
  const T *end() const { return begin() + width(); }

  bool operator==(const Lanes &Other) const {
    return One == Other.One &&
           (Many == Other.Many ||
            std::equal(begin(), end(), Other.begin(), Other.end()));
  }
  bool operator!=(const Lanes &Other) const { return !(*this == Other); }

private:
  struct Storage : llvm::RefCountedBase<Storage> {
    llvm::SmallVector<T, 0> Items;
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
