find_package(assimp REQUIRED)
find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)
# OpenVDB's own CMake module searches for much that reading a file does not need.
find_library(OPENVDB_LIBRARY openvdb REQUIRED)
find_package(TBB REQUIRED)

horopter_module(io USES base optics image tracer rna dna kernel compositor
                PRIVATE assimp::assimp draco::draco meshoptimizer::meshoptimizer ${OPENVDB_LIBRARY} TBB::tbb)

# The program carries the Blender bridge inside it.
file(GLOB bridge CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/release/blender/horopter_bridge/*.py)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${bridge})
foreach(file IN LISTS bridge)
  cmake_path(GET file FILENAME name)
  file(READ ${file} text)
  string(APPEND bridge_text "{\"${name}\", R\"python(${text})python\"},\n")
endforeach()
file(CONFIGURE OUTPUT generated/horopter_bridge.inc CONTENT "@bridge_text@" @ONLY)
target_include_directories(horopter_io PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
