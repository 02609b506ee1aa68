horopter_tests(io)
