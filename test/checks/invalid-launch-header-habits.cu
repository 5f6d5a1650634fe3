// A launcher is not held to what the launchers of a header do.
// RUN: cuda-tidy --checks=-*,cuda-invalid-launch %s
// RUN: %check %s cuda-invalid-launch --option Strict=true

#include "Inputs/careful-launchers.cuh"

void clearAny(float *data, int n) { clear<<<(n + 127) / 128, 128>>>(data, n); }
// CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} if n is 0
