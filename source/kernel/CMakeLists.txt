horopter_module(kernel USES base optics image tracer rna dna)
