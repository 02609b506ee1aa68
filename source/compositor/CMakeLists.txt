horopter_module(compositor USES base optics image vision tracer rna dna kernel)
