horopter_tests(draw GLEW::GLEW OpenGL::OpenGL)
