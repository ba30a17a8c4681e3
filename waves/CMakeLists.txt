file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(atlasim_waves OBJECT ${sources})
target_link_libraries(atlasim_waves PUBLIC atlasim_headers Boost::filesystem nlohmann_json::nlohmann_json)
set_target_properties(atlasim_waves PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
