"""drag_source.py FILE…: a window from which the files can be dragged, as from a file manager.

It prints its X window's id when it is ready, and "accepted" when a target wants the file.
It ends with the drag.
"""

import os
import signal
import sys

import gi

os.environ["GTK_A11Y"] = "none"
gi.require_version("Gdk", "4.0")
gi.require_version("Gtk", "4.0")
gi.require_version("GdkX11", "4.0")
from gi.repository import Gdk, GdkX11, Gio, GLib, Gtk  # noqa: E402


def on_action_selected(drag, _property):
    if drag.get_selected_action():
        print("accepted", flush=True)


def on_first_frame(window, _clock):
    print(GdkX11.X11Surface.get_xid(window.get_surface()), flush=True)
    return GLib.SOURCE_REMOVE


def main():
    signal.alarm(60)  # Whoever waits for a line must not wait for ever.
    loop = GLib.MainLoop()
    uris = "".join(Gio.File.new_for_path(path).get_uri() + "\r\n" for path in sys.argv[1:])
    source = Gtk.DragSource(content=Gdk.ContentProvider.new_for_bytes("text/uri-list", GLib.Bytes(uris.encode())))
    source.connect("drag-begin", lambda _, drag: drag.connect("notify::selected-action", on_action_selected))
    source.connect("drag-end", lambda *_: loop.quit())

    window = Gtk.Window(decorated=False, default_width=200, default_height=200)
    window.add_controller(source)
    window.add_tick_callback(on_first_frame)
    window.present()
    loop.run()


if __name__ == "__main__":
    main()
