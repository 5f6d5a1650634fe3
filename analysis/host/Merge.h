// Joins paths, so that cost follows the resources and not the branches.

#pragma once

#include "analysis/host/Memory.h"

namespace cudatidy::host {

/// Joins the paths that agree on every resource and on every pointer to a known
/// object (Das, Lerner and Seigle, "ESP", PLDI 2002). If too many remain it
/// joins more, and gives up on the resources that differ.
void merge(Paths &All, Run &R, Memory &Mem);

} // namespace cudatidy::host
