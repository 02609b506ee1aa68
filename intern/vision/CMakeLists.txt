find_package(OpenCV REQUIRED COMPONENTS core calib3d)

horopter_module(vision USES base optics image PRIVATE opencv_core opencv_calib3d)
