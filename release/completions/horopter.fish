# The program itself knows its verbs, options and properties.

function __horopter_words
    set --local words (commandline --tokenize --current-process --cut-at-cursor)
    set --local typed (commandline --current-token --cut-at-cursor)
    $words[1] --complete $words[2..-1] "$typed" 2>/dev/null
end

complete --command horopter --arguments '(__horopter_words)'
complete --command horopter --no-files --condition 'test (count (commandline -opc)) -gt 1; and count (__horopter_words) >/dev/null'
