file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(atlasim_models OBJECT ${sources})
target_include_directories(atlasim_models PUBLIC ${PROJECT_SOURCE_DIR})
# Debian's SystemC is built as C++17, and checks at link time that its users say so.
target_compile_definitions(atlasim_models PUBLIC SC_CPLUSPLUS=201703L SC_INCLUDE_DYNAMIC_PROCESSES)
target_link_libraries(atlasim_models PUBLIC PkgConfig::SystemC Boost::headers fmt::fmt)
# One translation unit lets the compiler inline across the hot path.
set_target_properties(atlasim_models PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
