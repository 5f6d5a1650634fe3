// The usual wrappers of PTX, for the tests of asynchronous kernels.

#pragma once

#include <cstdint>

__device__ inline uint32_t address(const void *p) { return __cvta_generic_to_shared(p); }
__device__ inline void copy16(void *to, const void *from) {
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(address(to)), "l"(from));
}
__device__ inline void commit() { asm volatile("cp.async.commit_group;"); }
template <int N> __device__ void waitGroups() { asm volatile("cp.async.wait_group %0;" ::"n"(N)); }

__device__ inline void barSync(int id, int n) { asm volatile("bar.sync %0, %1;" ::"r"(id), "r"(n)); }
__device__ inline void barArrive(int id, int n) { asm volatile("bar.arrive %0, %1;" ::"r"(id), "r"(n)); }

__device__ inline void setUp(uint64_t *b, int n) {
  asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(address(b)), "r"(n));
}
__device__ inline void arrive(uint64_t *b) { asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(address(b))); }
__device__ inline void expect(uint64_t *b, int bytes) {
  asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(address(b)), "r"(bytes));
}
__device__ inline void await(uint64_t *b, int parity) {
  asm volatile("{ .reg .pred p; again: mbarrier.try_wait.parity.shared.b64 p, [%0], %1; @!p bra again; }" ::"r"(address(b)),
               "r"(parity));
}
__device__ inline void bulkLoad(void *to, const void *from, int bytes, uint64_t *b) {
  asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::"r"(address(to)),
               "l"(from), "r"(bytes), "r"(address(b)));
}
__device__ inline void bulkStore(void *to, const void *from, int bytes) {
  asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2; cp.async.bulk.commit_group;" ::"l"(to),
               "r"(address(from)), "r"(bytes));
}
__device__ inline void bulkWait() { asm volatile("cp.async.bulk.wait_group.read 0;"); }
__device__ inline void proxyFence() { asm volatile("fence.proxy.async;"); }
