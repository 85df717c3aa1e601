# shellcheck shell=bash
# Completes commands, options and templates from the program's own help, and otherwise files.
_spindrift() {
  local program=$1 word=$2 before=$3 command=() choices=""
  [[ ${program##*/} != spindrift || $COMP_CWORD == 1 ]] || command=("${COMP_WORDS[1]}")
  if [[ $word == -* ]]; then
    choices=$("$program" "${command[@]}" --help 2>/dev/null | sed -En 's/^  (-.,)?(--[a-z-]+).*/\2/p')
  elif [[ ${program##*/} == spindrift && $COMP_CWORD == 1 ]]; then
    choices=$("$program" --help | sed -En '/^Subcommands/,$ s/^  ([a-z]+) .*/\1/p')
  elif [[ $before == new && $COMP_CWORD == 2 ]]; then
    choices=$("$program" new --help | sed -n 's/.*One of //p' | tr -d ,)
  elif [[ $before == --* ]]; then
    choices=$("$program" "${command[@]}" --help 2>/dev/null |
      grep -F -- "  $before " | sed -n 's/.*{\(.*\)}.*/\1/p' | tr , ' ')
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _spindrift spindrift spindrift-{ico,simple,pimple,dns}
