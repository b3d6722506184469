# Zsh's completion for git calls _git-<command>; the one that comes with git calls _git_<command>.
_git-gsd() {
  emulate -L zsh
  local -a typed candidates
  typed=("${(@Q)${(z)LBUFFER}}")
  [[ $LBUFFER = *' ' ]] && typed+=('')
  candidates=(${(f)"$(git gsd complete -- "${(@)typed[${typed[(i)gsd]}+1,-1]}" 2>/dev/null)"})
  if (( $#candidates )); then
    candidates=("${(@)candidates/$'\t'/:}")
    setopt extended_glob null_glob rc_expand_param
    _describe 'git gsd' candidates
  else
    _files
  fi
}
_git_gsd() { _git-gsd && _ret=0; }
