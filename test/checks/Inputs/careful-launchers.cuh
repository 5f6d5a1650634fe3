#pragma once

__global__ void clear(float *data, int n) {
  if (const int i = blockIdx.x * blockDim.x + threadIdx.x; i < n)
    data[i] = 0;
}
void clearSmall(float *data, int n) {
  if (n > 0)
    clear<<<(n + 63) / 64, 64>>>(data, n);
}
void clearLarge(float *data, int n) {
  if (n > 0)
    clear<<<(n + 511) / 512, 512>>>(data, n);
}
