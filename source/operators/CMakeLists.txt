horopter_module(operators USES base optics image tracer rna dna kernel compositor io render)
