# `cmake --install` and `cpack`: the program, the library with its CMake package, and the manual.
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/atlasim)

install(TARGETS atlasim)
install(TARGETS atlasim_headers atlasim_archive atlasim_library EXPORT atlasim-targets)
install(DIRECTORY models platforms DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/atlasim FILES_MATCHING PATTERN *.h
        PATTERN presets EXCLUDE PATTERN devices EXCLUDE)
install(EXPORT atlasim-targets NAMESPACE atlasim:: DESTINATION ${package_folder})
write_basic_package_version_file(atlasim-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES scripts/cmake/atlasim-config.cmake scripts/cmake/dependencies.cmake
              ${PROJECT_BINARY_DIR}/atlasim-config-version.cmake DESTINATION ${package_folder})
install(FILES README.md LICENSE TYPE DOC OPTIONAL)
install(DIRECTORY docs testbenches/examples TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The atlasim project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION electronics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS g++)  # Compiles Ascend C kernels.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gtkwave, libboost-dev, libfmt-dev, libsystemc-dev, libyaml-cpp-dev, pkgconf")
include(CPack)
