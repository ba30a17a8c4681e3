cmake_minimum_required(VERSION 3.25)
project(atlasim VERSION 1.0.0 LANGUAGES CXX
        DESCRIPTION "A SystemC model of the memory subsystem of Atlas A2 and A3")

option(ATLASIM_TESTS "Build the tests" OFF)
option(ATLASIM_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Wshadow $<$<BOOL:${ATLASIM_WERROR}>:-Werror>)

find_package(Boost 1.74 REQUIRED COMPONENTS program_options filesystem)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(SystemC REQUIRED IMPORTED_TARGET systemc)

include(scripts/embed.cmake)
add_subdirectory(models)
add_subdirectory(platforms)
add_subdirectory(waves)
add_subdirectory(testbenches)
