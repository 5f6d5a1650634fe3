add_library(apiTableTestObjects OBJECT TableTest.cpp)
cuda_tidy_target(apiTableTestObjects)
add_executable(api-table-test)
target_link_libraries(api-table-test PRIVATE apiTableTestObjects cudaTidyAnalysis clang-cpp LLVM)
