#include "analysis/host/engine/Ghosts.h"
#include "llvm/ADT/SmallString.h"

namespace cudatidy::host {

Value &remembered(Run &R, StringRef What, ArrayRef<Value> Key) {
  // No name of the program begins so.
  llvm::SmallString<32> Name{"#", What};
  llvm::raw_svector_ostream Out(Name);
  for (const Value Part : Key)
    Out << ' ' << Part->Id;
  return R.Symbols[Name];
}

Value threadState(Run &R) {
  Value &Thread = remembered(R, "thread");
  if (!Thread) {
    Thread = R.create(Storage::Global);
    Thread->object()->Noun = "thread";
  }
  return Thread;
}

void setCurrentDevice(Run &R, Path &P, Value Device) {
  R.Mem.write(P, R.T.member(threadState(R), slotOf(Ghost::Device)), Device);
}

void noteDevice(Run &R, Value Resource, Value Device) {
  Value &Known = remembered(R, "device", Resource);
  Known = !Known || Known == Device ? Device : R.T.symbol();
}

Value deviceOf(Run &R, Value Resource) {
  return Resource->object() ? remembered(R, "device", Resource) : nullptr;
}

const ir::Variable *parameterBehind(const Run &R, Value V) {
  while (V->Is == Kind::Initial && (*V)[1] == R.Start)
    V = (*V)[0]->Root;
  return V->Is == Kind::Symbol &&
                 llvm::is_contained(R.Entry.Defined->Parameters, V->Name)
             ? V->Name
             : nullptr;
}

} // namespace cudatidy::host
