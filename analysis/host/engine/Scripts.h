// Carries out the scripts of analysis/models/Script.h.

#pragma once

#include "analysis/host/engine/Run.h"

namespace cudatidy::host {

/// As invoke, for a function whose effect is Effect::Model.
void invokeScript(Run &R, const Call &Made, const models::Function &Api,
                  Paths &All);

} // namespace cudatidy::host
