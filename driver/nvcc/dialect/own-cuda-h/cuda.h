// Searched first in a project that has a cuda.h of its own. nvcc includes no
// such header by itself, but Clang's wrapper does, and must get the toolkit's.

#ifdef __CUDA_TIDY_IN_WRAPPER__
#include <crt/../cuda.h>
#else
#include_next "cuda.h"
#endif
