// A kernel is held to what the kernels beside it do, unless they are the fewer.
// RUN: %check %s cuda-index-overflow
// RUN: cuda-tidy --checks=-*,cuda-index-overflow %s -- -DMOSTLY_NARROW
// RUN: %check %s cuda-index-overflow --prefix STRICT --option Strict=true -- -DMOSTLY_NARROW

__global__ void clears(float *out, int width) {
  const int64_t row = blockIdx.x;
  out[row * width + threadIdx.x] = 0;
}
void clear(float *out, int rows, int width) { clears<<<rows, 32>>>(out, width); }

__global__ void doubles(float *out, int width) {
  const int row = blockIdx.x;
  out[row * width + threadIdx.x] *= 2;
  // CHECK: :[[@LINE-1]]:7: warning: 'row * width' comes to {{.*}} if rows is 98304 and width is 98304
  // CHECK: :8:{{.*}} note: other kernels of this file compute such an index in 64 bits, as here
  // STRICT: :[[@LINE-3]]:7: warning: 'row * width' comes to
  // STRICT: note: nothing here rules that input out
}
void twice(float *out, int rows, int width) { doubles<<<rows, 32>>>(out, width); }

#ifdef MOSTLY_NARROW
__global__ void halves(float *out, int width) { out[int(blockIdx.x) * width + threadIdx.x] /= 2; }
// STRICT: :[[@LINE-1]]:{{.*}} warning:
void halve(float *out, int rows, int width) { halves<<<rows, 32>>>(out, width); }
#endif
