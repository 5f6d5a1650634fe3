// Two filters of a small library for grey images in device memory.

#include "check.h"

__global__ void invertPixels(unsigned char *pixels, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    pixels[i] = 255 - pixels[i];
}

__global__ void mirrorRows(const unsigned char *in, unsigned char *out,
                           int width) {
  int row = blockIdx.x * width;
  for (int x = threadIdx.x; x < width; x += blockDim.x)
    out[row + x] = in[row + width - 1 - x];
}

void invert(unsigned char *pixels, int n) {
  invertPixels<<<(n + 255) / 256, 256>>>(pixels, n);
  CHECK(cudaGetLastError()); // Fault: the kernel has not run yet.
}

bool mirror(unsigned char *pixels, int width, int height) {
  const size_t bytes = size_t(width) * height;
  unsigned char *scratch;
  CHECK(cudaMalloc(&scratch, bytes)); // Fault: the early return leaks it.
  if (width < 2)
    return false;

  mirrorRows<<<height, 128>>>(pixels, scratch, width);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(pixels, scratch, bytes, cudaMemcpyDeviceToDevice));
  CHECK(cudaDeviceSynchronize());
  CHECK(cudaFree(scratch));
  return true;
}
