# Writes OUTPUT, a C++ file that gives the text of each of SHADERS by its file name.
set(code "#include <string_view>\nnamespace horopter::draw {\nstd::string_view shader_text(std::string_view name) {\n")
foreach(shader IN LISTS SHADERS)
  cmake_path(GET shader FILENAME name)
  file(READ ${shader} text)
  string(APPEND code "if (name == \"${name}\") return R\"glsl(${text})glsl\";\n")
endforeach()
file(WRITE ${OUTPUT} "${code}return {};\n}\n}\n")
