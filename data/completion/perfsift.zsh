#compdef perfsift perfsift-cli
# Completion of perfsift and perfsift-cli for zsh. The commands and flags are read from --help.

local -a program=(${(Q)words[1]/#\~\//$HOME/}) specs names match mbegin mend
local line text placeholder action

if [[ $service == *-cli ]]; then
  if ((CURRENT == 2)) || [[ $CURRENT == 3 && $words[2] == help ]]; then
    for line in ${(f)"$(LC_ALL=C $program --help 2>/dev/null)"}; do
      [[ $line == (#b)'  '([a-z]##|--version)'  '' '#(*) ]] && specs+=("$match[1]:$match[2]")
    done
    specs+=({help,--help}':List the commands')
    _describe -t commands command specs
    return
  fi
  program+=(${(Q)words[2]})
  shift words
  ((CURRENT--))
fi

for line in ${(f)"$(LC_ALL=C $program --help 2>/dev/null)"}; do
  [[ $line == (#b)'  '(-?', '|)(--[[:alnum:]-]##)(=[^ ]##|)' '##(*) ]] || continue
  names=($match[2]${match[3]:+=} ${match[1]%, })
  placeholder=${match[3]#=}
  text=$match[4]
  [[ $text == (#b)*'(also '(--[a-z-]##)')' ]] && names+=($match[1]=)
  text="[${text//(#b)([][:\\])/\\$match[1]}]"

  case $names[1]$placeholder in
    --arch=*) action='(x86_64 i386 aarch64 arm)' ;;
    --before=* | --after=*) action='{compadd -S "" time= process= pid= tid= comms= cpu= filter-file=}' ;;
    --disassembler-style=*) action='(att intel)' ;;
    --format=*) action='(perfparser perf-data folded pprof svg sqlite)' ;;
    --hotspot-version=*) action='(1.3 1.4 1.5)' ;;
    --percentage=*) action='(relative absolute)' ;;
    --split-by=*) action='{compadd process pid thread cpu event; compadd -S "" time\:; ((compstate[nmatches]))}' ;;
    --sort=*)
      action='_sequence compadd - process comm pid tid dso symbol srcfile srcline cpu socket'
      action+=' dso_from dso_to symbol_from symbol_to'
      ;;
    --buildid-dir=* | *=FILE | *=OUT) action=_files ;;
    *=DIR) action='_files -/' ;;
    *=DIR:DIR) action=_dir_list ;;
    *) action=' ' ;;
  esac

  if [[ -n $placeholder ]]; then
    specs+=("*"${^names}"$text:${placeholder//:/\\:}:$action")
  else
    specs+=(${^names}$text)
  fi
done

_arguments -S $specs '*:recording:_files'
