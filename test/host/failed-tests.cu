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
