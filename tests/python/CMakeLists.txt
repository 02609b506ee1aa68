# One test for each file, so that they run side by side.
file(GLOB files CONFIGURE_DEPENDS test_*.py)
foreach(file IN LISTS files)
  cmake_path(GET file STEM name)
  string(REPLACE test_ python. name ${name})
  add_test(NAME ${name} COMMAND horopter --python -B -m pytest -q -p no:cacheprovider ${file})
  # Python itself is not built with a sanitizer, and so cannot load a module that is.
  if(CMAKE_CXX_FLAGS_RELEASE MATCHES -fsanitize)
    set_tests_properties(${name} PROPERTIES DISABLED ON)
  endif()
endforeach()
