add_library(cudaTidyRegistration OBJECT Module.cpp)
cuda_tidy_target(cudaTidyRegistration)

# Links the checks into a target and registers them with clang-tidy.
function(cuda_tidy_link_checks name)
  target_link_libraries(${name} PRIVATE
    cudaTidyRegistration cudaTidyChecks cudaTidyAnalysis)
endfunction()

# The clang-tidy that loads the module supplies every LLVM symbol.
add_library(CudaTidyModule MODULE)
cuda_tidy_link_checks(CudaTidyModule)
