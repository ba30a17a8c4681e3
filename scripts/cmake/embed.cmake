# atlasim_embed(TARGET FUNCTION [RELATIVE FOLDER] FILE...) builds text files into TARGET. The C++ function
#   const std::map<std::string, std::string_view>& atlasim::FUNCTION()
# gives their contents by file name, or by path from FOLDER.
function(atlasim_embed target function)
  cmake_parse_arguments(embed "" RELATIVE "" ${ARGN})
  set(entries "")
  foreach(path IN LISTS embed_UNPARSED_ARGUMENTS)
    file(READ ${path} text)
    get_filename_component(name ${path} NAME)
    if(embed_RELATIVE)
      file(RELATIVE_PATH name ${embed_RELATIVE} ${path})
    endif()
    string(APPEND entries "      {\"${name}\", R\"embedded(${text})embedded\"},\n")
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${embed_UNPARSED_ARGUMENTS})
  file(CONFIGURE OUTPUT ${function}.cpp @ONLY CONTENT [[
#include <map>
#include <string>
#include <string_view>
namespace atlasim {
const std::map<std::string, std::string_view>& @function@() {
  static const std::map<std::string, std::string_view> files{
@entries@  };
  return files;
}
}  // namespace atlasim
]])
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
