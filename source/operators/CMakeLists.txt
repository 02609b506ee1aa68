horopter_module(operators USES base optics image gpu tracer rna dna kernel compositor io render)
