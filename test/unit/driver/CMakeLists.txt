add_library(driverPropertiesMain OBJECT Properties.cpp)
cuda_tidy_target(driverPropertiesMain)
add_executable(driver-properties)
target_link_libraries(driver-properties PRIVATE driverPropertiesMain cudaTidyNvcc clang-cpp LLVM)
