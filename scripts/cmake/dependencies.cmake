# What the library needs, for this build and for users of the installed package alike.
find_package(Boost 1.74 REQUIRED)
find_package(fmt REQUIRED)
find_package(yaml-cpp REQUIRED)

# SystemC checks at link time that its users name the C++ standard with which it was built.
if(NOT TARGET atlasim::systemc)
  add_library(atlasim::systemc INTERFACE IMPORTED GLOBAL)
  find_package(SystemCLanguage CONFIG QUIET NO_CMAKE_PACKAGE_REGISTRY)  # Not some old build tree of it.
  if(SystemCLanguage_FOUND)
    target_link_libraries(atlasim::systemc INTERFACE SystemC::systemc)
  else()  # Debian's has no CMake package.
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(SystemC REQUIRED IMPORTED_TARGET systemc)
    target_link_libraries(atlasim::systemc INTERFACE PkgConfig::SystemC)
    set(SystemC_CXX_STANDARD 17 CACHE STRING "The C++ standard with which SystemC was built")
  endif()
  target_compile_definitions(atlasim::systemc INTERFACE SC_INCLUDE_DYNAMIC_PROCESSES
                             $<$<EQUAL:${SystemC_CXX_STANDARD},17>:SC_CPLUSPLUS=201703L>)
endif()
