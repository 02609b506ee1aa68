# What is installed beside the programs and the Python module.

install(DIRECTORY blender demo python DESTINATION share/horopter PATTERN __pycache__ EXCLUDE)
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
