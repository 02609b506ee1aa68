horopter_tests(image libdeflate::libdeflate_shared OpenColorIO::OpenColorIO OpenEXR::OpenEXR)
