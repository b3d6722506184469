# Git's own completion calls _git_<command>, with `words` and `cword` set.
_git_gsd() {
  local at=1 candidate
  while [[ $at -lt $cword && ${words[at]} != gsd ]]; do at=$((at + 1)); done
  [[ $at -lt $cword ]] || at=1
  COMPREPLY=()
  while IFS=$'\t' read -r candidate _; do
    COMPREPLY+=("$candidate ")
  done < <(git gsd complete -- "${words[@]:at+1:cword-at}" 2>/dev/null)
}
