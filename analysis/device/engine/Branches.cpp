#include "analysis/device/engine/Branches.h"

namespace cudatidy::device {

void Branches::reunite(unsigned Number) {
  llvm::erase_if(R.Parted, [=](const Parting &P) { return P.Until == Number; });
}

void Branches::branch(const Condition &Test, Departure Why,
                      llvm::function_ref<void()> Then,
                      llvm::function_ref<void()> Else) {
  if (Test.Holds == Always || Test.Holds == Never)
    return Test.Holds == Always ? Then() : Else();
  Flow &Now = R.Now;
  const Guards Before = Now.Running;
  const Guards Yes = R.Facts.both(Before, Test.Holds);
  const Guards No = R.Facts.both(Before, negate(Test.Holds));
  R.Steps += Yes.width() + Things.locals();
  if (Yes == Never || No == Never)
    return No == Never ? Then() : Else();

  const unsigned Number = ++Numbers;
  auto RunArm = [&](llvm::function_ref<void()> Arm, const Guards &Taking,
                    const Guards &Others) {
    Now.Running = Taking;
    if (!Test.Holds.isUniform())
      R.Parted.push_back({R.here(*Why.At), Others, false, Why.IsIdle, Number});
    Arm();
    reunite(Number);
  };
  Flow Other = Now;
  RunArm(Then, Yes, No);
  std::swap(Now, Other);
  RunArm(Else, No, Yes);
  if (!Now.isAlive() || !Other.isAlive()) {
    Now.join(R.Facts, std::move(Other));
    return;
  }
  Now.Running = Now.Running == No && Other.Running == Yes
                    ? Before
                    : R.Facts.either(Now.Running, Other.Running);
  R.Steps += R.Threads * Now.merge(R.Facts, Other, [&] { return Test; });
}

void Branches::narrow(const Guards &Holds, llvm::function_ref<void()> Body) {
  if (Holds == Always)
    return Body();
  const Guards Before = R.Now.Running;
  R.Now.Running = R.Facts.both(Before, Holds);
  R.Steps += R.Now.Running.width();
  if (R.Now.isAlive())
    Body();
  if (R.Log.End != Ending::CutOff)
    R.Now.Running = Before;
}

void Branches::jumpIf(const Guards &Test, Target &To, Departure Why) {
  const Guards Gone = R.Facts.both(R.Now.Running, Test);
  if (Gone == Never)
    return;
  if (!Gone.isUniform()) {
    if (To.Number == 0)
      To.Number = ++Numbers;
    R.Parted.push_back(
        {R.here(*Why.At), Gone, Why.IsExit, Why.IsIdle, To.Number});
  }
  if (Why.IsExit && R.isTracing())
    R.Log.Exits.push_back(
        {R.here(*Why.At), Gone, R.block(), unsigned(R.Log.Accesses.size())});
  Flow Leaving = R.Now;
  Leaving.Running = Gone;
  Leaving.keep(To.Locals);
  const unsigned Chosen = To.Waiting.join(R.Facts, std::move(Leaving));
  R.Steps += Gone.width() * (1 + Chosen) + Things.locals();
  R.Now.Running = R.Facts.both(R.Now.Running, negate(Test));
}

void Branches::arrive(Target &At) {
  if (!At.Waiting.isAlive())
    return;
  reunite(At.Number);
  R.Steps += R.Threads * R.Now.join(R.Facts, std::exchange(At.Waiting, {}));
}

} // namespace cudatidy::device
