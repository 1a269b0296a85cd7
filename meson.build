project(
  'perfsift',
  'c',
  version: '0.1.0',
  license: 'GPL-3.0-or-later',
  meson_version: '>= 1.0.0',
  default_options: ['buildtype=debugoptimized', 'c_std=gnu11', 'warning_level=2'],
)

app_id = 'io.github.perfsift.Perfsift'
pkgdatadir = get_option('prefix') / get_option('datadir') / meson.project_name()

cc = meson.get_compiler('c')
i18n = import('i18n')
gnome = import('gnome')

engine_deps = [
  dependency('capstone', version: '>= 4.0', include_type: 'system'),
  dependency('gio-unix-2.0', version: '>= 2.74'),
  dependency('json-glib-1.0', version: '>= 1.6'),
  dependency('libarchive', version: '>= 3.4'),
  dependency('dl'),
  dependency('libdebuginfod').partial_dependency(compile_args: true),
  dependency('libdw', version: '>= 0.188'),
  dependency('libelf'),
  dependency('libprotobuf-c', version: '>= 1.3'),
  dependency('libzstd', version: '>= 1.4'),
  dependency('sqlite3', version: '>= 3.20'),
  dependency('threads'),
  dependency('zlib'),
  cc.find_library('iberty', has_headers: 'libiberty/demangle.h'),
  cc.find_library('m'),
]
gtk_dep = dependency('gtk4', version: '>= 4.8', required: get_option('gui'))
adwaita_dep = dependency('libadwaita-1', version: '>= 1.2', required: get_option('gui'))
sourceview_dep = dependency('gtksourceview-5', version: '>= 5.6', required: get_option('gui'))
build_gui = gtk_dep.found() and adwaita_dep.found() and sourceview_dep.found()

config = configuration_data()
config.set_quoted('SIFT_APP_ID', app_id)
config.set_quoted('SIFT_VERSION', meson.project_version())
config.set_quoted('SIFT_LOCALEDIR', get_option('prefix') / get_option('localedir'))
config.set_quoted('SIFT_PKGDATADIR', pkgdatadir)
config.set_quoted('GETTEXT_PACKAGE', meson.project_name())
configure_file(output: 'config.h', configuration: config)
config_include = include_directories('.')

# Pinning each API to Debian 12's lets one source build without warnings there and on the newest stack.
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
  '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
  '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
  '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2',
  '-DGTK_SOURCE_VERSION_MIN_REQUIRED=GTK_SOURCE_VERSION_5_6',
  '-DGTK_SOURCE_VERSION_MAX_ALLOWED=GTK_SOURCE_VERSION_5_6',
  cc.get_supported_arguments(
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wvla',
    '-Wno-format-nonliteral',
    '-Wno-missing-field-initializers',
    '-Wno-unused-parameter',
  ),
  language: 'c',
)

subdir('data')
subdir('po')
subdir('src')
if get_option('tests')
  subdir('tests')
endif

# Refreshing the desktop's caches is a courtesy: a missing tool must not stop the build.
if build_gui
  icon_tool = find_program('gtk4-update-icon-cache', 'gtk-update-icon-cache', required: false)
  gnome.post_install(
    glib_compile_schemas: true,
    gtk_update_icon_cache: icon_tool.found(),
    update_desktop_database: find_program('update-desktop-database', required: false).found(),
    update_mime_database: find_program('update-mime-database', required: false).found(),
  )
endif
