/* Compiled once for all files without GTK. Most of the time of each went into these headers. */

#include <gio/gio.h>
