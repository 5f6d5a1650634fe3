// A function with an error may have lost a barrier, but a branch is a branch.
// RUN: %check %s cuda-divergent-barrier,cuda-shared-race,cuda-global-race,cuda-uninitialized-memory --broken

__global__ void halfTyped(int *out) {
  __shared__ int tile[1024];
  tile[threadIdx.x] = 1;
  __syncthre
  ;
  out[threadIdx.x] = tile[0] + missing(out);
  if (threadIdx.x < 5)
    __syncthreads(); // CHECK: :[[@LINE]]:5: warning: only some threads
  Unknown thing;
  for (int i = 0; i < thing.size; ++i)
    out[i] = tile[;
}

__global__ void whole(int *out) {
  __shared__ int tile[1024];
  tile[threadIdx.x] = 1;
  out[threadIdx.x] = tile[0]; // CHECK: :[[@LINE]]:22: warning: 'tile[0]' is read here
}

// Clang refuses this array and drops its attribute, though nvcc takes it.
__global__ void lostItsSpace(int *out) {
  extern __shared__ int sized[32];
  sized[threadIdx.x] = blockIdx.x;
}
void launch(int *out) { lostItsSpace<<<4, 32>>>(out); }
