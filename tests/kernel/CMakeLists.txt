horopter_tests(kernel)
