/* Compiled once for all files with GTK. Most of the time of each went into these headers. */

#include <adwaita.h>
