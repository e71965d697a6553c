# shellcheck shell=bash
# Completion for boardbench. The program itself says what may come next.

_boardbench() {
  local line words current=$2 replaced
  # Bash's own words are split at "=", ":" and "@" too.
  line=${COMP_LINE:0:COMP_POINT}
  read -ra words <<<"$line"
  [[ $line == *[[:space:]] ]] && words+=("")
  replaced=${words[-1]%"$current"}
  COMPREPLY=()
  while IFS=$'\t' read -r line _; do
    case $line in
      :files) compopt -o default 2>/dev/null ;;
      :folders) compopt -o dirnames 2>/dev/null ;;
      :hosts) mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -A hostname -- "$current") ;;
      *) COMPREPLY+=("$(printf %q "${line#"$replaced"}" | sed 's/\\,/,/g')") ;;
    esac
  done < <("$1" __complete "${words[@]:1}" 2>/dev/null)
}

complete -F _boardbench boardbench
