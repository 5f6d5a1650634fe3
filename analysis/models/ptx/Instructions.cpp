// The table follows the chapter "Instruction Set" of the PTX ISA manual.

#include "analysis/models/ptx/Instructions.h"
#include "llvm/ADT/StringExtras.h"

namespace cudatidy::ptx {
namespace {

struct Row {
  /// Separated by spaces. Any further modifiers may follow each.
  llvm::StringLiteral Names;
  Op Does;
  /// The fewest that it takes.
  unsigned Operands = 0;
};

// The first row that matches counts.
constexpr Row Table[] = {
    {"mov", Op::Move, 2},
    {"cvta", Op::ConvertAddress, 2},
    {"cvt", Op::Convert, 2},
    {"mapa", Op::MapAddress, 3},
    {"add", Op::Add, 3},
    {"sub", Op::Subtract, 3},
    {"mul", Op::Multiply, 3},
    {"mad", Op::MultiplyAdd, 4},
    {"div", Op::Divide, 3},
    {"rem", Op::Remainder, 3},
    {"min", Op::Minimum, 3},
    {"max", Op::Maximum, 3},
    {"neg", Op::Negate, 2},
    {"and", Op::And, 3},
    {"or", Op::Or, 3},
    {"xor", Op::Xor, 3},
    {"not", Op::Not, 2},
    {"shl", Op::ShiftLeft, 3},
    {"shr", Op::ShiftRight, 3},
    {"bfe", Op::ExtractBits, 4},
    {"setp", Op::SetPredicate, 3},
    {"selp", Op::Select, 4},
    {"abs addc subc madc mul24 mad24 sad popc clz bfind fns brev bfi szext "
     "bmsk dp4a dp2a cnot lop3 shf prmt set slct testp copysign fma rcp sqrt "
     "rsqrt sin cos lg2 ex2 tanh isspacep getctarank createpolicy activemask "
     "mbarrier.pending_count vadd vsub vabsdiff vmin vmax vshl vshr vmad vset "
     "vadd2 vsub2 vavrg2 vabsdiff2 vmin2 vmax2 vset2 vadd4 vsub4 vavrg4 "
     "vabsdiff4 vmin4 vmax4 vset4 tex tld4 txq",
     Op::Pure, 1},
    {"bra", Op::Branch, 1},
    {"trap brkpt", Op::Trap},
    {"exit ret call brx", Op::Unfollowed},
    {"nanosleep pmevent setmaxnreg prefetch prefetchu applypriority discard "
     "cp.async.bulk.prefetch wgmma.fence griddepcontrol.launch_dependents "
     "barrier.cluster.arrive mbarrier.inval fence.mbarrier_init "
     "fence.proxy.alias fence.proxy.tensormap::generic",
     Op::Nothing},

    {"st.async st.bulk red.async", Op::Unknown},
    {"ld ldu", Op::Load, 2},
    {"st", Op::Store, 2},
    {"atom", Op::Atomic, 3},
    {"red", Op::Reduce, 2},
    {"ldmatrix", Op::LoadMatrix, 2},
    {"stmatrix", Op::StoreMatrix, 2},
    {"mma movmatrix wmma.mma", Op::WarpMultiply, 1},
    {"wgmma.mma_async", Op::GroupMultiply, 3},
    {"cp.async.commit_group cp.async.bulk.commit_group wgmma.commit_group",
     Op::Commit},
    {"cp.async.wait_group cp.async.bulk.wait_group wgmma.wait_group",
     Op::WaitGroup, 1},
    {"cp.async.wait_all", Op::WaitAll},
    {"cp.async.mbarrier.arrive", Op::CopiesArrive, 1},
    {"cp.async.bulk.tensor cp.reduce.async.bulk.tensor", Op::TensorCopy, 2},
    {"cp.async.bulk cp.reduce.async.bulk", Op::BulkCopy, 3},
    {"cp.async", Op::Copy, 3},

    {"bar.warp.sync", Op::WarpBarrier, 1},
    {"barrier.cluster.wait", Op::ClusterWait},
    {"bar.sync bar.cta.sync barrier.sync barrier.cta.sync", Op::BarrierSync, 1},
    {"bar.arrive bar.cta.arrive barrier.arrive barrier.cta.arrive",
     Op::BarrierArrive, 2},
    {"bar.red bar.cta.red barrier.red barrier.cta.red", Op::BarrierReduce, 3},
    {"mbarrier.init", Op::MbarrierInit, 2},
    {"mbarrier.arrive mbarrier.arrive_drop", Op::MbarrierArrive, 2},
    {"mbarrier.expect_tx", Op::MbarrierExpect, 2},
    {"mbarrier.test_wait mbarrier.try_wait", Op::MbarrierWait, 3},
    {"fence.proxy.async fence.proxy.async::generic", Op::ProxyFence},
    {"fence membar", Op::Fence},
    {"griddepcontrol.wait", Op::GridWait},
    {"elect.sync", Op::Elect, 2},
    {"shfl.sync", Op::Shuffle, 5},
    {"vote.sync redux.sync match.any.sync match.all.sync", Op::Vote, 3},
};

} // namespace

Op lookUp(StringRef Name, size_t Operands) {
  for (const Row &Each : Table)
    for (const StringRef Start : llvm::split(Each.Names, ' '))
      if (StringRef Rest = Name;
          Rest.consume_front(Start) && (Rest.empty() || Rest.front() == '.'))
        return Operands >= Each.Operands ? Each.Does : Op::Unknown;
  return Op::Unknown;
}

bool isSignal(Op Does) {
  return llvm::is_contained({Op::BarrierSync, Op::BarrierArrive,
                             Op::BarrierReduce, Op::MbarrierInit,
                             Op::MbarrierArrive, Op::MbarrierExpect,
                             Op::MbarrierWait, Op::CopiesArrive},
                            Does);
}

std::optional<models::Coordinate> coordinateIn(StringRef Register) {
  using models::DeviceOp;
  static constexpr std::pair<llvm::StringLiteral, DeviceOp> Vectors[] = {
      {"tid", DeviceOp::ThreadIndex},
      {"ntid", DeviceOp::BlockSize},
      {"ctaid", DeviceOp::BlockIndex},
      {"nctaid", DeviceOp::GridSize}};
  const auto [Vector, Axis] = Register.split('.');
  for (const auto &[Name, Of] : Vectors)
    if (Vector == Name && Axis.size() == 1 && StringRef("xyz").contains(Axis))
      return models::Coordinate{Of, unsigned(Axis[0] - 'x')};
  return std::nullopt;
}

std::optional<ScalarType> typeNamed(StringRef Modifier) {
  if (Modifier == "pred")
    return ScalarType{ScalarType::Predicate, 1};
  const StringRef Letters = Modifier.take_while(llvm::isAlpha);
  const auto [Width, Copies] = Modifier.drop_front(Letters.size()).split('x');
  unsigned Bits = 0, Count = 1;
  if (!llvm::is_contained<StringRef>({"s", "u", "b", "f", "bf", "tf"},
                                     Letters) ||
      Width.getAsInteger(10, Bits) || Bits < 8 || Bits > 128 ||
      (!Copies.empty() && Copies.getAsInteger(10, Count)) || Count > 4)
    return std::nullopt;
  const bool IsInteger = !Letters.contains('f') && Count == 1 && Bits <= 64;
  return ScalarType{!IsInteger       ? ScalarType::Other
                    : Letters == "s" ? ScalarType::Signed
                                     : ScalarType::Unsigned,
                    Bits * Count};
}

} // namespace cudatidy::ptx
