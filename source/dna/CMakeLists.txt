horopter_module(dna USES base optics image tracer rna)
