"""A small window at the screen's top left, from which the files named as arguments can be dragged."""

import sys
from pathlib import Path

import gi

gi.require_versions({"Gdk": "3.0", "Gtk": "3.0"})
from gi.repository import Gdk, GLib, Gtk

window = Gtk.Window(type=Gtk.WindowType.POPUP, default_width=40, default_height=40)
window.drag_source_set(Gdk.ModifierType.BUTTON1_MASK, [], Gdk.DragAction.COPY)
window.drag_source_add_uri_targets()
window.connect("drag-data-get", lambda _window, _drag, data, *_: data.set_uris([Path(name).as_uri() for name in sys.argv[1:]]))
window.move(0, 0)
window.show_all()
GLib.timeout_add(200, lambda: print("ready", flush=True))
Gtk.main()
