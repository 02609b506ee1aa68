# What is installed beside the programs and the Python module.

# Blender installs an add-on of several files from an archive.
file(GLOB bridge CONFIGURE_DEPENDS blender/horopter_bridge/*.py)
set(add_on ${PROJECT_BINARY_DIR}/horopter_bridge.zip)
add_custom_command(OUTPUT ${add_on} DEPENDS ${bridge} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/blender VERBATIM
  COMMAND ${CMAKE_COMMAND} -E tar cf ${add_on} --format=zip ${bridge})
add_custom_target(horopter_add_on ALL DEPENDS ${add_on})
install(FILES ${add_on} DESTINATION share/horopter/blender)

install(DIRECTORY demo python DESTINATION share/horopter PATTERN __pycache__ EXCLUDE)
install(FILES ../README.md ../CHANGELOG.md ../LICENSE DESTINATION share/doc/horopter)
install(DIRECTORY ../doc DESTINATION share/doc/horopter)

install(FILES completions/horopter DESTINATION share/bash-completion/completions)
install(FILES completions/_horopter DESTINATION share/zsh/site-functions)
install(FILES completions/horopter.fish DESTINATION share/fish/vendor_completions.d)

install(FILES icons/horopter.svg DESTINATION share/icons/hicolor/scalable/apps)
install(FILES freedesktop/horopter.xml DESTINATION share/mime/packages)
# A desktop's PATH seldom has the prefix, so the entry names it. `cmake --install --prefix` may still change it.
install(CODE "
  cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_PREFIX NORMALIZE)
  configure_file([[${CMAKE_CURRENT_SOURCE_DIR}/freedesktop/horopter.desktop.in]]
                 [[${CMAKE_CURRENT_BINARY_DIR}/horopter.desktop]] @ONLY)")
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/horopter.desktop DESTINATION share/applications)
