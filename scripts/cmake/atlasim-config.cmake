# find_package(atlasim) gives the target atlasim::atlasim.
include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/atlasim-targets.cmake)
