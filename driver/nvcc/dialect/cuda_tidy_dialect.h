// What nvcc declares and Clang does not.

#include <math.h>
#include <time.h>
