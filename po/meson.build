i18n.gettext(meson.project_name(), preset: 'glib')

if get_option('tests')
  test('potfiles', find_program('../build-aux/update-potfiles'), args: '--check', suite: 'data')
endif
