# A project of its own, built against an installed atlasim: see docs/library.md.
cmake_minimum_required(VERSION 3.25)
project(atlasim_examples LANGUAGES CXX)

find_package(atlasim REQUIRED)

add_executable(own_initiator own_initiator.cpp)
target_link_libraries(own_initiator PRIVATE atlasim::atlasim)

add_executable(own_policy own_policy.cpp most_recent.cpp)
target_link_libraries(own_policy PRIVATE atlasim::atlasim)
