// RUN: %check %s cuda-memory-leak

// Templates that nothing instantiates have expressions with no type.

template <typename T> struct Holder {
  T &kept;
  const int &count;
  Holder(T &given, int &n) : kept(given), count(n) {
    // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: 'lost' is not freed
    int *lost = new int;
  }
};

template <typename T> void captures(T given, int n) {
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: 'lost' is not freed
  int *lost = new int;
  auto later = [&] { return given + n; };
}

// One of the methods of that name is given the object.
template <typename T> struct Buffer {
  Buffer(int n) : data(new float[n]) {}
  ~Buffer() { reset(); }
  void reset() { delete[] data; }
  void reset(T *) {}
  float *data;
};
