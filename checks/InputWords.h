// The words for an input under which a fault shows.

#pragma once

#include "analysis/Inputs.h"
#include "checks/CudaCheck.h"

namespace cudatidy {

/// Such as " if rows is 65536 and width is 1024".
std::string conditionOf(const InputWitness &Input);

/// Says why the input counts, where the code shows that or else at \p Launch.
void noteIntent(Finding &Made, const InputWitness &Input,
                SourceLocation Launch);

} // namespace cudatidy
