find_package(CLI11 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cc)
add_executable(horopter ${sources})
target_include_directories(horopter PRIVATE src)
target_link_libraries(horopter PRIVATE horopter_operators CLI11::CLI11)
set_property(SOURCE src/command_line.cc PROPERTY COMPILE_DEFINITIONS HOROPTER_VERSION="${PROJECT_VERSION}")
# It runs once, and takes far longer to optimise than to run.
set_source_files_properties(src/command_line.cc PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)
horopter_use_precompiled(horopter precompiled)

# The command line starts without loading Qt, and the app without loading the other libraries twice.
add_library(horopter-app MODULE app/main.cc)
set_target_properties(horopter-app PROPERTIES OUTPUT_NAME app PREFIX ""
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/horopter)
target_link_options(horopter-app PRIVATE LINKER:--exclude-libs,ALL)
target_link_libraries(horopter-app PRIVATE horopter_editors)
target_compile_definitions(horopter-app PRIVATE HOROPTER_VERSION="${PROJECT_VERSION}")

install(TARGETS horopter)
install(TARGETS horopter-app DESTINATION lib/horopter)
