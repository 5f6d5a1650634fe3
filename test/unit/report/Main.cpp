// Runs the tests, which write their files in the current folder.

#include "test/unit/report/Testing.h"
#include "llvm/Support/raw_ostream.h"

void cudatidy::testing::expect(bool Holds, const char *File, int Line) {
  if (Holds)
    return;
  llvm::errs() << File << ':' << Line << ": error: this does not hold\n";
  std::exit(1);
}

int main() {
  cudatidy::testing::testFixing();
  cudatidy::testing::testStoredFormats();
}
