"""Keeps the picture that is named as its argument on the clipboard."""

import sys

import gi

gi.require_versions({"Gdk": "3.0", "Gtk": "3.0"})
from gi.repository import Gdk, GdkPixbuf, GLib, Gtk

Gtk.Clipboard.get(Gdk.SELECTION_CLIPBOARD).set_image(GdkPixbuf.Pixbuf.new_from_file(sys.argv[1]))
GLib.timeout_add(200, lambda: print("ready", flush=True))
Gtk.main()
