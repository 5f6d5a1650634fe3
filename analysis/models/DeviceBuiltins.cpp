// The table of device builtins, cooperative groups and CUB's collectives.

#include "analysis/models/DeviceBuiltins.h"
#include "analysis/models/Cuda.h"
#include "analysis/models/Names.h"
#include "analysis/models/Toolkit.h"
#include "analysis/models/ptx/Scripts.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace cudatidy::models {
namespace {

/// The names are patterns for isAmong.
struct Row {
  llvm::StringLiteral Names;
  DeviceOp Op;
};

using Op = DeviceOp;

// The first row that matches counts.
constexpr Row Functions[] = {
    {"__syncthreads*", Op::BlockBarrier},
    {"__syncwarp WARP_SYNC", Op::WarpBarrier},
    {"__shfl_sync", Op::ShuffleIndex},
    {"__shfl_up_sync", Op::ShuffleUp},
    {"__shfl_down_sync", Op::ShuffleDown},
    {"__shfl_xor_sync", Op::ShuffleXor},
    {"__ballot_sync", Op::Ballot},
    {"__all_sync", Op::All},
    {"__any_sync", Op::Any},
    {"__reduce_* __uni_sync", Op::Reduce},
    {"__match_*", Op::Match},
    {"__activemask ACTIVE_MASK", Op::ActiveMask},
    {"__shfl* __ballot __all __any mma_sync", Op::UnmodelledInWarp},
    {"load_matrix_sync", Op::MatrixLoad},
    {"store_matrix_sync", Op::MatrixStore},
    {"atomicCAS* atomicExch*", Op::AtomicSwap},
    {"atomic* gpuAtomic*", Op::Atomic},
    {"__threadfence*", Op::Fence},
    {"__ldg __ldca __ldcg __ldcs __ldlu __ldcv doLdg", Op::Load},
    {"__stwb __stcg __stcs __stwt", Op::Store},
    {"memcpy memmove __builtin_memcpy", Op::Copy},
    {"memset __builtin_memset", Op::Fill},
    {"malloc calloc realloc aligned_alloc __nv_aligned_device_malloc",
     Op::Allocate},
    {"free", Op::Release},
    {"printf", Op::Print},
    {"__trap __brkpt __assert* __builtin_trap __builtin_unreachable", Op::Trap},
    {"abs labs llabs", Op::Absolute},
    {"__mul24 __umul24", Op::Multiply},
    {"__popc __popcll", Op::CountOnes},
    {"__ffs __ffsll", Op::FirstSet},
    {"__clz __clzll", Op::LeadingZeros},
    {"make_char* make_uchar* make_short* make_ushort* make_int* make_uint* "
     "make_long* make_ulong* make_float* make_double* make_pair",
     Op::MakeVector},
    {"clock clock64 curand curand_uniform* curand_normal*", Op::Varying},
    {"__nvvm_read_ptx_sreg_laneid", Op::Lane},
    {"__pipeline_* __mbarrier_* __barrier_* __cluster* __nv_atomic* "
     "__nvvm_bar* __nvvm_mbarrier* __nvvm_cp_async* cudaDeviceSynchronize",
     Op::Unmodelled},
    {"__nvvm_* __cvta_*", Op::Opaque},
};

constexpr Row GroupFunctions[] = {
    {"sync barrier_wait", Op::GroupBarrier},
    {"memcpy_async", Op::GroupCopy},
    {"wait wait_prior", Op::GroupWait},
    {"thread_rank", Op::GroupRank},
    {"size num_threads group_size", Op::GroupSize},
    {"meta_group_rank", Op::GroupIndexInParent},
    {"meta_group_size", Op::GroupCountInParent},
    {"tiled_partition", Op::Partition},
    {"thread_index", Op::GroupThreadIndex},
    {"dim_threads", Op::GroupThreadShape},
    {"group_index block_index", Op::GroupBlockIndex},
    {"block_rank", Op::GroupBlockRank},
    {"num_blocks", Op::GroupBlockCount},
    {"dim_blocks", Op::GroupBlockShape},
    {"group_dim", Op::GroupShape},
    {"shfl", Op::ShuffleIndex},
    {"shfl_up", Op::ShuffleUp},
    {"shfl_down", Op::ShuffleDown},
    {"shfl_xor", Op::ShuffleXor},
    {"ballot", Op::Ballot},
    {"all", Op::All},
    {"any", Op::Any},
    {"reduce", Op::Reduce},
    {"match_* inclusive_scan exclusive_scan", Op::Match},
    {"this_* coalesced_threads is_valid get_type dim_clusters num_clusters "
     "cluster_index cluster_rank query_shared_rank barrier_arrive plus less "
     "greater bit_*",
     Op::Opaque},
};

/// A member of one of CUB's classes, with the algorithm that the class was
/// given. A constructor has the name of its class.
struct CollectiveRow {
  llvm::StringLiteral Classes, Algorithms, Members;
  CollectiveSteps Steps;
};

constexpr CollectiveSteps Exchanges{true, true, true}, NeedsNoOther{};

// The first row that matches counts. Of these classes, only the members that
// are listed touch the storage or wait.
constexpr CollectiveRow Collectives[] = {
    {"BlockRunLengthDecode", "*", "BlockRunLengthDecode", {true, true, false}},
    {"BlockRunLengthDecode", "*", "RunLengthDecode", {false, false, true}},
    {"BlockHistogram", "BLOCK_HISTO_ATOMIC", "Histogram", {false, true, false}},
    {"BlockHistogram", "BLOCK_HISTO_SORT", "Histogram Composite", Exchanges},
    {"BlockLoad", "BLOCK_LOAD_TRANSPOSE BLOCK_LOAD_WARP_TRANSPOSE*", "Load",
     Exchanges},
    {"BlockStore", "BLOCK_STORE_TRANSPOSE BLOCK_STORE_WARP_TRANSPOSE*", "Store",
     Exchanges},
    {"BlockAdjacentDifference BlockDiscontinuity", "*", "Subtract* Flag*",
     Exchanges},
    {"BlockExchange", "*", "BlockedTo* StripedTo* WarpStripedTo* ScatterTo*",
     Exchanges},
    {"BlockMergeSort* BlockRadixSort BlockRadixRank*", "*",
     "Sort* StableSort RankKeys", Exchanges},
    {"BlockReduce BlockScan", "*", "Reduce Sum Inclusive* Exclusive*",
     Exchanges},
    {"BlockShuffle", "*", "Offset Rotate Up Down", Exchanges},
};

constexpr Row Variables[] = {
    {"threadIdx", Op::ThreadIndex},
    {"blockIdx", Op::BlockIndex},
    {"blockDim", Op::BlockSize},
    {"gridDim", Op::GridSize},
};

constexpr llvm::StringLiteral GroupNamespace = "cooperative_groups";

} // namespace

