find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# Tests are not optimised: they take longer to compile than to run.
horopter_precompile(precompiled_tests OPTIONS -O0 LIBRARIES GTest::gtest rapidcheck
                    HEADERS <gtest/gtest.h> <rapidcheck.h>)

file(GLOB support_sources CONFIGURE_DEPENDS support/src/*.cc)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC support/include)
target_link_libraries(test_support PUBLIC horopter_base GTest::gtest_main rapidcheck)
horopter_use_precompiled(test_support precompiled_tests)

# horopter_tests(NAME libraries...) makes the program NAME_test from this folder. Tests of a module
# also see its private headers. The program runs in the project's root.
function(horopter_tests name)
  file(GLOB sources CONFIGURE_DEPENDS *.cc)
  add_executable(${name}_test ${sources})
  target_link_libraries(${name}_test PRIVATE test_support ${ARGN})
  horopter_use_precompiled(${name}_test precompiled_tests)
  if(TARGET horopter_${name})
    target_link_libraries(${name}_test PRIVATE horopter_${name})
    target_include_directories(${name}_test PRIVATE $<TARGET_PROPERTY:horopter_${name},SOURCE_DIR>/src)
  endif()
  gtest_discover_tests(${name}_test TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} PROPERTIES ENVIRONMENT RC_PARAMS=seed=1)
endfunction()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(folder IN LISTS folders)
  cmake_path(GET folder PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
