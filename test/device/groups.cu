// A coordinate depends on the group that is asked, and on a tile's parent. Each
// kernel has an array one too short, so the finding shows the largest value.
// RUN: %check %s cuda-out-of-bounds,cuda-shared-race

#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__global__ void ofBlock() {
  int a[63];
  a[cg::this_thread_block().thread_index().x] = 0; // CHECK: :[[@LINE]]:3: warning: thread (63,0,0) {{.*}} 'a[63]'
}

__global__ void ofGrid() {
  int a[255];
  a[cg::this_grid().thread_index().x] = 0; // CHECK: :[[@LINE]]:3: warning: thread (63,0,0) of block (3,0,0) {{.*}} 'a[255]'
}

__global__ void shapeOfGrid() {
  int a[1];
  const cg::grid_group grid = cg::this_grid();
  // CHECK: :[[@LINE+1]]:3: warning: {{.*}} 'a[256444]'
  a[grid.dim_threads().x * 1000 + grid.group_dim().x * 100 + grid.dim_blocks().x * 10 + grid.num_blocks()] = 0;
}

__global__ void ofNestedTile() {
  int a[7];
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  a[cg::tiled_partition<4>(warp).meta_group_rank()] = 0; // CHECK: :[[@LINE]]:3: warning: thread (28,0,0) {{.*}} 'a[7]'
}

__device__ int siblings(const cg::thread_block_tile<4> &quad) { return quad.meta_group_size(); }

__global__ void parentIsKeptInTheValue() {
  int a[1];
  const cg::thread_block block = cg::this_thread_block();
  const cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
  // CHECK: :[[@LINE+1]]:3: warning: {{.*}} 'a[816]'
  a[100 * siblings(cg::tiled_partition<4>(warp)) + siblings(cg::tiled_partition<4>(block))] = 0;
}

__device__ int sizeOf(cg::thread_group group) { return group.size(); }

__global__ void genericGroups() {
  int a[1];
  const cg::thread_block block = cg::this_thread_block();
  // CHECK: :[[@LINE+1]]:3: warning: {{.*}} 'a[6408]'
  a[100 * sizeOf(block) + sizeOf(cg::tiled_partition(block, 8))] = 0;
}

__global__ void notFollowed() {
  int a[1];
  const cg::thread_group alone = cg::coalesced_threads();
  a[cg::tiled_partition(alone, 2).thread_rank()] = 0;
}

void launch() {
  ofBlock<<<4, 64>>>();
  ofGrid<<<4, 64>>>();
  shapeOfGrid<<<4, 64>>>();
  ofNestedTile<<<4, 64>>>();
  parentIsKeptInTheValue<<<4, 64>>>();
  genericGroups<<<4, 64>>>();
  notFollowed<<<4, 64>>>();
}
