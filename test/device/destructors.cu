// Destructors run where scopes and full expressions end.
// RUN: %check %s cuda-shared-race,cuda-divergent-barrier,cuda-exit-before-barrier,cuda-out-of-bounds

struct Wait {
  __device__ ~Wait() { __syncthreads(); }
};

__global__ void orderedByScope(int *out) {
  __shared__ int tile[1024];
  {
    Wait atEnd;
    tile[threadIdx.x] = 1;
  }
  out[threadIdx.x] = tile[0];
}

__global__ void readInsideScope(int *out) {
  __shared__ int tile[1024];
  Wait atEnd;
  tile[threadIdx.x] = 1;
  out[threadIdx.x] = tile[0]; // CHECK-DAG: :[[@LINE]]:22: warning: 'tile[0]' is read here
}

__global__ void orderedByTemporary(int *out) {
  __shared__ int tile[1024];
  Wait(), tile[threadIdx.x] = 1;
  out[threadIdx.x] = tile[0];
}

struct Holder {
  Wait member;
};

__global__ void orderedByMember(int *out) {
  __shared__ int tile[1024];
  {
    Holder holder;
    tile[threadIdx.x] = 1;
  }
  out[threadIdx.x] = tile[0];
}

__global__ void allMeetInTheDestructor(int *out, int n) {
  for (int round = 0; round < 2; ++round) {
    Wait atEnd;
    if (threadIdx.x >= n)
      continue;
    out[threadIdx.x] = round;
  }
  Wait atEnd;
  if (threadIdx.x >= n)
    return;
  out[threadIdx.x] = 2;
}

struct Lonely {
  __device__ ~Lonely() {
    __syncthreads(); // CHECK-DAG: :[[@LINE]]:5: warning: only some threads
  }
};

__global__ void destroyedInOneArm() {
  if (threadIdx.x < 5) {
    Lonely atEnd;
  }
}

struct Flush {
  int *to;
  __device__ ~Flush() { *to = 0; } // CHECK-DAG: :[[@LINE]]:25: warning: {{.*}} writes 'cells[4]'
};

__global__ void overrunsOnTheWayOut() {
  int cells[4];
  for (int i = 0;; ++i) {
    Flush flush{cells + i};
    if (i == 4)
      break;
  }
}

struct Count {
  int *live;
  __device__ explicit Count(int *live) : live(live) { ++*live; }
  __device__ Count(const Count &other) : live(other.live) { ++*live; }
  __device__ ~Count() { --*live; }
};

__device__ Count counted(int *live) {
  Count made(live);
  return made;
}

__global__ void eachIsDestroyedOnce() {
  int live = 0, only[1];
  {
    Count kept = counted(&live), pair[2] = {Count(&live), kept};
    only[live - 3] = 0;
    goto done;
  }
done:
  only[live] = 0;
  only[live + 1] = 0; // CHECK-DAG: :[[@LINE]]:3: warning: {{.*}} writes 'only[1]'
}

__global__ void exitPastAPlainDestructor(int *out, int n) {
  int live = 0;
  Count count(&live);
  if (threadIdx.x >= n)
    return; // CHECK-DAG: :[[@LINE]]:5: warning: some threads return here
  __syncthreads();
}
