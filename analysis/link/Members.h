// The members of each part of the IR, for the writer and the reader of images.
// A member that is added to the IR must be added here.

#pragma once

#include "analysis/ir/Node.h"
#include "analysis/link/Image.h"

namespace cudatidy::link {

/// Does not compile unless it names every member of the struct.
#define ALL_MEMBERS(Struct, ...)                                               \
  template <typename Archive> void members(Archive &Pass, Struct &Whole) {     \
    auto &[__VA_ARGS__] = Whole;                                               \
    Pass(__VA_ARGS__);                                                         \
  }

ALL_MEMBERS(Symbol, Key, Class, Name)
ALL_MEMBERS(models::Access, Argument, In, Writes)
ALL_MEMBERS(models::Function, Does, Resource, Status, Blocks, BlocksIfPinned,
            Serializes, KeepsMembers, WorksOnHost, FillsStruct, NewField, Noun,
            Zeroes, BreaksCapture, IsUsersModel, Script, ElementBytes, Accesses,
            Arguments)
ALL_MEMBERS(models::ThreadGroup, Kind, TileSize, Parent, ParentSize)
ALL_MEMBERS(models::CollectiveSteps, WritesStorage, Waits, ReadsStorage)
ALL_MEMBERS(models::DeviceBuiltin, Op, TakesGroup, StaticGroup, Steps, Number,
            Script, IsBlockScoped)
ALL_MEMBERS(ir::ConstantPart, Offset, Of, Number)
ALL_MEMBERS(ir::Layout, HasSize, Size, Alignment, NeedsDestruction,
            IsTriviallyCopyable, IsComplete, IsUserCode, IsUnion, IsPolymorphic,
            HasFriends, Fields, Destructor, Arguments)
ALL_MEMBERS(ir::Description, Api, OnDevice, Standard, KeepsNoPointer,
            IsHostAlgorithm, MayWaitForDevice, IsStandard, IsTemplateLibrary,
            IsStreamOutput, IsTest, LaunchBound, LaunchBoundLoc, Cluster,
            TemplateNumbers)

#undef ALL_MEMBERS

/// All but Canonical.
template <typename Archive> void members(Archive &Pass, ir::Type &T) {
  Pass(T.Is, T.IsConst, T.IsVolatile, T.IsSigned, T.IsEnum, T.IsCharacter,
       T.IsRValueReference, T.IsTypedef, T.Bits, T.Status, T.Standard,
       T.IsDefaultPolicy, T.IsDim3, T.IsClosure, T.IsCallable, T.Group,
       T.Element, T.Length);
}

template <typename Archive> void members(Archive &Pass, ir::Field &F) {
  Pass(F.Name, F.Of, F.Loc, F.Parent, F.Offset, F.IsBase, F.SharesAddress,
       F.IsBitField, F.IsInUnion, F.IsPublic, F.IsPrivate);
}

template <typename Archive> void members(Archive &Pass, ir::Variable &V) {
  Pass(V.Name, V.Of, V.Loc, V.Lives, V.Index, V.IsAlias, V.HasCleanup,
       V.IsOnDevice, V.IsManaged, V.IsStaticLocal, V.IsExternallyVisible,
       V.Alignment, V.Contents);
}

template <typename Archive> void members(Archive &Pass, ir::Function &F) {
  Pass(F.Name, F.Of, F.Loc, F.Does, F.Assigns, F.Class, F.Parameters,
       F.RequiredArguments, F.Overrides, F.IsUserCode, F.IsUserProvided,
       F.IsDefinedElsewhere, F.IsKernel, F.RunsOnHost, F.RunsOnDevice, F.IsMain,
       F.IsExternC, F.IsNoReturn, F.IsNoThrow, F.IsTemplate, F.IsConst,
       F.IsVirtual, F.IsPure, F.IsCallOperator, F.IsCopyConstructor,
       F.IsMoveConstructor);
}

/// All but Code.
template <typename Archive> void members(Archive &Pass, ir::Body &B) {
  Pass(B.Variables, B.Nodes, B.Uses, B.IsWhole, B.MayLackDeviceCode, B.IsCutOff,
       B.AsksForPageableAccess);
}

/// All but Operands.
template <typename Archive> void members(Archive &Pass, ir::Node &N) {
  Pass(N.Is, N.Detail, N.Flags, N.Loc, N.Of, N.Source, N.Named, N.Number,
       N.Text);
}

/// What a type's item begins with. The rest is its members.
struct TypeHead {
  uint64_t Key = 0, Shape = 0;
  /// Null if it is canonical itself.
  const ir::Type *Canonical = nullptr;
};
template <typename Archive> void members(Archive &Pass, TypeHead &H) {
  Pass(H.Key, H.Shape, H.Canonical);
}

/// How a function comes by its body.
enum class Linkage : uint8_t { None, Own, Exported, Imported };

} // namespace cudatidy::link
