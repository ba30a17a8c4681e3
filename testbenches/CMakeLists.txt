# Everything but the program's `main`, shared by the program and the tests. Each folder is one translation unit.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(FILTER sources EXCLUDE REGEX "^(tests/|examples/|cli/main.cpp)")
add_library(atlasim_testbenches OBJECT ${sources})
foreach(source IN LISTS sources)
  string(REGEX MATCH "^[a-z0-9_]+" folder ${source})
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
endforeach()
set_target_properties(atlasim_testbenches PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
# The time goes in the models. More optimisation here doubles the build and gains nothing.
target_compile_options(atlasim_testbenches PRIVATE $<$<CONFIG:Release>:-O1>)
# These two are on the path of every request of a trace.
set_source_files_properties(traffic/traffic_player.cpp traffic/trace_reader.cpp
                            PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
target_compile_definitions(atlasim_testbenches PUBLIC ATLASIM_VERSION="${PROJECT_VERSION}")
target_link_libraries(atlasim_testbenches
                      PUBLIC atlasim::atlasim atlasim_waves Boost::program_options Boost::filesystem ${CMAKE_DL_LIBS})
file(GLOB ascendc_headers CONFIGURE_DEPENDS ascendc/include/*.h)
atlasim_embed(atlasim_testbenches ascendc_headers ${ascendc_headers})

file(GLOB_RECURSE stimuli CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/stimuli/*)
atlasim_embed(atlasim_testbenches example_files RELATIVE ${PROJECT_SOURCE_DIR}/stimuli ${stimuli})

find_file(ATLASIM_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED DOC "Chart.js 3, for reports")
file(GLOB page_files CONFIGURE_DEPENDS report/page/*)
atlasim_embed(atlasim_testbenches report_page_files ${ATLASIM_CHART_JS} ${page_files})

add_executable(atlasim cli/main.cpp)
target_compile_options(atlasim PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(atlasim PRIVATE atlasim_testbenches atlasim_waves)
set_target_properties(atlasim PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} INSTALL_RPATH_USE_LINK_PATH ON)

if(ATLASIM_TESTS)
  add_subdirectory(tests)
endif()
