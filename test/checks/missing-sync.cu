// RUN: %check %s cuda-missing-sync
// RUN: %check %s cuda-missing-sync --prefix CHECK,OWN -- -DCUDA_API_PER_THREAD_DEFAULT_STREAM

#include "Inputs/host.h"

__global__ void produce(int *out) { out[threadIdx.x] = 1; }
__global__ void consume(const int *in, int *out) { out[threadIdx.x] = in[threadIdx.x]; }
__global__ void part(int *data, int from) { data[from + threadIdx.x] += 1; }
__global__ void hello() { printf("hello\n"); }
static void CUDART_CB finished(void *count) { ++*static_cast<int *>(count); }

struct Setup {
  int *pinned, *device, *other, *managed;
  cudaStream_t a, b, apart;
  cudaEvent_t start, stop;
  Setup() {
    OK(cudaMallocHost(&pinned, 64));
    OK(cudaMalloc(&device, 64));
    OK(cudaMalloc(&other, 64));
    OK(cudaMallocManaged(&managed, 64));
    OK(cudaStreamCreate(&a));
    OK(cudaStreamCreate(&b));
    OK(cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking));
    OK(cudaEventCreate(&start));
    OK(cudaEventCreate(&stop));
  }
};

int readsEarly() {
  Setup s;
  OK(cudaMemcpyAsync(s.pinned, s.device, 64, cudaMemcpyDeviceToHost, s.a));
  OK(cudaStreamSynchronize(s.b));
  return s.pinned[3];
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the host reads pinned memory 's.pinned' while 'cudaMemcpyAsync' may still be writing it [cuda-missing-sync]
  // CHECK-NEXT: note: the work is queued here
}

static void send(Setup &s) { OK(cudaMemcpyAsync(s.device, s.pinned, 64, cudaMemcpyHostToDevice, s.a)); }
static void refill(int *p) { p[0] = 2; }
void rewrites(int rounds) {
  Setup s;
  for (int i = 0; i < rounds; ++i) {
    refill(s.pinned);
    // CHECK: :[[@LINE-1]]:{{.*}} warning: the host writes pinned memory 's.pinned' while 'cudaMemcpyAsync' may still be reading it
    // CHECK-NEXT: note: it is used here
    // CHECK-NEXT: note: the work is queued here
    // CHECK-NEXT: note: which is reached from here
    send(s);
  }
}

int managed() {
  Setup s;
  produce<<<1, 16>>>(s.managed);
  return s.managed[0];
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the host reads managed memory 's.managed' while 'produce' may still be writing it
}

void twoStreams(int *host) {
  Setup s;
  produce<<<1, 16, 0, s.a>>>(s.device);
  consume<<<1, 16, 0, s.b>>>(s.device, s.other);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: device memory 's.device' is used here while 'produce' may still be writing it on another stream, and no event orders the two
  OK(cudaDeviceSynchronize());
  produce<<<1, 16, 0, s.apart>>>(s.device);
  OK(cudaMemcpy(host, s.device, 64, cudaMemcpyDeviceToHost));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: device memory 's.device' is used here while 'produce'
  OK(cudaDeviceSynchronize());
  produce<<<1, 16, 0, s.a>>>(s.device);
  OK(cudaMemcpy(host, s.device, 64, cudaMemcpyDeviceToHost));
  // OWN: :[[@LINE-1]]:{{.*}} warning: device memory 's.device' is used here while 'produce'
}

void freedOnAnotherStream() {
  Setup s;
  int *scratch;
  OK(cudaMallocAsync(&scratch, 64, s.a));
  produce<<<1, 16, 0, s.a>>>(scratch);
  OK(cudaFreeAsync(scratch, s.b));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: device memory 'scratch' is used here while
}

float timesEarly() {
  Setup s;
  float ms;
  OK(cudaEventRecord(s.start));
  OK(cudaEventRecord(s.stop));
  OK(cudaEventElapsedTime(&ms, s.start, s.stop));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: the time is asked for before event 's.stop' is known to be complete, so the call may fail and give none
  // CHECK-NEXT: note: the event is recorded here
  return ms;
}

void callbackOutlives(cudaStream_t queue) {
  int count = 0;
  OK(cudaLaunchHostFunc(queue, finished, &count));
}
// CHECK: :[[@LINE-1]]:{{.*}} warning: 'count' ends while a callback that is given it is still queued

void registered(int *device) {
  int *host = (int *)malloc(64);
  OK(cudaHostRegister(host, 64, 0));
  OK(cudaMemcpyAsync(device, host, 64, cudaMemcpyHostToDevice));
  free(host);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'host' ends while work that is given it is still queued
}

int main() {
  hello<<<1, 1>>>();
  // CHECK: :[[@LINE-1]]:{{.*}} warning: what kernel 'hello' prints is lost, since the program ends without waiting for it
  // CHECK-NEXT: note: the program ends here, with no wait
}

// Correct from here on.

int ordered(bool async) {
  Setup s;
  int pageable[16];
  float ms;
  OK(cudaEventRecord(s.start, s.a));
  produce<<<1, 16, 0, s.a>>>(s.device);
  OK(cudaEventRecord(s.stop, s.a));
  OK(cudaStreamWaitEvent(s.b, s.stop));
  consume<<<1, 16, 0, s.b>>>(s.device, s.other);
  OK(cudaMemcpyAsync(pageable, s.other, 64, cudaMemcpyDeviceToHost, s.b));
  OK(cudaEventElapsedTime(&ms, s.start, s.stop));
  if (async)
    OK(cudaMemcpyAsync(s.pinned, s.other, 64, cudaMemcpyDeviceToHost, s.b));
  if (async)
    while (cudaStreamQuery(s.b) == cudaErrorNotReady) {
    }
  return pageable[0] + s.pinned[0];
}

int inHalves() {
  Setup s;
  const cudaStream_t queues[] = {s.a, s.b};
  for (int i = 0; i < 2; ++i) {
    s.pinned[8 * i] = i;
    OK(cudaMemcpyAsync(s.device + 8 * i, s.pinned + 8 * i, 32, cudaMemcpyHostToDevice, queues[i]));
    part<<<1, 8, 0, queues[i]>>>(s.device, 8 * i);
  }
  return s.pinned[0];
}

void captured(cudaGraph_t *graph) {
  Setup s;
  OK(cudaStreamBeginCapture(s.a, cudaStreamCaptureModeGlobal));
  send(s);
  refill(s.pinned);
  OK(cudaStreamEndCapture(s.a, graph));
}
