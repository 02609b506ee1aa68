find_package(embree 4 REQUIRED)
find_package(OpenImageDenoise REQUIRED)

horopter_module(tracer USES base optics PRIVATE embree OpenImageDenoise)

# As one unit, the inner loop is inlined across its files. Tools that read the compilation database need them apart.
if(NOT CMAKE_EXPORT_COMPILE_COMMANDS)
  set_target_properties(horopter_tracer PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endif()
