# What `cmake --install` and the packages hold.

set(programs cuda-tidy cuda-clang-tidy cuda-clangd)
set(libraries CudaTidyModule CudaTidyPlugin)
add_custom_target(products)
add_dependencies(products ${programs} ${libraries})

# The tarball keeps its own libraries in the first two folders. Only the older kind of run path serves their dependencies too.
set_property(TARGET ${programs} PROPERTY INSTALL_RPATH
  "$ORIGIN/../${CUDA_TIDY_PRIVATE_DIR}/lib" "$ORIGIN/../${CUDA_TIDY_PRIVATE_DIR}/llvm" ${LLVM_LIBRARY_DIR})
set_property(TARGET ${programs} APPEND PROPERTY LINK_OPTIONS LINKER:--disable-new-dtags)

install(TARGETS ${programs} DESTINATION bin)
install(TARGETS ${libraries} DESTINATION lib)
# This keeps the links to Clang's headers, and to the toolkit of a conda environment, as links.
install(DIRECTORY ${PROJECT_BINARY_DIR}/${CUDA_TIDY_PRIVATE_DIR} DESTINATION lib)
install(FILES LICENSE README.md CHANGELOG.md DESTINATION share/doc/cuda-tidy OPTIONAL)
install(DIRECTORY docs DESTINATION share/doc/cuda-tidy)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(CudaTidyConfigVersion.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES cmake/CudaTidyConfig.cmake ${PROJECT_BINARY_DIR}/CudaTidyConfigVersion.cmake
  DESTINATION lib/cmake/CudaTidy)

set(CPACK_GENERATOR TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_FILE_NAME cuda-tidy-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The cuda-tidy project")
set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/cmake/Bundle.cmake)
set(CPACK_CUDA_TIDY_PRIVATE_DIR ${CUDA_TIDY_PRIVATE_DIR})
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "Static checks of CUDA host code and kernels, as a command, in clangd,\nin clang-tidy and as a Clang plugin.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Clang includes its own headers and the C++ library's in every CUDA file.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++ | libstdc++-dev, libclang-common-${CUDA_TIDY_LLVM_MAJOR}-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "clang-${CUDA_TIDY_LLVM_MAJOR}, clang-tidy-${CUDA_TIDY_LLVM_MAJOR}")
include(CPack)
