// A leak is named after what held it on the path that loses it.
// RUN: %check %s cuda-memory-leak

struct Queue {
  float *tail;
};
bool isReady();

bool enqueue(Queue *queue) {
  float *job = nullptr;
  if (cudaMalloc(&job, 64) != cudaSuccess)
    // CHECK: :[[@LINE-1]]:7: warning: device memory 'job' is not freed
    return false;
  if (!isReady())
    goto fail;
  queue->tail = job;
  return true;
fail:
  return false;
}
