find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED HINTS ${Python_SITELIB}/nanobind/cmake)

# The build folder is laid out like an installation, so the module and the programs find each other in both.
set(site_packages lib/python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR}/site-packages)
set(package ${PROJECT_BINARY_DIR}/${site_packages}/horopter)
if(CMAKE_CXX_FLAGS_RELEASE MATCHES -fsanitize=address)
  # Python is built without the sanitizer, and never frees all that it has. Its children must not get the runtime.
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libclang_rt.asan-x86_64.so
    OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
  set(launcher "/usr/bin/env ASAN_OPTIONS=detect_leaks=0 /lib64/ld-linux-x86-64.so.2 --preload '${runtime} libstdc++.so.6' ")
endif()
configure_file(horopter-python.in ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/horopter-python @ONLY)

file(GLOB sources CONFIGURE_DEPENDS src/*.cc)
nanobind_add_module(horopter_native NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
set_target_properties(horopter_native PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package})
target_link_libraries(horopter_native PRIVATE horopter_operators)
target_link_options(horopter_native PRIVATE LINKER:--exclude-libs,ALL)
target_compile_definitions(horopter_native PRIVATE HOROPTER_VERSION="${PROJECT_VERSION}")
# The binding only passes calls on, and takes far longer to optimise than to run.
target_compile_options(horopter_native PRIVATE -O0)
target_compile_options(nanobind-static PRIVATE -O1 -w)
set_target_properties(nanobind-static PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/horopter horopter/*.py horopter/py.typed)
file(MAKE_DIRECTORY ${package})
foreach(script IN LISTS scripts)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/horopter/${script} ${package}/${script} SYMBOLIC)
endforeach()
list(TRANSFORM scripts PREPEND horopter/)

set(stubs ${package}/_native.pyi ${package}/properties.pyi)
add_custom_command(OUTPUT ${stubs} DEPENDS horopter_native write_stubs.py VERBATIM
  COMMAND ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/horopter-python -I ${CMAKE_CURRENT_SOURCE_DIR}/write_stubs.py ${package})
# The thread sanitizer would need a Python that is built with it.
if(CMAKE_CXX_FLAGS_RELEASE MATCHES -fsanitize=thread)
  set(stubs "")
endif()
add_custom_target(horopter_python ALL DEPENDS ${stubs})

install(TARGETS horopter_native DESTINATION ${site_packages}/horopter)
install(FILES ${scripts} ${stubs} DESTINATION ${site_packages}/horopter)
install(PROGRAMS ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/horopter-python TYPE BIN)
