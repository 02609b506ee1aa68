horopter_tests(draw)
