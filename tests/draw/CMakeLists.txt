horopter_tests(draw GLEW::GLEW OpenGL::OpenGL)

# Under another name, Mesa's software renderer is drawn to in the ways that are kept for graphics cards.
add_test(NAME draw.AsOnAGraphicsCard COMMAND draw_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(draw.AsOnAGraphicsCard PROPERTIES ENVIRONMENT "force_gl_renderer=Card;RC_PARAMS=seed=1")
# Mesa leaks its default name then. The other run of these tests looks for leaks.
set_property(TEST draw.AsOnAGraphicsCard APPEND PROPERTY ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
