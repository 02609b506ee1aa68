horopter_tests(cli horopter_image horopter_rna)
add_dependencies(cli_test horopter)
