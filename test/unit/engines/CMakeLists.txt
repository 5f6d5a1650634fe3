# Those who only build the command need no GoogleTest.
find_package(GTest QUIET)
if(GTest_FOUND)
  add_library(engineTestObjects OBJECT
    FlowTest.cpp InputsTest.cpp LogicTest.cpp PtxTest.cpp SymbolicTest.cpp ValueTest.cpp)
  cuda_tidy_target(engineTestObjects)
  target_link_libraries(engineTestObjects PRIVATE GTest::gtest)
  add_executable(engine-unit-test)
  target_link_libraries(engine-unit-test PRIVATE
    engineTestObjects cudaTidyAnalysis GTest::gtest_main clang-cpp LLVM)
endif()
