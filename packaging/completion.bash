# shellcheck shell=bash
# Completion for antipode. Commands and options come from its help, so they are never out of date.
_antipode() {
  local current=${COMP_WORDS[COMP_CWORD]} words=
  if [ "$COMP_CWORD" = 1 ]; then
    words="--help --version $("$1" --help | sed -n 's/^  \([a-z-]*\) .*/\1/p')"
  elif [[ $current == -* ]]; then
    words="--help $("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -n 's/^  \(--[a-z-]*\).*/\1/p')"
  elif [ "$COMP_CWORD" = 2 ] && [ "${COMP_WORDS[1]}" = new-plugin ]; then
    words="sampler loss model dataset"
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -o default -F _antipode antipode
