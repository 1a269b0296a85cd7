record_logic_sources = files()
record_widget_sources = files()