static std::optional<DeviceOp> lookUp(ArrayRef<Row> Table, StringRef Name) {
  for (const Row &Each : Table)
    if (isAmong(Name, Each.Names))
      return Each.Op;
  return std::nullopt;
}

static StringRef nameOf(const NamedDecl *Named) {
  return Named && Named->getIdentifier() ? Named->getName() : "";
}

static bool isStandard(const Decl *Declaration) {
  for (const DeclContext *Scope = Declaration->getDeclContext(); Scope;
       Scope = Scope->getParent())
    if (nameOf(dyn_cast<NamespaceDecl>(Scope)) == "std")
      return true;
  return false;
}

/// The name of the first enumerator among the template arguments, or "".
static StringRef enumeratorIn(const CXXRecordDecl *Class) {
  if (const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Class))
    for (const TemplateArgument &Argument :
         Instance->getTemplateArgs().asArray())
      if (Argument.getKind() == TemplateArgument::Integral)
        if (const EnumDecl *Ways = Argument.getIntegralType()->getAsEnumDecl())
          for (const EnumConstantDecl *Way : Ways->enumerators())
            if (llvm::APSInt::isSameValue(Way->getInitVal(),
                                          Argument.getAsIntegral()))
              return Way->getName();
  return "";
}

/// The first integer among \p Arguments that is no enumerator, or 0.
static int64_t firstNumberIn(ArrayRef<TemplateArgument> Arguments) {
  for (const TemplateArgument &Each : Arguments)
    if (Each.getKind() == TemplateArgument::Integral &&
        !Each.getIntegralType()->isEnumeralType())
      return Each.getAsIntegral().extOrTrunc(64).getSExtValue();
  return 0;
}

static ArrayRef<TemplateArgument> argumentsOf(const FunctionDecl *Function) {
  const auto *List = Function->getTemplateSpecializationArgs();
  return List ? List->asArray() : ArrayRef<TemplateArgument>();
}

