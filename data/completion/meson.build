# bash-completion loads the file that is named like the command.
foreach program : programs
  install_data('perfsift.bash', rename: program, install_dir: datadir / 'bash-completion' / 'completions')
endforeach

# Debian's zsh looks in site-functions only under /usr/local.
is_debian_package = get_option('prefix') == '/usr' and fs.exists('/etc/debian_version')
install_data(
  'perfsift.zsh',
  rename: '_perfsift',
  install_dir: datadir / 'zsh' / (is_debian_package ? 'vendor-completions' : 'site-functions'),
)
