horopter_module(draw USES base optics image gpu tracer dna kernel)

file(GLOB shaders CONFIGURE_DEPENDS shaders/*.glsl)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/shader_texts.cc)
add_custom_command(OUTPUT ${embedded} DEPENDS ${shaders} embed_shaders.cmake VERBATIM
  COMMAND ${CMAKE_COMMAND} "-DSHADERS=${shaders}" -DOUTPUT=${embedded} -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_shaders.cmake)
target_sources(horopter_draw PRIVATE ${embedded})
set_source_files_properties(${embedded} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