static ArrayRef<TemplateArgument> argumentsOf(const CXXRecordDecl *Class) {
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Class);
  return Instance ? Instance->getTemplateArgs().asArray()
                  : ArrayRef<TemplateArgument>();
}

static bool hasThreadScope(const CXXRecordDecl *Class) {
  return enumeratorIn(Class) == "thread_scope_thread";
}

static std::optional<DeviceBuiltin> scriptOf(const FunctionDecl *Function,
                                             const CXXRecordDecl *Class,
                                             StringRef Name) {
  const DeclContext *Scope = Function->getDeclContext()->getRedeclContext();
  while (Scope->isInlineNamespace())
    Scope = Scope->getParent();
  if (nameOf(Class) == "pipeline" && !hasThreadScope(Class))
    return std::nullopt;
  const bool TakesBarrier =
      llvm::any_of(Function->parameters(), [](const ParmVarDecl *Each) {
        const QualType Word = Each->getType()->getPointeeType();
        return Each->getType()->isPointerType() && Word->isIntegerType();
      });
  const std::optional<unsigned> Script =
      ptx::findScript({nameOf(dyn_cast<NamedDecl>(Scope)), Name, TakesBarrier});
  if (!Script)
    return std::nullopt;
  return DeviceBuiltin{
      Op::Script, false, std::nullopt, {}, firstNumberIn(argumentsOf(Function)),
      *Script};
}

/// The members are declared in bases, whose first argument is the value's type.
static DeviceBuiltin atomicMember(const FunctionDecl *Function,
                                  const CXXRecordDecl *Class, StringRef Name) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Function);
  const ArrayRef<TemplateArgument> Arguments = argumentsOf(Class);
  if (isa<CXXConstructorDecl>(Function) && Name == "atomic_ref" &&
      !cast<CXXConstructorDecl>(Function)->isCopyOrMoveConstructor())
    return {Op::MakeReference};
  if (isa<CXXConstructorDecl>(Function) || Method->isStatic() ||
      Arguments.empty() || Arguments[0].getKind() != TemplateArgument::Type ||
      !Arguments[0].getAsType()->isScalarType() || Class->isDependentType())
    return {Op::Unmodelled};
  if (isAmong(Name, "notify_* is_lock_free"))
    return {Op::Opaque};
  const ASTContext &Context = Class->getASTContext();
  DeviceBuiltin Made{isa<CXXConversionDecl>(Function) ||
                             isAmong(Name, "load wait")
                         ? Op::AtomicMemberLoad
                     : isAmong(Name, "store *exchange compare_exchange_*")
                         ? Op::AtomicMemberSwap
                         : Op::AtomicMember};
  Made.Number =
      Context.getTypeSizeInChars(Arguments[0].getAsType()).getQuantity();
  Made.IsBlockScoped =
      StringRef(QualType(Context.getCanonicalTagType(Class)).getAsString())
          .contains("thread_scope_block");
  return Made;
}

static DeviceBuiltin extendedLibraryBuiltin(const FunctionDecl *Function,
                                            const CXXRecordDecl *Class,
                                            StringRef Name) {
  static constexpr Row Stages[] = {{"producer_acquire", Op::PipelineAcquire},
                                   {"producer_commit", Op::PipelineCommit},
                                   {"consumer_wait", Op::PipelineWait},
                                   {"consumer_release", Op::PipelineRelease},
                                   {"quit", Op::Opaque}};
  if (isAmong(Name, "ceil_div round_up round_down"))
    return {Op::Pure};
  if (nameOf(Class) == "aligned_size_t")
    return {isa<CXXConstructorDecl>(Function) ? Op::MakeVector : Op::Opaque};
  if (nameOf(Class) == "pipeline")
    return {lookUp(Stages, Name).value_or(Op::Unmodelled)};
  if (Name == "make_pipeline")
    return {Function->param_empty() ? Op::Opaque : Op::MakePipeline,
            false,
            std::nullopt,
            {},
            firstNumberIn(argumentsOf(Function))};
  if (Name != "memcpy_async" || Function->param_empty())
    return {Op::Unmodelled};
  const StringRef WaitsOn = nameOf(Function->parameters()
                                       .back()
                                       ->getType()
                                       .getNonReferenceType()
                                       ->getAsCXXRecordDecl());
  return {WaitsOn == "pipeline"  ? Op::PipelineCopy
          : WaitsOn == "barrier" ? Op::BarrierCopy
                                 : Op::Unmodelled};
}

