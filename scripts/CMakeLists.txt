add_library(OwnCodeOnly MODULE EXCLUDE_FROM_ALL OwnCodeOnly.cpp)
cuda_tidy_target(OwnCodeOnly)
