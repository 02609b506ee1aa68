find_package(nlohmann_json REQUIRED)

horopter_module(rna USES base PRIVATE nlohmann_json::nlohmann_json)
