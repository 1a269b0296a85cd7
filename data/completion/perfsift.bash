# Completion of perfsift and perfsift-cli for bash. The commands and flags are read from --help.
# shellcheck shell=bash
#
# The helpers use these variables of _perfsift:
#   words    the words up to the cursor, without quotes
#   current  the last of them
#   kept     the start of it that readline will not replace, such as "--format="

# Fills words. Bash parts them at "=" and ":" too, so pieces with no space between them are joined again.
_perfsift_split() {
  local line=" ${COMP_LINE:0:COMP_POINT}" piece

  for piece in "${COMP_WORDS[@]:0:COMP_CWORD+1}"; do
    [[ $line != [[:space:]]* ]] || words+=('')
    line=${line#"${line%%[![:space:]]*}"}
    words[-1]+=${line:0:${#piece}}
    line=${line:${#piece}}
  done
  words=("${words[@]//[\"\']/}")
}

# _perfsift_offer PREFIX WORD…: offers each PREFIX + WORD that goes on from what is typed.
_perfsift_offer() {
  local word

  for word in "${@:2}"; do
    word=$1$word
    [[ $word != "$current"* ]] || COMPREPLY+=("${word#"$kept"}")
  done
  [[ ${COMPREPLY[0]-} != *[=:] ]] || compopt -o nospace
}

# _perfsift_value FLAG=PLACEHOLDER PREFIX: completes the value that follows PREFIX in the current word.
_perfsift_value() {
  case $1 in
    --arch=*) _perfsift_offer "$2" x86_64 i386 aarch64 arm ;;
    --before=* | --after=*) _perfsift_offer "$2" time= process= pid= tid= comms= cpu= filter-file= ;;
    --disassembler-style=*) _perfsift_offer "$2" att intel ;;
    --format=*) _perfsift_offer "$2" perfparser perf-data folded pprof svg sqlite ;;
    --hotspot-version=*) _perfsift_offer "$2" 1.3 1.4 1.5 ;;
    --percentage=*) _perfsift_offer "$2" relative absolute ;;
    --split-by=*) _perfsift_offer "$2" process pid thread cpu event time: ;;
    --sort=*)
      [[ $current != *,* ]] || set -- "$1" "${current%,*},"
      _perfsift_offer "$2" process comm pid tid dso symbol srcfile srcline cpu socket \
        dso_from dso_to symbol_from symbol_to
      ;;
    --buildid-dir=* | *=FILE | *=OUT) compopt -o default ;;
    *=DIR | *=DIR:DIR) compopt -o dirnames ;;
  esac
}

_perfsift() {
  local program=("${1/#\~\//$HOME/}") words=() offers=() current kept line name
  local command_row='^  ([a-z]+|--version)  '
  local flag_row='^  ((-.), )?(--[[:alnum:]-]+)(=[^ ]+)? ' other_name='\(also (--[a-z-]+)\)'
  local -A flags=()

  COMPREPLY=()
  _perfsift_split
  current=${words[-1]}
  kept=${current%"$2"}

  if [[ $1 == *-cli ]]; then
    if ((${#words[@]} == 2)) || [[ ${#words[@]} == 3 && ${words[1]} == help ]]; then
      while IFS= read -r line; do
        [[ ! $line =~ $command_row ]] || offers+=("${BASH_REMATCH[1]}")
      done < <(LC_ALL=C "${program[@]}" --help 2>/dev/null)
      _perfsift_offer '' "${offers[@]}" help --help
      return
    fi
    program+=("${words[1]}")
  fi

  if [[ " ${words[*]:0:${#words[@]}-1} " == *' -- '* ]]; then
    compopt -o default
    return
  fi

  # Each spelling of a flag leads to its main one: flags[-o] is "--output=OUT".
  while IFS= read -r line; do
    [[ $line =~ $flag_row ]] || continue
    name=${BASH_REMATCH[3]}
    offers+=("$name${BASH_REMATCH[4]:+=}")
    flags[$name]=$name${BASH_REMATCH[4]}
    [[ -z ${BASH_REMATCH[2]} ]] || flags[${BASH_REMATCH[2]}]=${flags[$name]}
    if [[ $line =~ $other_name ]]; then
      offers+=("${BASH_REMATCH[1]}=")
      flags[${BASH_REMATCH[1]}]=${flags[$name]}
    fi
  done < <(LC_ALL=C "${program[@]}" --help 2>/dev/null)

  if [[ ${words[-2]} == -* && ${flags[${words[-2]}]-} == *=* ]]; then
    _perfsift_value "${flags[${words[-2]}]}" ''
  elif [[ $current == --*=* ]]; then
    _perfsift_value "${flags[${current%%=*}]-}" "${current%%=*}="
  elif [[ $current == -* ]]; then
    _perfsift_offer '' "${offers[@]}"
  else
    compopt -o default
  fi
}

complete -F _perfsift perfsift perfsift-cli
