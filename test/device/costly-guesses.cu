// With no launch, a race must show under each guessed block. Here the steps do
// not last for the largest one, and the three before it have agreed.

// RUN: %check %s cuda-shared-race

#define TIMES4(x) x x x x
#define STEPS sum = sum * 3 + i; sum = sum * 5 + i;
#define WORK TIMES4(TIMES4(TIMES4(TIMES4(TIMES4(STEPS STEPS STEPS)))))

__global__ void racy(int *out) {
  extern __shared__ int part[];
  int i = threadIdx.x, sum = out[i];
  __syncthreads();
  WORK
  part[i] = sum;
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} is read here while another thread may still be writing it
  out[i] = part[blockDim.x - 1 - i];
}

__global__ void ordered(int *out) {
  extern __shared__ int part[];
  int i = threadIdx.x, sum = out[i];
  WORK
  part[i] = sum;
  __syncthreads();
  out[i] = part[blockDim.x - 1 - i];
}
