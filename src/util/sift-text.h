/* Numbers and names as text. Strings that they return are new, unless it says otherwise. */

#pragma once

#include "util/sift-common.h"

/* For people, in their locale. */
char *sift_format_count (guint64 count);   /* "159,185" */
char *sift_format_samples (guint64 count); /* "159,185 samples" */
char *sift_format_duration (guint64 ns);   /* "4.23 s", "512 ms" */
char *sift_format_share (double fraction); /* "31.2 %" */

/* For flags and files: "448.691328", exact and in no locale. */
char *sift_format_seconds (guint64 ns);

char *sift_format_hex (const guint8 *bytes, gsize size);
/* The reverse, as far as @hex holds pairs of digits. */
GByteArray *sift_parse_hex (const char *hex);

/* @text as valid UTF-8 with control characters escaped, so that it cannot steer a terminal or
 * break a line. */
char *sift_dup_printable (const char *text);

/* The cells that printable text takes in a terminal. */
guint sift_count_cells_of_character (const char *character);
guint sift_count_cells (const char *text);

/* @name, which comes from a recording, as a part of a file name that is safe on any system and in any shell:
 * it is not empty, hidden, long or like a flag. */
char *sift_dup_file_stem (const char *name);

/* @path from the root. A ".." stays, since it may follow a link. */
char *sift_dup_absolute_path (const char *path);
/* Lends the part of @path after its last slash. */
const char *sift_path_get_name (const char *path);
/* The kernel puts this after the path of a file that is no longer there. */
#define SIFT_DELETED " (deleted)"
/* @path without that. */
char *sift_dup_undeleted (const char *path);
/* A kernel module as kallsyms names it: "/lib/modules/…/snd-hda.ko.xz" and "[snd_hda]" are both "snd_hda". */
char *sift_dup_module_name (const char *path);
/* Whether a binary with this file name is a library. The name is all that a .perfparser file tells. */
gboolean sift_is_library_name (const char *name);
