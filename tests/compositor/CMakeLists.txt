horopter_tests(compositor)
