if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "Horopter needs GCC 16 or later, not ${CMAKE_CXX_COMPILER_VERSION}. `make` installs it.")
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_FIND_PACKAGE_TARGETS_GLOBAL ON)

# These flags are the same for every file, because all share one precompiled header.
add_compile_options(-fPIC -pthread -fno-semantic-interposition -fno-math-errno -fno-trapping-math
                    -Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${HOROPTER_WERROR}>:-Werror>)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  # SSE4.2, which the denoiser needs anyway. Wider vectors are chosen at run time.
  add_compile_options(-march=x86-64-v2)
endif()
# With them, clang leaves constructors undefined that only a function with target_clones calls.
add_compile_options("$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -mno-constructor-aliases>")
add_link_options(-pthread LINKER:--as-needed)

find_program(CCACHE ccache)
if(CCACHE)
  # Relative paths let clones in different folders share their objects.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE} base_dir=${PROJECT_SOURCE_DIR} hash_dir=false
      sloppiness=pch_defines,time_macros,include_file_mtime,include_file_ctime)
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:-fpch-preprocess>)
endif()
