// RUN: %check %s cuda-use-after-release

// A table that is too long for each round to be run may be freed again once it has been cleared.

struct Table {
  float *rows[64];

  void freeAndClear() {
    for (int k = 0; k < 64; ++k) {
      cudaFree(rows[k]);
      rows[k] = nullptr;
    }
  }
  void freeOnly() {
    for (int k = 0; k < 64; ++k)
      cudaFree(rows[k]);
  }
};

void clearsTwice() {
  Table table;
  for (int k = 0; k < 64; ++k)
    table.rows[k] = nullptr;
  table.freeAndClear();
  table.freeAndClear();
}

void freesTwice(Table &table) {
  table.freeOnly();
  table.freeOnly(); // CHECK: :[[@LINE]]:{{.*}} warning: {{.*}}'rows' is released twice
}
