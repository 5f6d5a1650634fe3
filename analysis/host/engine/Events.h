// What the interpreter tells the checkers about a call, a launch or an exit.

#pragma once

#include "analysis/KernelEffects.h"
#include "analysis/host/state/Path.h"

namespace cudatidy::host {

/// A call whose object, if it has one, and arguments are on the stack.
struct Call {
  const ir::Node *Node;
  const ir::Function *Callee;
  unsigned Count = 0; ///< Of arguments.
  bool HasObject = false;
  /// The Arguments, but for the object. Empty for a call that the engine makes
  /// itself, as of a deleter.
  ArrayRef<const ir::Node *> Written;
  /// Where a returned aggregate goes.
  Value Result = nullptr;
};

/// One call of a function of the API table, on one path.
struct ApiCall {
  const models::Function &Api;
  const ir::Function *Callee;
  const Site *At;
  ArrayRef<const ir::Node *> Written;
  SmallVector<Value, 8> Arguments;
  /// The same on every path.
  unsigned Time;
  bool IsOnlyPath = false;
  /// The resource that it makes, or null.
  Value Acquired = nullptr;

  Value at(std::optional<unsigned> Index) const {
    return Index && *Index < Arguments.size() ? Arguments[*Index] : nullptr;
  }
  Value operator[](models::Role Which) const { return at(Api.argument(Which)); }
  const ir::Node *written(std::optional<unsigned> Index) const {
    return Index && *Index < Written.size() ? Written[*Index] : nullptr;
  }
  /// How the table says that argument \p Index is touched, or null.
  const models::Access *accessTo(unsigned Index) const {
    const auto *Found = llvm::find_if(
        Api.Accesses, [&](auto &Each) { return Each.Argument == Index; });
    return Found == Api.Accesses.end() ? nullptr : Found;
  }
  /// Whether argument \p Index is something that must exist. One that is only
  /// printed, released or passed on need not.
  bool uses(unsigned Index) const {
    return Api.Does != models::Effect::Print &&
           Api.argument(models::Role::Old) != Index &&
           (Api.Does != models::Effect::None ||
            Api.argument(models::Role::Data) != Index);
  }
  /// Whether it may touch Function::Accesses, now or as queued work.
  bool transfers() const {
    using models::Effect;
    return llvm::is_contained(
        {Effect::None, Effect::Copy, Effect::Fill, Effect::Compute}, Api.Does);
  }
  /// False if an error has left it without one of those arguments.
  bool hasAllAccessed() const {
    return llvm::all_of(Api.Accesses, [&](const models::Access &Use) {
      return at(Use.Argument);
    });
  }
  bool readsLastError() const {
    return Api.Does == models::Effect::TakeLastError ||
           Api.Does == models::Effect::PeekLastError;
  }
  /// Whether it gives a status that it has not checked itself.
  bool givesStatus() const {
    return isQueued() && Api.Does != models::Effect::Check;
  }
  /// Whether the device does that, and not the C library on the host.
  bool isQueued() const { return Api.Status != models::Library::None; }
};

/// An argument of a launch, or a member of one.
struct LaunchPart {
  const ir::Entity *Holder;
  /// Null for a struct, and for what is not followed.
  Value Held = nullptr;
  /// What the kernel does with it, if it is a pointer.
  PointerUse Use;
  std::vector<LaunchPart> Members;

  bool isPointer() const {
    return Held && (Holder->Of->isPointer() || Holder->Of->isReference());
  }
};

/// A launch on one path. What is unknown is null.
struct LaunchCall {
  const Site *At;
  unsigned Time;
  const ir::Function *Kernel = nullptr;
  std::array<Value, 3> Grid{}, Block{};
  Value SharedBytes = nullptr, Stream = nullptr;
  /// The shape of its clusters, unless the kernel has one of its own.
  std::optional<std::array<unsigned, 3>> Cluster = {{1, 1, 1}};
  /// It may begin before the kernel before it on its stream has ended.
  bool IsDependent = false;
  /// For a struct, its address.
  SmallVector<Value, 8> Arguments;
  /// The launch returns its error itself.
  bool HasStatus = false;
  bool IsOnlyPath = false;

  /// Null if the kernel has no body.
  const KernelEffects *Effects = nullptr;
  /// One for each parameter.
  std::vector<LaunchPart> Parts;
  /// Those of Parts and of their members that hold a value.
  SmallVector<const LaunchPart *, 8> Scalars;

  /// Equal for launches of one kernel with the same shape and arguments.
  llvm::hash_code hash() const {
    llvm::hash_code Hash = llvm::hash_combine(Kernel, ArrayRef(Block),
                                              ArrayRef(Grid), SharedBytes);
    for (const LaunchPart *Each : Scalars)
      Hash = llvm::hash_combine(Hash, Each->Held);
    return Hash;
  }

  /// The scalars that are no pointers.
  SmallVector<Value, 4> numbers() const {
    SmallVector<Value, 4> Found;
    for (const LaunchPart *Each : Scalars)
      if (!Each->isPointer() && !Each->Held->object())
        Found.push_back(Each->Held);
    return Found;
  }
};

/// The host waits for queued work.
struct Wait {
  /// The stream or the event, or null for the whole device.
  Value For;
  bool IsEvent;
  const Site *At;
};

struct Exit {
  const ir::Node *Node;
  /// The program ends, and not only the entry.
  bool EndsProgram;
  /// The scopes have been left, as they are not by `exit`.
  bool IsUnwound;
};

} // namespace cudatidy::host
