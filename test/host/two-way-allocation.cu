// RUN: %check %s cuda-mismatched-release

// One flag chooses the allocator and the release, however many other tests come between.

struct Settings {
  bool pinned, registered;
  int *counter;
  void *owner;
};
int enrol(void *owner);
int describe(void **description);

int makeBlock(const Settings *settings, size_t bytes, void **result) {
  void *block = nullptr;
  const bool pinned = settings && settings->pinned;
  if (pinned) {
    if (cudaMallocHost(&block, bytes) != cudaSuccess)
      return 1;
    if (settings->counter)
      ++*settings->counter;
  } else if (cudaMalloc(&block, bytes) != cudaSuccess) {
    return 1;
  }
  const bool registered = settings && settings->registered;
  if (registered && (!settings->owner || enrol(settings->owner) != 0))
    return 2;
  void *description = nullptr;
  if (describe(&description) != 0) {
    if (registered)
      enrol(settings->owner);
    if (pinned)
      cudaFreeHost(block);
    else
      cudaFree(block);
    return 3;
  }
  *result = block;
  return 0;
}

void swapped(bool pinned, size_t bytes) {
  void *block = nullptr;
  if (pinned)
    cudaMallocHost(&block, bytes);
  else
    cudaMalloc(&block, bytes);
  if (!pinned)
    cudaFreeHost(block); // CHECK: :[[@LINE]]:{{.*}} warning: device memory 'block' is given to 'cudaFreeHost'
}
