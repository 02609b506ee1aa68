find_package(GLEW REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)

horopter_module(gpu USES base PRIVATE GLEW::GLEW OpenGL::OpenGL OpenGL::EGL)
