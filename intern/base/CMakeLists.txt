find_package(PkgConfig REQUIRED)
find_package(TBB REQUIRED)
pkg_check_modules(AVUtil REQUIRED IMPORTED_TARGET GLOBAL libavutil)

horopter_module(base PUBLIC fmt::fmt Imath::Imath PRIVATE PkgConfig::AVUtil TBB::tbb)

if(CMAKE_CXX_FLAGS_RELEASE MATCHES "sanitize=thread")
  # Half of oneTBB is inline here and half is in its library. Watching only this half would find false races.
  set_source_files_properties(src/parallel.cc PROPERTIES SKIP_PRECOMPILE_HEADERS ON
                              COMPILE_OPTIONS "-fno-sanitize=thread;-DHOROPTER_TSAN")
endif()
