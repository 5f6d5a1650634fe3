// Moves a fault out of the small functions that only wrap an instruction, to
// the code that calls them. A kernel's copies may all go through one of these:
//
//   __device__ void copy16(uint32_t to, const void *from) { asm("cp.async ...

#pragma once

#include "analysis/device/Fault.h"

namespace cudatidy::device {

void liftFromWrappers(Fault &Found);

} // namespace cudatidy::device
