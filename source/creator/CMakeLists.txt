find_package(CLI11 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cc)
add_executable(horopter ${sources})
target_include_directories(horopter PRIVATE src)
target_link_libraries(horopter PRIVATE horopter_operators CLI11::CLI11)
set_property(SOURCE src/command_line.cc PROPERTY COMPILE_DEFINITIONS HOROPTER_VERSION="${PROJECT_VERSION}")
# It runs once, and takes far longer to optimise than to run.
set_source_files_properties(src/command_line.cc PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)
horopter_use_precompiled(horopter precompiled)

# The app is a program of its own, so that the command line starts without loading Qt.
add_executable(horopter-app app/main.cc)
target_link_libraries(horopter-app PRIVATE horopter_editors)
target_compile_definitions(horopter-app PRIVATE HOROPTER_VERSION="${PROJECT_VERSION}")

install(TARGETS horopter horopter-app)
