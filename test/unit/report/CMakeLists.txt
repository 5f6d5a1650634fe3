add_library(reportTestObjects OBJECT FixTests.cpp Main.cpp StoredTests.cpp)
cuda_tidy_target(reportTestObjects)
add_executable(report-tests)
target_link_libraries(report-tests PRIVATE
  reportTestObjects cudaTidyDriver cudaTidyNvcc cudaTidyChecks cudaTidyAnalysis)
