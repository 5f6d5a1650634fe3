// RUN: %check %s cuda-misaligned-access
// RUN: %check %s cuda-misaligned-access --prefix CHECK,STRICT --option Strict=true

// Tables follow one another in dynamic shared memory, and the caller chooses their lengths.

#include <numeric>

template <typename Second> __global__ void twoTables(int count) {
  extern __shared__ float first[];
  reinterpret_cast<Second *>(first + count)[threadIdx.x] = Second();
  // CHECK: :[[@LINE-1]]:3: warning: this access needs an address that is a multiple of 8 bytes{{.*}} if count is 33
  // CHECK: note: the launch sizes its shared memory for any such number
}
void doublesAfterFloats(int count) { twoTables<double><<<1, 32, count * 4 + 256>>>(count); }

__global__ void afterTheWarps(int width) {
  extern __shared__ float partial[];
  if (const int i = threadIdx.y * 32 + threadIdx.x; i < width / 4)
    reinterpret_cast<float4 *>(partial + blockDim.y)[i] = float4();
  // CHECK: :[[@LINE-1]]:5: warning: {{.*}} multiple of 16 bytes{{.*}} if width is 96
}
void rowAfterWarps(int width) {
  const int warps = (width / std::gcd(width, 4) + 31) / 32;
  afterTheWarps<<<1, dim3(32, warps), (warps + width) * 4>>>(width);
}

__global__ void twoRows(int width) {
  extern __shared__ float rows[];
  reinterpret_cast<float4 *>(rows + width)[threadIdx.x] = float4(); // STRICT: :[[@LINE]]:3: warning: {{.*}} if width is 33
}
void mayTakeWholeVectors(int width) { twoRows<<<1, 1, width * 4 + 16>>>(width); }

__global__ void evenTables(int count) {
  extern __shared__ float floats[];
  reinterpret_cast<double *>(floats + count)[threadIdx.x] = 0;
}
void testsFirst(int count) {
  if (count % 2 == 0)
    evenTables<<<1, 32, count * 4 + 256>>>(count);
}
void roundsFirst(int count) {
  count += count & 1;
  evenTables<<<1, 32, count * 4 + 256>>>(count);
}
