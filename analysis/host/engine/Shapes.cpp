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
  name(Symbol, llvm::formatv("{0}.{1}({2})", Owner, Name,
                             Axis ? std::to_string(Axis->Number) : ""));
  return Symbol;
}

void Shapes::name(Value Symbol, const std::string &Text) {
  auto *Long = new (R.Facts.Arena) ir::Type;
  Long->Is = ir::Type::Integer;
  Long->IsSigned = true;
  auto *Named = new (R.Facts.Arena) ir::Variable;
  Named->Name = StringRef(Text).copy(R.Facts.Arena);
  Named->Of = Long;
  Symbol->Name = Named;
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
    if (!remembered(R, "size", {Arm, Which})) {
      property("numel", Arm, nullptr)->IsBlurred = true;
      if (const Value Others = remembered(R, "other axes", Arm))
        Others->IsBlurred = true;
      if (Which->integer().value_or(0) >= 0)
        remembered(R, "has leading size", Arm) = Arm;
    }
    return property("size", Arm, Which);
  });
}

Value Shapes::product(Value Shape, int64_t From, int64_t Rank) {
  Value Total = T.integer(1);
  for (int64_t Axis = From; Axis < Rank; ++Axis)
    Total = T.multiply(Total, size(Shape, T.integer(Axis)));
  return Total;
}

// Code that counts axes from the last takes any others before them, so their
// product is the caller's choice:
//
//   int64_t columns = x.size(-1), rows = x.numel() / columns;
Value Shapes::countOfAnyRank(Value Shape) {
  constexpr int64_t TrailingAxes = 4;
  const Value Whole = property("numel", Shape, nullptr);
  if (!Whole->Name || remembered(R, "has leading size", Shape))
    return Whole;
  std::string Text = Whole->Name->Name.str();
  Value Trailing = nullptr;
  for (int64_t Axis = -TrailingAxes; Axis < 0; ++Axis)
    if (const Value Size = remembered(R, "size", {Shape, T.integer(Axis)})) {
      Trailing = Trailing ? T.multiply(Trailing, Size) : Size;
      Text += " / " + nameOfValue(Size);
    }
  if (!Trailing)
    return Whole;
  const Value Others = property("others", Shape, nullptr);
  name(Others, Text);
  remembered(R, "other axes", Shape) = Others;
  return T.multiply(Trailing, Others);
}

Value Shapes::count(Value Shape) {
  return ofEachArm(Shape, [&](Value Arm) {
    // It stays the term that it was, so that what is known of it still holds.
    if (const Value Earlier = remembered(R, "counted", Arm))
      return Earlier;
    if (const std::optional<int64_t> Rank = P.Known.number(rank(Arm)))
      return product(Arm, 0, *Rank);
    const Value Total = countOfAnyRank(Arm);
    return remembered(R, "counted", Arm) = Total;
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
