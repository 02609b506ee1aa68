horopter_tests(tracer embree)
