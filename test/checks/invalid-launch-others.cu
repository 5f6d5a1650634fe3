// A launcher is held to what most of the launchers beside it do.
// RUN: %check %s cuda-invalid-launch
// RUN: cuda-tidy --checks=-*,cuda-invalid-launch %s -- -DOFTEN_CARELESS
// RUN: %check %s cuda-invalid-launch --prefix STRICT --option Strict=true -- -DOFTEN_CARELESS

__global__ void scale(float *data, int n) {
  if (const int i = blockIdx.x * blockDim.x + threadIdx.x; i < n)
    data[i] *= 2;
}
void forward(float *data, int n) {
  if (n == 0)
    return;
  scale<<<(n + 255) / 256, 256>>>(data, n);
}
void backward(float *data, int rows, int width) {
  if (rows * width > 0)
    scale<<<(rows * width + 255) / 256, 256>>>(data, rows * width);
}
void update(float *data, int n) {
  scale<<<(n + 255) / 256, 256>>>(data, n);
  // CHECK: :[[@LINE-1]]:3: warning: kernel 'scale' is launched with a grid of 0 along x{{.*}} if n is 0
  // CHECK: :13:3: note: most launches of this file are skipped when empty
  // STRICT: :[[@LINE-3]]:3: warning: {{.*}} if n is 0
}

#ifdef OFTEN_CARELESS
// These turn 0 away with all other whole tiles, which shows no care.
void raggedRows(float *data, int n) {
  if (n % 128 != 0)
    scale<<<(n + 127) / 128, 128>>>(data, n);
}
void raggedColumns(float *data, int n) {
  if (n % 64 != 0)
    scale<<<(n + 63) / 64, 64>>>(data, n);
}
void decay(float *data, int n) { scale<<<(n + 127) / 128, 128>>>(data, n); }
// STRICT: :[[@LINE-1]]:{{.*}} warning: {{.*}} if n is 0
#endif
