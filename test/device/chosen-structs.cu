// RUN: %check %s cuda-shared-race

// A struct that `?:` chooses is copied from whichever object each thread chose.

struct Pair {
  float score;
  int index;
};

__global__ void keepsTheBest(const Pair *in, Pair *out) {
  __shared__ Pair best[64];
  const Pair mine = in[threadIdx.x];
  best[threadIdx.x] = mine;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'best[{{.*}}' is read here while another thread may still be writing it
  const Pair better = threadIdx.x < 32 ? best[threadIdx.x + 32] : mine;
  out[threadIdx.x] = better;
}

__global__ void keepsItsOwn(const Pair *in, Pair *out) {
  __shared__ Pair best[64];
  Pair mine = in[threadIdx.x];
  best[threadIdx.x] = mine;
  mine = threadIdx.x < 32 ? best[threadIdx.x] : mine;
  out[threadIdx.x] = mine;
}

void launch(const Pair *in, Pair *out) {
  keepsTheBest<<<1, 64>>>(in, out);
  keepsItsOwn<<<1, 64>>>(in, out);
}
