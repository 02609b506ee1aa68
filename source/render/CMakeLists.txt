horopter_module(render USES base optics image vision gpu tracer rna dna kernel draw compositor io)
