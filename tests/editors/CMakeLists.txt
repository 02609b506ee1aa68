find_package(X11 REQUIRED COMPONENTS Xtst)

horopter_tests(editors X11::X11 X11::Xtst)
add_dependencies(editors_test horopter horopter-app)
