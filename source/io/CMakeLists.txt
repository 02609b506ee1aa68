find_package(assimp REQUIRED)
find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)
# OpenVDB's own CMake module searches for much that reading a file does not need.
find_library(OPENVDB_LIBRARY openvdb REQUIRED)
find_package(TBB REQUIRED)

horopter_module(io USES base optics image tracer rna dna kernel compositor
                PRIVATE assimp::assimp draco::draco meshoptimizer::meshoptimizer ${OPENVDB_LIBRARY} TBB::tbb)
