find_package(libdeflate REQUIRED)
find_package(libjpeg-turbo REQUIRED)
find_package(OpenColorIO REQUIRED)
find_package(OpenEXR REQUIRED)
find_package(OpenImageIO REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(TIFF REQUIRED)
pkg_check_modules(FFmpeg REQUIRED IMPORTED_TARGET GLOBAL libavcodec libavformat libavutil libswresample libswscale)

horopter_module(image USES base optics
                PRIVATE libdeflate::libdeflate_shared libjpeg-turbo::turbojpeg OpenColorIO::OpenColorIO
                        OpenEXR::OpenEXRCore PkgConfig::FFmpeg TIFF::TIFF)

# OpenImageIO asks for a definition that changes fmt, which would spoil the precompiled header.
target_link_libraries(horopter_image PRIVATE $<LINK_ONLY:OpenImageIO::OpenImageIO>)
target_include_directories(horopter_image SYSTEM PRIVATE
                           $<TARGET_PROPERTY:OpenImageIO::OpenImageIO,INTERFACE_INCLUDE_DIRECTORIES>)
set_source_files_properties(src/still/other_formats.cc PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
