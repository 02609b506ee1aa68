# `make benchmark` builds this and runs main.py.
find_package(X11 REQUIRED COMPONENTS Xtst)

add_executable(app_benchmark EXCLUDE_FROM_ALL app_benchmark.cc ../editors/app_fixture.cc ../editors/x_input.cc)
target_include_directories(app_benchmark PRIVATE ../editors ${PROJECT_SOURCE_DIR}/source/editors/src)
target_link_libraries(app_benchmark PRIVATE test_support horopter_editors X11::X11 X11::Xtst)
horopter_use_precompiled(app_benchmark precompiled_tests)

# Only that the benchmark still runs, and finds its cases.
add_test(NAME benchmarks.smoke
         COMMAND horopter --python -B ${CMAKE_CURRENT_SOURCE_DIR}/main.py --build ${PROJECT_BINARY_DIR} --scale 0.002
                 "node/join|mode/left|read/mpo|import/(fbx|vdb)")
