horopter_tests(rna)
