// Clang includes this header of cuRAND in every CUDA file, needed or not. This
// empty one is found only where cuRAND is not installed.
