function __git_gsd_candidates
    set -l typed (commandline -opc)
    set -l current (commandline -ct)
    set -e typed[1..(contains -i -- gsd $typed)]
    git gsd complete -- $typed "$current" 2>/dev/null
end
complete -c git -n 'contains -- gsd (commandline -opc)[2]' -f -a '(__git_gsd_candidates)'
complete -c git -n 'contains -- gsd (commandline -opc)[2]; and __fish_seen_subcommand_from import' -F
