#include "analysis/host/Run.h"

namespace cudatidy::host {

Session::Session(Analysis &Unit)
    : Code(Unit.program()), Context(Code.context()), Api(Unit.userFunctions()),
      Kernels(Code), Functions(Code, Api),
      HasPerThreadStreams(api::hasPerThreadDefaultStream(Context)) {}

const Site *Run::here(const Stmt *Node) {
  const Site *&Known = Unit.Sites[{Node, frame().Function, frame().Call}];
  if (!Known)
    Known = new (Facts.Arena) Site{Node, frame().Function, frame().Call};
  return Known;
}

Value Run::create(Storage Lives, QualType Type) {
  auto *Made = new (Objects.Allocate()) Object{Lives};
  Made->Type = Type;
  Made->Depth = Frames.empty() ? 0 : depth();
  Made->Born = now();
  return T.object(Made);
}

Value Run::global(const VarDecl *Variable) {
  Value &Address = Globals[Variable->getCanonicalDecl()];
  if (!Address) {
    Address = create(Storage::Global, Variable->getType());
    Address->object()->Variable = Variable;
    Address->object()->Depth = 0;
  }
  return Address;
}

Value Run::unknown() {
  if (!Unknown || UnknownStep != Steps) {
    Unknown = T.symbol();
    UnknownStep = Steps;
  }
  return Unknown;
}

int64_t Run::sizeOf(QualType Type) const {
  return sizeInBytes(Type, Unit.Context).value_or(1);
}

Subject Run::subjectOf(Value V) const {
  const Object *Pointee = V->object();
  if (!Pointee || Pointee->Lives != Storage::Acquired)
    return {nameOfValue(V)};
  return {nameOfValue(V), Pointee->Noun, Pointee->Family, Pointee->Made};
}

} // namespace cudatidy::host
