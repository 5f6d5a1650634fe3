// Each kind of dump shows what its engine saw of the one function that is named.

// RUN: cuda-tidy --dump=ir --function=clear %s | FileCheck %s --check-prefix=IR --implicit-check-not="function run"
// RUN: cuda-tidy --dump=paths --function=run %s | FileCheck %s --check-prefix=PATHS
// RUN: cuda-tidy --dump=launches --function=clear %s | FileCheck %s --check-prefix=LAUNCHES

__global__ void clear(float *data, int n) { data[threadIdx.x] = 0; }
// IR:      kernel clear(data: float *, n: int): void
// IR:      (store<float> (offset

void run(int n) {
  float *data;
  if (n < 1 || cudaMalloc(&data, n * sizeof(float)) != cudaSuccess)
    return;
  clear<<<1, n>>>(data, 7);
  // PATHS:      after {{.*}}dump.cu:[[@LINE-1]]:3: 1 path
  // PATHS:      assumes n in [1, inf]
  // PATHS:      is ours, 4 * n bytes
  // LAUNCHES:      launch of clear at {{.*}}dump.cu:[[@LINE-4]]:3
  // LAUNCHES-NEXT:   grid 1 x 1 x 1
  // LAUNCHES-NEXT:   block f(#0) x 1 x 1
  // LAUNCHES:        n = 7
  // LAUNCHES-NEXT:   buffer 0 has f(#0) bytes, unwritten from byte 0
  // LAUNCHES-NEXT:   input #0 is n, chosen by the caller
  if (cudaGetLastError() != cudaSuccess || cudaFree(data) != cudaSuccess)
    abort();
}
