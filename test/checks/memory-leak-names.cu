// A leak is named after what held it on the path that loses it, and is reported once.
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

// The fault is the callee's, so its first caller stands for the others.
float *buffers[8];
int count;
bool isTaken(const char *name);
void keep(const char *name, float *buffer) {
  if (isTaken(name))
    throw 1;
  buffers[count++] = buffer;
}
void keepAll() {
  keep("a", new float[4]);
  // CHECK: :[[@LINE-1]]:13: warning: 'buffer' is not freed when an exception is thrown
  keep("b", new float[8]);
  keep("c", new float[16]);
}
