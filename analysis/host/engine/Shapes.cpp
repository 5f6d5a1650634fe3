#include "analysis/host/engine/Shapes.h"
#include "analysis/models/ClassRows.h"
#include "llvm/Support/FormatVariadic.h"

namespace cudatidy::host {

/// PyTorch's own limit.
constexpr int64_t MostAxes = 64;

static Value listTag(Run &R) {
  Value &Tag = remembered(R, "list");
  return Tag ? Tag : Tag = R.T.symbol();
}

Value Shapes::listOf(ArrayRef<Value> Sizes) {
  SmallVector<Value> Parts{listTag(R)};
  llvm::append_range(Parts, Sizes);
  return T.opaque(Parts);
}

std::optional<ArrayRef<Value>> Shapes::sizesIn(Value Shape) {
  if (!Shape->is(Operator::Opaque) || (*Shape)[0] != listTag(R))
    return std::nullopt;
  return Shape->Operands.drop_front();
}

Value Shapes::ofEachArm(Value Shape, llvm::function_ref<Value(Value)> Ask) {
  Shape = P.Known.resolve(Shape);
  if (Shape->Is != Kind::Select)
    return Ask(Shape);
  const Value IfTrue = ofEachArm((*Shape)[1], Ask);
  return T.select((*Shape)[0], IfTrue, ofEachArm((*Shape)[2], Ask));
}

Value Shapes::property(StringRef Name, Value Of, Value Axis, int64_t Most) {
  Value &Symbol = remembered(R, Name, {Of, Axis ? Axis : Of});
  if (Symbol)
    return Symbol;
  Symbol = T.symbol(0, Most);
  const bool IsFixed = !Axis || Axis->integer();
  Symbol->IsBlurred = !IsFixed || !parameterBehind(R, Of);
  Symbol->IsReportedSize = Most == Highest;
  const std::string Owner = IsFixed ? nameOfValue(Of) : "";
  if (Owner.empty())
    return Symbol;
  auto *Long = new (R.Facts.Arena) ir::Type;
  Long->Is = ir::Type::Integer;
  Long->IsSigned = true;
  auto *Named = new (R.Facts.Arena) ir::Variable;
  const std::string Text = llvm::formatv(
      "{0}.{1}({2})", Owner, Name, Axis ? std::to_string(Axis->Number) : "");
  Named->Name = StringRef(Text).copy(R.Facts.Arena);
  Named->Of = Long;
  Symbol->Name = Named;
  return Symbol;
}

Value Shapes::rank(Value Shape) {
  return ofEachArm(Shape, [&](Value Arm) {
    const auto Sizes = sizesIn(Arm);
    return Sizes ? T.integer(Sizes->size())
                 : property("dim", Arm, nullptr, MostAxes);
  });
}

Value Shapes::fromFirst(Value Shape, Value Axis) {
  const std::optional<int64_t> Number = P.Known.number(Axis);
  if (!Number)
    return Axis;
  return T.integer(*Number < 0
                       ? *Number + P.Known.number(rank(Shape)).value_or(0)
                       : *Number);
}

// The count that was asked for while the rank was unknown is no longer free
// once a size is in play, and how the two relate cannot be said:
//
//   int64_t n = x.numel(), columns = x.size(-1);
Value Shapes::size(Value Shape, Value Axis) {
  return ofEachArm(Shape, [&](Value Arm) {
    const Value Which = fromFirst(Arm, Axis);
    if (const auto Sizes = sizesIn(Arm);
        Sizes && Which->integer() && uint64_t(Which->Number) < Sizes->size())
      return (*Sizes)[Which->Number];
    property("numel", Arm, nullptr)->IsBlurred = true;
    return property("size", Arm, Which);
  });
}

Value Shapes::product(Value Shape, int64_t From, int64_t Rank) {
  Value Total = T.integer(1);
  for (int64_t Axis = From; Axis < Rank; ++Axis)
    Total = T.multiply(Total, size(Shape, T.integer(Axis)));
  return Total;
}

Value Shapes::count(Value Shape) {
  return ofEachArm(Shape, [&](Value Arm) {
    // It stays the term that it was, so that what is known of it still holds.
    Value &IsAsked = remembered(R, "counted", Arm);
    const std::optional<int64_t> Rank = P.Known.number(rank(Arm));
    if (Rank && !IsAsked)
      return product(Arm, 0, *Rank);
    IsAsked = Arm;
    return property("numel", Arm, nullptr);
  });
}

Value Shapes::reshape(Value Wanted, Value Old) {
  const auto Written = sizesIn(Wanted);
  if (!Written)
    return Wanted;
  SmallVector<Value> Sizes(*Written);
  Value *Open = llvm::find(Sizes, T.integer(-1));
  if (Open == Sizes.end())
    return Wanted;
  *Open = T.integer(1);
  const Value Total = count(Old), Others = count(listOf(Sizes));
  *Open = T.apply(Operator::Divide, Total, Others);
  // The call throws otherwise.
  if (const Value Divides =
          T.negate(T.apply(Operator::Remainder, Total, Others));
      P.Known.allows(Divides))
    P.Known.assume(Divides, true);
  return listOf(Sizes);
}

Value Shapes::stride(Value Shape, Value Strides, bool IsContiguous,
                     Value Axis) {
  const Value Which = fromFirst(Shape, Axis);
  if (!IsContiguous)
    return property("stride", Strides, Which);
  if (Which->integer() == -1)
    return T.integer(1);
  if (const auto Rank = P.Known.number(rank(Shape));
      Rank && Which->integer() >= 0)
    return product(Shape, Which->Number + 1, *Rank);
  const Value Any = property("stride", Strides, Which);
  Any->IsBlurred = true;
  return Any;
}

Value Shapes::itemSize(Value Type) {
  constexpr int64_t LargestElement = 16;
  const std::optional<int64_t> Number = P.Known.number(Type);
  if (const auto *Known = Number ? models::findScalarType(*Number) : nullptr)
    return T.integer(Known->Bytes);
  const Value Any = property("element_size", Type, nullptr, LargestElement);
  Any->IsBlurred = true;
  return Any;
}

} // namespace cudatidy::host
