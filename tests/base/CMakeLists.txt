horopter_tests(base)
