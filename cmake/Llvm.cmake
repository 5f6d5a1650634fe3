# Finds LLVM and Clang. Set CMAKE_PREFIX_PATH or LLVM_DIR to choose among several.

set(CUDA_TIDY_LLVM_MAJOR 22)

# LLVM's package accepts only its exact major and minor version.
find_package(LLVM ${CUDA_TIDY_LLVM_MAJOR}.1 REQUIRED CONFIG)
find_package(Clang REQUIRED CONFIG HINTS ${LLVM_DIR}/../clang)
