// Finds an early return that leaves a result unwritten, where the returns
// beside it take care to mark theirs:
//   if (depth < near) { radius[i] = 0; return; }
//   if (area == 0) return;
//   if (isOutside) { radius[i] = 0; return; }
//   radius[i] = r;
// The marks show that nobody has filled the buffer beforehand.

#include "analysis/device/checkers/Checkers.h"

namespace cudatidy::device {

/// The accesses of \p Thread to the element that \p Mark writes.
static SmallVector<const Access *>
accessesTo(const Trace &Log, const Access &Mark, unsigned Thread) {
  SmallVector<const Access *> Found;
  for (const Access &Made : Log.Accesses)
    if (Made.Block == Mark.Block && Made.Running[Thread] != Never &&
        Made.Address.Region == Mark.Address.Region &&
        Made.Address.Terms[Thread] == Mark.Address.Terms[Thread])
      Found.push_back(&Made);
  return Found;
}

/// Whether \p Made stores a constant in the very cases that take \p Left.
static bool marks(const Access &Made, const Exit &Left, unsigned Thread) {
  return Made.Kind == AccessKind::Write && Made.Block == Left.Block &&
         Made.Running[Thread] == Left.Running[Thread] && Made.Stored.constant();
}

/// Looks among the exits of \p Later for one that omits what \p Mark does.
static void checkMark(Inspection &Run, const Access &Mark, ArrayRef<Exit> Later,
                      unsigned Thread) {
  const Trace &Log = Run.Log;
  const SmallVector<const Access *> All = accessesTo(Log, Mark, Thread);
  // What is read, or written before the mark, has a value to keep.
  if (All.front() != &Mark || All.back()->Stored.constant() ||
      llvm::any_of(All, [](const Access *Made) {
        return Made->Kind != AccessKind::Write;
      }))
    return;
  const Exit *Omits = nullptr;
  bool IsMarkedAgain = false;
  for (const Exit &Left : Later) {
    const Guard When = Left.Running[Thread];
    if (Left.Block != Mark.Block || When == Never)
      continue;
    IsMarkedAgain |= llvm::any_of(All, [&](const Access *Made) {
      return marks(*Made, Left, Thread) && Made->Where.At != Mark.Where.At &&
             Made->Stored.constant() == Mark.Stored.constant();
    });
    if (!Omits && llvm::all_of(All, [&](const Access *Made) {
          return Run.Facts.both(Made->Running[Thread], When) == Never;
        }))
      Omits = &Left;
  }
  if (!Omits || !IsMarkedAgain)
    return;
  Run.Found.push_back({FaultKind::UnmarkedExit,
                       Log.witness(Omits->Where, Thread, Mark.Block),
                       Log.witness(Mark, Thread), All.back()->Where.At,
                       Log.Regions[Mark.Address.Region].Name});
}

void checkExits(Inspection &Run) {
  constexpr size_t MarkedTwiceAndOmitted = 3;
  const Trace &Log = Run.Log;
  const size_t Before = Run.Found.size();
  for (ArrayRef<Exit> Rest = Log.Exits;
       Rest.size() >= MarkedTwiceAndOmitted && Run.Found.size() == Before;
       Rest = Rest.drop_front()) {
    const Exit &Left = Rest.front();
    // The stores just before the return.
    for (const Access &Made :
         llvm::reverse(ArrayRef(Log.Accesses).take_front(Left.Accesses))) {
      if (Left.Running[0] == Never || !marks(Made, Left, 0))
        break;
      Run.Steps += Log.Accesses.size();
      if (Log.Regions[Made.Address.Region].In == Space::Global &&
          !Made.Address.isUniform())
        checkMark(Run, Made, Rest.drop_front(), 0);
    }
  }
}

} // namespace cudatidy::device
