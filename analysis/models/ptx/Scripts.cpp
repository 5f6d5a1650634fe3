// Held against the headers of CUDA 13.0.

#include "analysis/models/ptx/Scripts.h"
#include "analysis/models/Names.h"

namespace cudatidy::ptx {
namespace {

struct Row {
  llvm::StringLiteral Scope, Names, Script;
  bool NeedsBarrier = false;
};

constexpr llvm::StringLiteral
    Init = "mbarrier.init [%1], %2;",
    Arrive = "mbarrier.arrive %0, [%1], %2;",
    Drop = "mbarrier.arrive_drop %0, [%1];",
    Expect = "mbarrier.expect_tx [%1], %2;",
    TryWait = "mbarrier.try_wait %0, [%1], %2;",
    TryParity = "mbarrier.try_wait.parity %0, [%1], %2;",
    BulkLoad = "cp.async.bulk.mbarrier [%1], [%2], %3, [%4];",
    BulkStore = "cp.async.bulk.bulk_group [%1], [%2], %3;",
    BulkCommit = "cp.async.bulk.commit_group;",
    BulkWait = "cp.async.bulk.wait_group number;",
    ProxyFence = "fence.proxy.async;", Commit = "cp.async.commit_group;",
    CopiesArrive = "cp.async.mbarrier.arrive [%1];";

// Packs the width in %3 and a clamp into the operand `c` of a shuffle.
#define SEGMENTS(Clamp) "sub.u32 c, 32, %3; mad.lo.u32 c, c, 256, " #Clamp ";"

// The first row that matches counts.
constexpr Row Table[] = {
    {"", "__cvta_generic_to_shared __nvvm_get_smem_pointer",
     "cvta.to.shared %0, %1;"},
    {"", "__cvta_shared_to_generic", "cvta.shared %0, %1;"},
    {"", "__cvta_generic_to_global __cvta_global_to_generic", "cvta %0, %1;"},
    {"", "__pipeline_memcpy_async",
     "setp.eq.u64 whole, %4, 0; @whole cp.async [%1], [%2], %3;"
     "@!whole cp.async [%1], [%2], %3, part;"},
    {"", "__pipeline_commit", Commit},
    {"", "__pipeline_wait_prior", "cp.async.wait_group %1;"},
    {"", "__pipeline_arrive_on", CopiesArrive},
    {"", "__mbarrier_init", Init},
    {"", "__mbarrier_inval __cluster_barrier_arrive*", ""},
    {"", "__mbarrier_arrive", Arrive},
    {"", "__mbarrier_arrive_and_drop", Drop},
    {"", "__mbarrier_test_wait __mbarrier_try_wait", TryWait},
    {"", "__mbarrier_test_wait_parity __mbarrier_try_wait_parity", TryParity},
    {"", "__barrier_sync", "barrier.sync %1;"},
    {"", "__barrier_sync_count", "barrier.sync %1, %2;"},
    {"", "__cluster_barrier_wait", "barrier.cluster.wait;"},
    {"", "__cluster_map_shared_rank", "mapa %0, %1, %2;"},
    {"", "__clusterRelativeBlockRank", "mov.u32 %0, %cluster_ctarank;"},
    {"", "__clusterSizeInBlocks", "mov.u32 %0, %cluster_nctarank;"},
    {"", "cudaGridDependencySynchronize", "griddepcontrol.wait;"},
    {"", "cudaTriggerProgrammaticLaunchCompletion", ""},

    // PyTorch's, which take the mask last.
    {"", "WARP_BALLOT",
     "setp.ne.s32 p, %1, 0; vote.sync.ballot.b32 %0, p, %2;"},
    {"", "WARP_SHFL", SEGMENTS(31) "shfl.sync.idx.b32 %0, %1, %2, c, %4;"},
    {"", "WARP_SHFL_UP", SEGMENTS(0) "shfl.sync.up.b32 %0, %1, %2, c, %4;"},
    {"", "WARP_SHFL_DOWN",
     SEGMENTS(31) "shfl.sync.down.b32 %0, %1, %2, c, %4;"},
    {"", "WARP_SHFL_XOR", SEGMENTS(31) "shfl.sync.bfly.b32 %0, %1, %2, c, %4;"},

    {"cluster_group", "sync barrier_wait", "barrier.cluster.wait;"},
    {"cluster_group", "barrier_arrive", ""},
    {"cluster_group", "map_shared_rank", "mapa %0, %1, %2;"},
    {"cluster_group", "block_rank", "mov.u32 %0, %cluster_ctarank;"},
    {"cluster_group", "num_blocks", "mov.u32 %0, %cluster_nctarank;"},

    {"cuda", "init", Init},
    {"barrier", "arrive", Arrive},
    {"barrier", "arrive_and_drop", Drop},
    {"barrier", "wait", "again: mbarrier.try_wait p, [%1], %2; @!p bra again;"},
    {"barrier", "arrive_and_wait",
     "mbarrier.arrive s, [%1];"
     "again: mbarrier.try_wait p, [%1], s; @!p bra again;"},
    {"barrier", "wait_parity",
     "again: mbarrier.try_wait.parity p, [%1], %2; @!p bra again;"},
    {"barrier", "try_wait_parity*", TryParity},
    {"barrier", "try_wait*", TryWait},
    {"device", "barrier_native_handle", "mov.b64 %0, %1;"},
    {"device", "barrier_expect_tx", Expect},
    {"device", "barrier_arrive_tx",
     "mbarrier.expect_tx [%1], %3; mbarrier.arrive %0, [%1], %2;"},
    {"device", "memcpy_async_tx", BulkLoad},

    // These are for the pipeline of one thread. To wait for its oldest stage is
    // taken to be to wait for all of them.
    {"pipeline", "producer_commit", Commit},
    {"pipeline", "consumer_wait*", "cp.async.wait_group 0;"},
    {"pipeline", "producer_acquire consumer_release quit", ""},
    {"cuda", "pipeline_consumer_wait_prior", "cp.async.wait_group number;"},
    {"cuda", "pipeline_producer_commit", "cp.async.mbarrier.arrive [%2];"},

    {"experimental", "cp_async_bulk_global_to_shared", BulkLoad},
    {"experimental", "cp_async_bulk_shared_to_global", BulkStore},
    {"experimental", "cp_async_bulk_tensor_*_global_to_shared",
     "cp.async.bulk.tensor.mbarrier [%1], [%2], [last];"},
    {"experimental", "cp_async_bulk_tensor_*_shared_to_global",
     "cp.async.bulk.tensor.bulk_group [%1], [last];"},
    {"experimental", "cp_async_bulk_commit_group", BulkCommit},
    {"experimental", "cp_async_bulk_wait_group_read", BulkWait},
    {"experimental", "fence_proxy_async_shared_cta", ProxyFence},

    {"ptx", "mbarrier_init", Init},
    {"ptx", "mbarrier_arrive mbarrier_arrive_no_complete", Arrive},
    {"ptx", "mbarrier_arrive_expect_tx",
     "mbarrier.arrive.expect_tx %0, [%1], %2;"},
    {"ptx", "mbarrier_expect_tx", Expect},
    {"ptx", "mbarrier_test_wait mbarrier_try_wait", TryWait},
    {"ptx", "mbarrier_test_wait_parity mbarrier_try_wait_parity", TryParity},
    {"ptx", "cp_async_bulk", BulkLoad, true},
    {"ptx", "cp_async_bulk", BulkStore},
    {"ptx", "cp_async_bulk_tensor",
     "cp.async.bulk.tensor.mbarrier [%1], [%2], [%4];", true},
    {"ptx", "cp_async_bulk_tensor",
     "cp.async.bulk.tensor.bulk_group [%1], [%3];"},
    {"ptx", "cp_async_bulk_commit_group", BulkCommit},
    {"ptx", "cp_async_bulk_wait_group*", BulkWait},
    {"ptx", "cp_async_mbarrier_arrive", CopiesArrive},
    {"ptx", "cp_async_mbarrier_arrive_noinc",
     "cp.async.mbarrier.arrive.noinc [%1];"},
    {"ptx", "fence_proxy_async*", ProxyFence},
    {"ptx", "fence", "fence;"},
    {"ptx", "fence_* barrier_cluster_arrive", ""},
    {"ptx", "barrier_cluster_wait", "barrier.cluster.wait;"},
    {"ptx", "elect_sync", "elect.sync _|%0, %1;"},
    {"ptx", "get_sreg_laneid", "mov.u32 %0, %laneid;"},
    {"ptx", "get_sreg_cluster_ctarank", "mov.u32 %0, %cluster_ctarank;"},
    {"ptx", "get_sreg_* bfind* bmsk* prmt* shl shr", "prmt %0;"},
};

} // namespace

std::optional<unsigned> findScript(const Signature &Of) {
  for (const auto [Index, Each] : llvm::enumerate(Table))
    if (Each.Scope == Of.Scope && (!Each.NeedsBarrier || Of.TakesBarrier) &&
        models::isAmong(Of.Name, Each.Names))
      return Index;
  return std::nullopt;
}

StringRef scriptAt(unsigned Index) { return ArrayRef(Table)[Index].Script; }

} // namespace cudatidy::ptx
