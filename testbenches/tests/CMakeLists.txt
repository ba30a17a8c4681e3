find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

set(ATLASIM_TEST_FILES "*" CACHE STRING "Patterns of the test files to build, as in 'dram*;waves*'")
list(TRANSFORM ATLASIM_TEST_FILES APPEND .cpp OUTPUT_VARIABLE patterns)
file(GLOB sources CONFIGURE_DEPENDS support.cpp ${patterns})
add_executable(atlasim_tests ${sources})
add_dependencies(atlasim_tests atlasim)
target_link_libraries(atlasim_tests PRIVATE atlasim_testbenches atlasim_waves GTest::gmock rapidcheck)
target_compile_options(atlasim_tests PRIVATE -O0)
set_target_properties(atlasim_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} UNITY_BUILD_BATCH_SIZE 16)
# Only support.cpp knows these paths, so that checkouts can share a compiler cache.
set_source_files_properties(support.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_DEFINITIONS
  "ATLASIM_PROGRAM=\"$<TARGET_FILE:atlasim>\";ATLASIM_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"")

find_program(LLD ld.lld)
if(LLD)
  target_link_options(atlasim_tests PRIVATE -fuse-ld=lld)
endif()

# File by file, for quick rebuilds, unless the build is configured with CMAKE_UNITY_BUILD.
if(NOT CMAKE_UNITY_BUILD)
  target_precompile_headers(atlasim_tests PRIVATE <gmock/gmock.h> <rapidcheck.h> <nlohmann/json.hpp> <yaml-cpp/yaml.h>
                            <fmt/format.h> <boost/intrusive/list.hpp> <boost/algorithm/string.hpp> <filesystem> <tlm>)
  if(CMAKE_CXX_COMPILER_LAUNCHER MATCHES ccache)
    target_compile_options(atlasim_tests PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fpch-preprocess>)
    set_target_properties(atlasim_tests PROPERTIES CXX_COMPILER_LAUNCHER
      "env;CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime;${CMAKE_CXX_COMPILER_LAUNCHER}")
  endif()
endif()

gtest_discover_tests(atlasim_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 900)
