horopter_module(render USES base optics image tracer rna dna kernel io)
