# Both programs take the same FILTER and PATHS, so both pages get the same text about them.
man_parts = {
  'VERSION': meson.project_version(),
  'PKGDATADIR': pkgdatadir.replace('-', '\\-'),
  'SHARED_FLAGS': fs.read('flags.man').strip(),
  'SHARED_ENVIRONMENT': fs.read('environment.man').strip(),
  'SHARED_FILES': fs.read('files.man').strip(),
}

foreach program : programs
  install_man(configure_file(input: program + '.1.in', output: '@BASENAME@', configuration: man_parts))
endforeach
