fs = import('fs')

datadir = get_option('datadir')
po_dir = meson.project_source_root() / 'po'

install_data('example.perfparser', install_dir: pkgdatadir)

programs = build_gui ? ['perfsift-cli', 'perfsift'] : ['perfsift-cli']
subdir('completion')
subdir('man')

if not build_gui
  subdir_done()
endif

install_subdir('icons', install_dir: datadir)

schema = files(app_id + '.gschema.xml')
install_data(schema, install_dir: datadir / 'glib-2.0' / 'schemas')
# The program finds these two when it runs from the build folder.
fs.copyfile('example.perfparser')
compiled_schemas = gnome.compile_schemas(build_by_default: true, depend_files: schema)

desktop_file = i18n.merge_file(
  input: app_id + '.desktop.in',
  output: '@BASENAME@',
  type: 'desktop',
  po_dir: po_dir,
  install: true,
  install_dir: datadir / 'applications',
)

metainfo_file = i18n.merge_file(
  input: app_id + '.metainfo.xml.in',
  output: '@BASENAME@',
  po_dir: po_dir,
  install: true,
  install_dir: datadir / 'metainfo',
)

i18n.merge_file(
  input: app_id + '.mime.xml.in',
  output: '@BASENAME@',
  po_dir: po_dir,
  install: true,
  install_dir: datadir / 'mime' / 'packages',
)

if get_option('tests')
  validations = {
    'desktop-file-validate': [desktop_file],
    'appstreamcli': ['validate', '--no-net', '--explain', metainfo_file],
  }
  foreach tool, arguments : validations
    validator = find_program(tool, required: false)
    if validator.found()
      test(tool, validator, args: arguments, suite: 'data')
    else
      test(tool, find_program('sh'), args: ['-c', f'echo @tool@ is not installed; exit 77'], suite: 'data')
    endif
  endforeach
endif
