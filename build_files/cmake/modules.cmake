# A module keeps its public headers in include/NAME and everything else in src. It sees only the
# headers of the modules that it names, so an include against the order does not compile.

find_package(fmt REQUIRED)
find_package(Imath REQUIRED)
add_custom_target(all_precompiled)

# Parsing library headers is two thirds of a typical file's compile time. A precompiled header holds for
# one optimisation level, so the level is passed on to the targets that use it.
# horopter_precompile(NAME [OPTIONS flags...] [LIBRARIES libraries...] [HEADERS beyond the standard ones...])
function(horopter_precompile name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "OPTIONS;LIBRARIES;HEADERS")
  file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cc CONTENT "")
  add_library(${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cc)
  add_dependencies(all_precompiled ${name})
  target_link_libraries(${name} PRIVATE fmt::fmt Imath::Imath ${arg_LIBRARIES})
  target_compile_options(${name} PUBLIC ${arg_OPTIONS})
  target_precompile_headers(${name} PRIVATE
    <algorithm> <array> <atomic> <chrono> <cmath> <condition_variable> <deque> <filesystem> <fstream>
    <functional> <future> <map> <memory> <mutex> <numeric> <optional> <random> <ranges> <set> <span> <sstream>
    <string> <thread> <unordered_map> <unordered_set> <variant> <vector>
    <fmt/format.h> <Imath/ImathBox.h> <Imath/ImathMatrix.h> ${arg_HEADERS})
endfunction()

function(horopter_use_precompiled target name)
  target_compile_options(${target} PRIVATE $<TARGET_PROPERTY:${name},INTERFACE_COMPILE_OPTIONS>)
  target_precompile_headers(${target} REUSE_FROM ${name})
endfunction()

horopter_precompile(precompiled)

# Adds the modules of one row of the architecture.
function(horopter_row)
  set(above ${HOROPTER_MODULES_ABOVE})
  foreach(folder IN LISTS ARGN)
    add_subdirectory(${folder})
    cmake_path(GET folder FILENAME name)
    list(APPEND above ${name})
  endforeach()
  set(HOROPTER_MODULES_ABOVE ${above} PARENT_SCOPE)
endfunction()

# horopter_module(NAME [USES modules...] [PUBLIC libraries...] [PRIVATE libraries...] [PRECOMPILED name])
# makes the target horopter_NAME from all of src.
function(horopter_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "PRECOMPILED" "USES;PUBLIC;PRIVATE")
  if(NOT arg_PRECOMPILED)
    set(arg_PRECOMPILED precompiled)
  endif()
  foreach(used IN LISTS arg_USES)
    if(NOT used IN_LIST HOROPTER_MODULES_ABOVE)
      message(FATAL_ERROR "${name} may not use ${used}, which is not on a row above it")
    endif()
  endforeach()
  list(TRANSFORM arg_USES PREPEND horopter_)

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cc)
  add_library(horopter_${name} STATIC ${sources})
  target_include_directories(horopter_${name} PUBLIC include PRIVATE src)
  target_link_libraries(horopter_${name} PUBLIC ${arg_USES} ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  horopter_use_precompiled(horopter_${name} ${arg_PRECOMPILED})
endfunction()
