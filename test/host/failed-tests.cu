// REQUIRES: gtest
// RUN: %check %s cuda-memory-leak

#include <gtest/gtest.h>

TEST(Buffers, FreeWhatTheyMake) {
  float *data;
  ASSERT_EQ(cudaMalloc(&data, 64), cudaSuccess);
  ASSERT_EQ(cudaMemset(data, 0, 64), cudaSuccess);
  ASSERT_EQ(cudaFree(data), cudaSuccess);
}

TEST(Buffers, Forget) {
  float *data;
  ASSERT_EQ(cudaMalloc(&data, 64), cudaSuccess);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: device memory 'data' is not freed before it goes out of scope
  ASSERT_EQ(cudaMemset(data, 0, 64), cudaSuccess);
}

static void require(cudaError_t status) {
  if (status != cudaSuccess)
    throw status;
}
TEST(Buffers, FailByThrowing) {
  float *data;
  require(cudaMalloc(&data, 64));
  require(cudaMemset(data, 0, 64));
  require(cudaFree(data));
}
