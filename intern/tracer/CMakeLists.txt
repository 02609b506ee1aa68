find_package(embree 4 REQUIRED)
find_package(OpenImageDenoise REQUIRED)

horopter_module(tracer USES base optics PRIVATE embree OpenImageDenoise)