/// Also recognises the bases of a tile, which declare its static members.
static std::optional<ThreadGroup> threadGroupOf(const CXXRecordDecl *Class) {
  if (!Class || outermostNamespace(Class) != GroupNamespace)
    return std::nullopt;
  const StringRef Name = nameOf(Class);
  if (Name == "thread_block")
    return ThreadGroup{ThreadGroup::Block};
  if (Name == "cluster_group")
    return ThreadGroup{ThreadGroup::Cluster};
  if (Name == "grid_group")
    return ThreadGroup{ThreadGroup::Grid};
  if (Name == "coalesced_group")
    return ThreadGroup{ThreadGroup::Active};
  if (Name == "thread_group")
    return ThreadGroup{ThreadGroup::Generic};
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Class);
  if (!Instance ||
      !(Name.contains("thread_block_tile") || Name.ends_with("tile_base")))
    return std::nullopt;
  const ArrayRef<TemplateArgument> Arguments =
      Instance->getTemplateArgs().asArray();
  if (Arguments[0].getKind() != TemplateArgument::Integral)
    return std::nullopt;
  ThreadGroup Tile{ThreadGroup::Tile,
                   unsigned(Arguments[0].getAsIntegral().getZExtValue())};
  if (Arguments.size() > 1 && Arguments[1].getKind() == TemplateArgument::Type)
    if (const auto Parent = threadGroupOf(Arguments[1].getAsType())) {
      Tile.Parent = Parent->Kind;
      Tile.ParentSize = Parent->TileSize;
    }
  return Tile;
}

static DeviceBuiltin groupBuiltin(const FunctionDecl *Function,
                                  StringRef Name) {
  const DeviceOp Found = lookUp(GroupFunctions, Name).value_or(Op::Unmodelled);
  // The forms that take a pipeline too are deprecated.
  if (Found == Op::GroupWait && Function->getNumParams() != 1)
    return {Op::Unmodelled};
  if (Found == Op::GroupCopy || Found == Op::GroupWait)
    return {
        Found, false, std::nullopt, {}, firstNumberIn(argumentsOf(Function))};
  const auto *Method = dyn_cast<CXXMethodDecl>(Function);
  return {Found, Found != Op::Opaque && Found != Op::Unmodelled,
          Method && Method->isStatic() ? threadGroupOf(Method->getParent())
                                       : std::nullopt};
}

/// Empty unless \p Class is one of CUB's block collectives.
static std::optional<CollectiveSteps> stepsOf(const CXXRecordDecl *Class,
                                              StringRef Member) {
  std::optional<CollectiveSteps> Found;
  for (const CollectiveRow &Each : Collectives) {
    if (!isAmong(nameOf(Class), Each.Classes) ||
        !isa<ClassTemplateSpecializationDecl>(Class))
      continue;
    if (isAmong(enumeratorIn(Class), Each.Algorithms) &&
        isAmong(Member, Each.Members))
      return Each.Steps;
    Found = NeedsNoOther;
  }
  return Found;
}

// A reduction's result is defined in the first thread of its block or warp.
static DeviceBuiltin cubBuiltin(const CXXRecordDecl *Class, StringRef Name) {
  const bool Reduces = isAmong(Name, "Reduce Sum Min Max");
  if (const std::optional<CollectiveSteps> Steps = stepsOf(Class, Name))
    return {Op::BlockCollective, false, std::nullopt, *Steps,
            Reduces && nameOf(Class) == "BlockReduce" ? MaxThreadsPerBlock : 0};
  if (Reduces && nameOf(Class) == "WarpReduce")
    return {Op::WarpCollective,
            false,
            std::nullopt,
            {},
            firstNumberIn(argumentsOf(Class))};
  if (nameOf(Class).starts_with("Warp") || Name.starts_with("Shuffle"))
    return {Op::UnmodelledInWarp};
  return {Name.contains_insensitive("sync") ? Op::Unmodelled : Op::Opaque};
}

