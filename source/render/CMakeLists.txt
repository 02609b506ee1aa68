horopter_module(render USES base optics image gpu tracer rna dna kernel draw io)
