// Whatever keeps a kernel from being judged in full is recorded as a gap.

// DEFINE: %{dump} = cuda-tidy --dump=trace %s --function
// RUN: %{dump}=plain | FileCheck %s --check-prefix=PLAIN --implicit-check-not="gap at"
// RUN: %{dump}=hidden | FileCheck %s --check-prefix=HIDDEN --implicit-check-not="gap at"
// RUN: %{dump}=losesBlocks | FileCheck %s --check-prefix=BLOCKS --implicit-check-not="gap at"
// RUN: %{dump}=losesEnd | FileCheck %s --check-prefix=END --implicit-check-not="gap at"

__global__ void plain(const float *in, float *out, int n) {
  __shared__ float tile[64];
  float sum = 0;
  for (int i = threadIdx.x; i < n; i += 64)
    sum += in[i];
  tile[threadIdx.x] = sum;
  __syncthreads();
  if (threadIdx.x < 32)
    out[threadIdx.x] = __shfl_down_sync(~0u, tile[2 * threadIdx.x], 1);
}
// PLAIN:      run of plain with 64 x 1 x 1 threads, launched at {{.*}}coverage.cu:
// PLAIN-NEXT:   block (0,0,0)
// PLAIN-NEXT:     :13:12: read global in, 4 bytes at 4*t by threads 0-63 if unknowns allow
// PLAIN:          :14:3: write shared tile, 4 bytes at 4*t by threads 0-63{{$}}
// PLAIN-NEXT:     :15:3: barrier of the block by threads 0-63
// PLAIN-NEXT:     :17:46: read shared tile, 4 bytes at 8*t by threads 0-31
// PLAIN-NEXT:     :17:24: shuffle of 32 lanes with mask 0xffffffff by threads 0-31
// PLAIN:      approximation at {{.*}}:12:3: only the first rounds are run

__device__ void elsewhere();

__global__ void hidden(void (*callback)()) {
  __shared__ int tile[64];
  int slot;
  // HIDDEN: gap at {{.*}}:[[@LINE+2]]:3: this PTX instruction is not known
  // HIDDEN: gap at {{.*}}:[[@LINE+1]]:3: shared memory is handed to code that is not followed
  asm volatile("multimem.ld_reduce.add.u32 %0, [%1];" : "=r"(slot) : "l"(tile));
  tile[slot] = 0; // HIDDEN: gap at {{.*}}:[[@LINE]]:3: an address that may be in shared memory is not followed
  asm volatile("call helper;"); // HIDDEN: gap at {{.*}}:[[@LINE]]:3: this has no model and may synchronize
  elsewhere(); // HIDDEN: gap at {{.*}}:[[@LINE]]:3: the body of this function is not in sight
  callback(); // HIDDEN: gap at {{.*}}:[[@LINE]]:3: it is not known which function is called
}

#define TIMES10(x) x x x x x x x x x x
#define LINES1000 TIMES10(TIMES10(TIMES10(sum = sum * 3 + i;)))

// BLOCKS: gap at {{.*}}:[[@LINE+1]]:17: the steps ran out before the later blocks
__global__ void losesBlocks(int *out) {
  int i = threadIdx.x, sum = out[blockIdx.x * 1024 + i];
  LINES1000 LINES1000
}

__global__ void losesEnd(int *out) {
  int i = threadIdx.x, sum = out[i];
  // END: cut off
  // END: gap at {{.*}}: the steps ran out, so the code from here on is not judged
  // END: gap at {{.*}}: no run got to the end of it
  LINES1000 LINES1000 LINES1000 LINES1000 LINES1000 LINES1000 LINES1000
}

void launch(float *in, float *out, int *counts, int n, void (*callback)()) {
  plain<<<1, 64>>>(in, out, n);
  hidden<<<1, 64>>>(callback);
  losesBlocks<<<8, 1024>>>(counts);
  losesEnd<<<1, 1024>>>(counts);
}