/// Other libraries have barriers and collectives too, which order accesses and
/// give threads one result:
///   team.sync();    sum = lib::blockReduceSum(x);    x = lib::shfl(x, 0);
static Op guessFromName(StringRef Name) {
  auto HasOneOf = [&](ArrayRef<StringRef> Words) {
    return llvm::any_of(
        Words, [&](StringRef Word) { return Name.contains_insensitive(Word); });
  };
  const bool IsCollective =
      HasOneOf({"reduce", "scan", "broadcast", "sum", "sort"});
  if (HasOneOf({"sync", "barrier"}) || (IsCollective && HasOneOf({"block"})))
    return Op::Unmodelled;
  return HasOneOf({"shfl", "ballot"}) || (IsCollective && HasOneOf({"warp"}))
             ? Op::UnmodelledInWarp
             : Op::Pure;
}

DeviceBuiltin deviceBuiltin(const FunctionDecl *Function) {
  const auto *Class = dyn_cast<CXXRecordDecl>(Function->getDeclContext());
  const bool Constructs = isa<CXXConstructorDecl>(Function);
  const StringRef Name = Constructs ? nameOf(Class) : nameOf(Function);
  const StringRef Library = outermostNamespace(Function);
  if (Library.empty() || Library == "cuda" || Library == GroupNamespace)
    if (const auto Described = scriptOf(Function, Class, Name))
      return *Described;
  if (Library == GroupNamespace)
    return groupBuiltin(Function, Name);
  if (Library == "cub")
    return cubBuiltin(Class, Name);
  if (Library == "cuda" && nameOf(Class).contains("atomic"))
    return atomicMember(Function, Class, Name);
  if (llvm::any_of(
          ArrayRef<StringRef>{"atomic", "barrier", "latch", "semaph"},
          [&](StringRef Word) { return nameOf(Class).contains(Word); }))
    return {Op::Unmodelled};
  if (Name == "atomic_thread_fence")
    return {Op::Fence};
  if (Library == "cuda" && !isStandard(Function))
    return extendedLibraryBuiltin(Function, Class, Name);
  if (Class && !Constructs)
    return {guessFromName(Name)};
  if (Name.starts_with("atomic_"))
    return {Op::Unmodelled};
  DeviceBuiltin Made{lookUp(Functions, Name)
                         .value_or(Function->isNoReturn() ? Op::Trap
                                   : Library.empty() || Constructs
                                       ? Op::Pure
                                       : guessFromName(Name))};
  Made.IsBlockScoped = Name.ends_with("_block");
  return Made;
}

size_t countBarriersIn(StringRef Text) {
  return Text.count("__syncthreads") + Text.count("__syncwarp") +
         Text.count(".sync(") + Text.count("::sync(");
}

std::optional<DeviceOp> coordinatesNamedBy(const Expr *E) {
  E = E->IgnoreParenImpCasts();
  if (const auto *Bound = dyn_cast<OpaqueValueExpr>(E);
      Bound && Bound->getSourceExpr())
    E = Bound->getSourceExpr()->IgnoreParenImpCasts();
  const auto *Name = dyn_cast<DeclRefExpr>(E);
  if (!Name ||
      !Name->getDecl()->getDeclContext()->getRedeclContext()->isFileContext())
    return std::nullopt;
  return lookUp(Variables, nameOf(Name->getDecl()));
}

// Clang declares the coordinates as properties.
std::optional<Coordinate> coordinateNamedBy(const Expr *E) {
  if (const auto *Pseudo = dyn_cast<PseudoObjectExpr>(E))
    E = Pseudo->getSyntacticForm();
  const auto *Property = dyn_cast<MSPropertyRefExpr>(E->IgnoreParens());
  if (!Property)
    return std::nullopt;
  const std::optional<DeviceOp> Of =
      coordinatesNamedBy(Property->getBaseExpr());
  if (!Of)
    return std::nullopt;
  return Coordinate{*Of,
                    unsigned(Property->getPropertyDecl()->getName()[0] - 'x')};
}

std::optional<ThreadGroup> threadGroupOf(QualType Type) {
  return threadGroupOf(Type->getAsCXXRecordDecl());
}

bool isHandleClass(const RecordDecl *Record) {
  const StringRef Library = outermostNamespace(Record);
  if (Library.empty())
    return llvm::is_contained<StringRef>(
        {"__half", "__half2", "__nv_bfloat16", "__nv_bfloat162"},
        nameOf(Record));
  return Library == GroupNamespace ||
         (Library == "c10" && isAmong(nameOf(Record), "Half BFloat16")) ||
         (Library == "cub" && isAmong(nameOf(Record), "Block* Warp*"));
}

} // namespace cudatidy::models
