horopter_module(image USES base optics)
