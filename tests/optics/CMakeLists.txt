find_package(nlohmann_json REQUIRED)

horopter_tests(optics nlohmann_json::nlohmann_json)
