// A loop bound that is rounded up to the block's size gives all threads as many rounds.

// RUN: %check %s cuda-divergent-barrier

__device__ void rounds(int end) {
  for (int i = threadIdx.x; i < end; i += 256)
    __syncthreads();
}

__global__ void byChoice(const int *n) { rounds(*n & 255 ? (*n & ~255) + 256 : *n); }

__global__ void byBranch(int n) {
  if (n % 256 != 0)
    n = (n / 256 + 1) * 256;
  rounds(n);
}

__global__ void byRest(int n) { rounds(n + 256 - n % 256); }

__global__ void byPadding(int n) { rounds(n + (256 - n % 256) % 256); }

__global__ void byRestInBranch(int n) {
  if (n % 256)
    n += 256 - n % 256;
  rounds(n);
}

__global__ void toHalfTheBlock(int n) {
  const int end = n % 128 ? (n / 128 + 1) * 128 : n;
  for (int i = threadIdx.x; i < end; i += 256)
    // CHECK: :[[@LINE+1]]:5: warning: only some threads
    __syncthreads();
}

void launch(const int *count, int n) {
  byChoice<<<1, 256>>>(count);
  byBranch<<<1, 256>>>(n);
  byRest<<<1, 256>>>(n);
  byPadding<<<1, 256>>>(n);
  byRestInBranch<<<1, 256>>>(n);
  toHalfTheBlock<<<1, 256>>>(n);
}
