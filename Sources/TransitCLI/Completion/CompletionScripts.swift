/// Each script asks `transit` for candidates, and falls back to file names. None evaluates a candidate.
enum CompletionScripts {
  static let byShell = [
    "bash": #"""
    # Completion for transit in bash.
    _transit_words() {
      local candidate word joins= head= format=%q words=()
      # Bash splits words at = and at the colon of a query's key.
      for word in "$@"; do
        if [[ $word == : || $joins ]] && ((${#words[@]})); then
          words[${#words[@]} - 1]+=$word
        elif [[ $word != = ]]; then
          words+=("$word")
        fi
        [[ $word == : ]] && joins=yes || joins=
      done
      [[ ${!#} == = ]] && words+=("")
      word=${words[${#words[@]} - 1]}
      if [[ $word == [\'\"]* ]]; then
        # Inside a quote, bash neither splits nor needs anything escaped.
        words[${#words[@]} - 1]=${word:1}
        format=%s
      elif [[ $word == *:* && $COMP_WORDBREAKS == *:* ]]; then
        head=${word%:*}:
      fi
      COMPREPLY=()
      while IFS=$'\t' read -r candidate _; do
        [[ $format == %s && $candidate == *[\'\"\$\`\\!]* ]] && continue
        COMPREPLY+=("$(printf "$format" "${candidate:${#head}}")")
      done < <(transit __complete -- "${words[@]}" 2>/dev/null)
      [[ ${COMPREPLY[0]-} == *: ]] && compopt -o nospace 2>/dev/null
      return 0
    }
    _transit() { _transit_words "${COMP_WORDS[@]:1:COMP_CWORD}"; }
    _git_transit() { _transit_words "${COMP_WORDS[@]:2:COMP_CWORD-1}"; }
    complete -o default -F _transit transit

    """#,
    "zsh": #"""
    #compdef transit
    _transit() {
      local line
      local -a candidates
      for line in ${(f)"$(transit __complete -- "${(@Q)words[2,CURRENT]}" 2>/dev/null)"}; do
        candidates+=("${${${line%%$'\t'*}//\\/\\\\}//:/\\:}:${line#*$'\t'}")
      done
      if (( ${#candidates} )); then _describe transit candidates -M 'm:{a-z}={A-Z}'; else _files; fi
    }
    if [[ ${funcstack[1]} == _transit ]]; then _transit "$@"; else compdef _transit transit; fi

    """#,
    "fish": #"""
    # Completion for transit in fish.
    function __transit_candidates
        set -l word (commandline -ct)
        transit __complete -- (commandline -opc)[2..] "$word" 2>/dev/null
    end
    complete -c transit -f -a '(__transit_candidates)'
    complete -c transit -s C -l directory -x -a '(__fish_complete_directories)'
    complete -c transit -n '__fish_seen_subcommand_from import set' -F

    """#,
  ]
}
