#include "analysis/lower/Builder.h"

namespace cudatidy::lower {

std::optional<bool> truthOf(Code Condition) {
  if (!Condition->constant())
    return std::nullopt;
  return symbolic::holds(ir::Predicate::NotEqual, Condition->Number, 0,
                         Condition->Of->number());
}

Builder::Builder(Module &Owner)
    : Owner(Owner), Void(type(Owner.context().VoidTy)),
      Bool(type(Owner.context().BoolTy)),
      Long(type(Owner.context().LongLongTy)) {}

ir::Node *Builder::make(Op Is, const Stmt *At, const ir::Type *Of,
                        ArrayRef<Code> Operands, unsigned Flags) {
  ++Nodes;
  auto *Made = Owner.create<ir::Node>();
  Made->Is = Is;
  Made->Flags = Flags;
  Made->From = Owner.Syntax.add(At);
  Made->Loc = placeOf(At);
  Made->Of = Of;
  Made->Operands = Owner.keep(Operands);
  if (llvm::is_contained({Op::Block, Op::Group, Op::If, Op::Loop, Op::Switch,
                          Op::Try, Op::Handler},
                         Is))
    for (const Code Part : Operands)
      Made->Flags |= Part ? Part->Flags & ir::HoldsLabel : 0;
  return Made;
}

Code Builder::constant(const Stmt *At, const ir::Type *Of, int64_t Number) {
  ir::Node *Made = make(Op::Constant, At, Of);
  Made->Number = Number;
  return Made;
}

Code Builder::symbol(const Stmt *At, const ir::Type *Of, StringRef Name,
                     int64_t Least) {
  ir::Node *Made = make(Op::Symbol, At, Of);
  Made->Text = Owner.keep(Name);
  Made->Number = Least;
  return Made;
}

static SmallVector<Code, 4> withoutNulls(ArrayRef<Code> Parts) {
  return llvm::filter_to_vector<4>(Parts, [](Code Each) { return Each; });
}

ir::Node *Builder::unknown(const Stmt *At, const ir::Type *Of, StringRef What,
                           ArrayRef<Code> Operands) {
  ir::Node *Made = make(Op::Unknown, At, Of, withoutNulls(Operands));
  Made->Text = What;
  return Made;
}

Code Builder::sequence(const Stmt *At, ArrayRef<Code> Parts) {
  const SmallVector<Code, 4> Kept = withoutNulls(Parts);
  if (Kept.size() < 2)
    return Kept.empty() ? nullptr : Kept.front();
  return make(Op::Sequence, At, Kept.back()->Of, Kept);
}

Code Builder::addressOf(const Stmt *At, const ir::Variable *Named) {
  ir::Node *Made = make(
      Op::Variable, At,
      pointerTo(Named->IsAlias ? Named->Of->withoutReference() : Named->Of));
  Made->Named = Named;
  return Made;
}

Code Builder::member(const Stmt *At, Code Object, const ir::Field *Part) {
  // The elements of a `std::array` are where the object is.
  if (!Part || Part->SharesAddress ||
      Part->Parent->Standard == models::Class::Array)
    return Object;
  ir::Node *Made = make(Op::Member, At, pointerTo(Part->Of), Object);
  Made->Named = Part;
  return Made;
}

ir::Node *Builder::offset(const Stmt *At, Code Pointer, Code Index,
                          const ir::Type *Element) {
  ir::Node *Made = make(Op::Offset, At, pointerTo(Element), {Pointer, Index});
  Made->Number = Element->size();
  return Made;
}

/// A member may be packed, and then needs no alignment.
static unsigned alignmentOf(const ir::Type &Of, Code Address) {
  if (Address->Is == Op::Variable && !Address->variable()->IsAlias)
    return 1;
  const unsigned Needed = Of.layout().Alignment;
  const ir::Field *Part =
      Address->Is == Op::Member ? Address->field() : nullptr;
  return Part && Part->Of->Canonical == Of.Canonical &&
                 (Part->Offset % Needed != 0 ||
                  Part->Parent->layout().Alignment < Needed)
             ? 1
             : Needed;
}

ir::Node *Builder::access(Op Is, const Stmt *At, const ir::Type *Of,
                          ArrayRef<Code> Operands, unsigned Flags) {
  ir::Node *Made = make(Is, At, Of, Operands, Flags);
  Made->Number = alignmentOf(*Of, Operands[0]);
  return Made;
}

ir::Node *Builder::load(const Stmt *At, const ir::Type *Of, Code Address) {
  return access(Op::Load, At, Of, Address, 0);
}

ir::Node *Builder::store(const Stmt *At, const ir::Type *Of, Code Address,
                         Code Value, unsigned Flags) {
  return access(Op::Store, At, Of, {Address, Value}, Flags);
}

Code Builder::copy(const Stmt *ToAt, Code To, const Stmt *FromAt, Code From,
                   const ir::Type *Of, unsigned Flags) {
  // Each arm is copied by itself, since the addresses of two objects cannot be
  // joined:
  //   Pair best = mine.score > other.score ? mine : other;
  if (From->Is == Op::Select && Of->isAggregate())
    return make(Op::Select, FromAt, pointerTo(Of),
                {(*From)[0], copy(ToAt, To, FromAt, (*From)[1], Of, Flags),
                 copy(ToAt, To, FromAt, (*From)[2], Of, Flags)});
  const Code Read = load(FromAt, Of, From);
  return Of->isAggregate()
             ? access(Op::Copy, ToAt, Of, {To, Read}, Flags)
             : store(ToAt, Of, To, Read, Flags | ir::YieldsAddress);
}

Code Builder::binary(const Stmt *At, const ir::Type *Of, ir::Operation Which,
                     Code Left, Code Right, unsigned Flags) {
  if (Left->constant() && Right->constant() && Of->isArithmetic()) {
    const auto Result =
        symbolic::compute(Which, Left->Number, Right->Number, Of->number());
    // A product that wraps is left for the engines to see.
    if (Result &&
        (Which != ir::Operation::Multiply || !Of->isInteger() ||
         Result == symbolic::compute(Which, Left->Number, Right->Number, {})))
      return constant(At, Of, *Result);
  }
  ir::Node *Made = make(Op::Binary, At, Of, {Left, Right}, Flags);
  Made->Detail = uint8_t(Which);
  return Made;
}

Code Builder::compare(const Stmt *At, const ir::Type *Operands,
                      ir::Predicate Which, Code Left, Code Right) {
  if (Left->constant() && Right->constant())
    return constant(At, Bool,
                    symbolic::holds(Which, Left->Number, Right->Number,
                                    Operands->number()));
  ir::Node *Made = make(Op::Compare, At, Bool, {Left, Right});
  Made->Detail = uint8_t(Which);
  Made->Source = Operands;
  return Made;
}

Code Builder::convert(const Stmt *At, const ir::Type *From, const ir::Type *To,
                      Code Value) {
  if (To->Is == ir::Type::Bool) {
    if (const std::optional<bool> Holds = truthOf(Value))
      return constant(At, To, *Holds);
    if (Value->Of->Is == ir::Type::Bool)
      return Value;
  } else if (!From->isScalar() || !To->isScalar()) {
    return Value;
  } else if (Value->constant()) {
    if (const auto Result =
            symbolic::convert(Value->Number, From->number(), To->number()))
      return constant(At, To, *Result);
  } else if (From->isPointer() == To->isPointer() &&
             From->number() == To->number()) {
    return Value;
  }
  ir::Node *Made = make(Op::Convert, At, To, Value);
  Made->Source = From;
  return Made;
}

Code Builder::negate(const Stmt *At, Code Condition) {
  const std::optional<bool> Holds = truthOf(Condition);
  return Holds ? constant(At, Bool, !*Holds)
               : make(Op::Not, At, Bool, Condition);
}

Code Builder::logical(Op Is, const Stmt *At, Code Left, Code Right) {
  const bool Decides = Is == Op::Or;
  if (truthOf(Left) == Decides)
    return constant(At, Bool, Decides);
  if (truthOf(Left))
    return convert(At, Right->Of, Bool, Right);
  if (truthOf(Right) == !Decides)
    return convert(At, Left->Of, Bool, Left);
  return make(Is, At, Bool, {Left, Right});
}

} // namespace cudatidy::lower
