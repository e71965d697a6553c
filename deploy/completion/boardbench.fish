# Completion for boardbench. The program itself says what may come next.

function __boardbench_complete
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    for line in ($words[1] __complete $words[2..-1] "$current" 2>/dev/null)
        switch $line
            case :files
                __fish_complete_path "$current"
            case :folders
                __fish_complete_directories "$current"
            case :hosts
                __fish_print_hostnames
            case '*'
                printf '%s\n' $line
        end
    end
end

complete -c boardbench -f -a '(__boardbench_complete)'
