find_package(ZLIB REQUIRED)

horopter_tests(vision ZLIB::ZLIB)
