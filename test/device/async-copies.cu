// RUN: %check %s cuda-shared-race

#include <cuda/pipeline>
#include <cuda_pipeline.h>

__global__ void waitsOnlyForItsOwn(const float *in, float *out) {
  __shared__ float tile[64];
  __pipeline_memcpy_async(&tile[threadIdx.x], &in[threadIdx.x], sizeof(float));
  __pipeline_commit();
  __pipeline_wait_prior(0);
  // CHECK: :[[@LINE+1]]:22: warning: 'tile[{{.*}}]' is read here while another thread may still be writing it
  out[threadIdx.x] = tile[63 - threadIdx.x];
}

__global__ void refillsTooEarly(const float *in, float *out) {
  __shared__ float tile[64];
  auto pipe = cuda::make_pipeline();
  for (int round = 0; round < 4; ++round) {
    pipe.producer_acquire();
    // CHECK: :[[@LINE+1]]:5: warning: 'tile[{{.*}}]' is overwritten here while another thread may still be reading it
    cuda::memcpy_async(&tile[threadIdx.x], &in[64 * round + threadIdx.x], cuda::aligned_size_t<4>(4), pipe);
    pipe.producer_commit();
    pipe.consumer_wait();
    __syncthreads();
    out[threadIdx.x] += tile[63 - threadIdx.x];
    pipe.consumer_release();
  }
}

__global__ void readsItsOwn(const float *in, float *out) {
  __shared__ float tile[64];
  __pipeline_memcpy_async(&tile[threadIdx.x], &in[threadIdx.x], sizeof(float));
  __pipeline_commit();
  __pipeline_wait_prior(0);
  out[threadIdx.x] = tile[threadIdx.x];
}

__global__ void pipelineOfTheBlock(const float *in, float *out, cuda::pipeline<cuda::thread_scope_block> &pipe) {
  __shared__ float tile[64];
  pipe.producer_acquire();
  cuda::memcpy_async(&tile[threadIdx.x], &in[threadIdx.x], sizeof(float), pipe);
  pipe.producer_commit();
  pipe.consumer_wait();
  out[threadIdx.x] = tile[63 - threadIdx.x];
}

void launch(const float *in, float *out, cuda::pipeline<cuda::thread_scope_block> &pipe) {
  waitsOnlyForItsOwn<<<1, 64>>>(in, out);
  refillsTooEarly<<<1, 64>>>(in, out);
  readsItsOwn<<<1, 64>>>(in, out);
  pipelineOfTheBlock<<<1, 64>>>(in, out, pipe);
}
