horopter_module(optics USES base)
