# How to compile against the models and the platforms.
add_library(atlasim_headers INTERFACE)
target_include_directories(atlasim_headers INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>
                                                     $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/atlasim>)
target_compile_features(atlasim_headers INTERFACE cxx_std_20)
target_link_libraries(atlasim_headers INTERFACE atlasim::systemc Boost::headers fmt::fmt yaml-cpp)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(atlasim_models OBJECT ${sources})
target_link_libraries(atlasim_models PUBLIC atlasim_headers)
# One translation unit lets the compiler inline across the hot path.
set_target_properties(atlasim_models PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# Under the sanitizers, the rest is not optimised at all, which builds three times as fast.
target_compile_options(atlasim_models PRIVATE $<$<BOOL:${ATLASIM_SANITIZE}>:-Og>)
# A request passes through some eighty small functions, of which g++ would leave half as calls. None has a loop that
# vectors help, and fields that g++ packs into vectors are slow to read back.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  target_compile_options(atlasim_models PRIVATE $<$<CONFIG:Release>:-fno-tree-slp-vectorize --param=inline-unit-growth=200
                                                --param=max-inline-insns-single=300 --param=max-inline-insns-auto=300>)
endif()
