#include "config.h"

#include "util/sift-text.h"

#include <glib/gi18n-lib.h>

#define LONGEST_STEM 100

char *
sift_format_count (guint64 count)
{
  return g_strdup_printf ("%'" G_GUINT64_FORMAT, count);
}

char *
sift_format_samples (guint64 count)
{
  g_autofree char *number = sift_format_count (count);

  return g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%s sample", "%s samples", count), number);
}

char *
sift_format_duration (guint64 ns)
{
  static const char *const units[] = { N_ ("%.*f ns"), N_ ("%.*f µs"), N_ ("%.*f ms"), N_ ("%.*f s") };
  double value = (double) ns;
  guint unit = 0;
  int decimals = 0;

  for (; value >= 999.5 && unit + 1 < G_N_ELEMENTS (units); unit++)
    value /= 1000;
  if (unit > 0 && value < 99.95)
    decimals = value < 9.995 ? 2 : 1;
  return g_strdup_printf (_ (units[unit]), decimals, value);
}

char *
sift_format_share (double fraction)
{
  return g_strdup_printf (_ ("%.1f %%"), fraction * 100);
}

char *
sift_format_seconds (guint64 ns)
{
  char *text = g_strdup_printf ("%" G_GUINT64_FORMAT ".%09u", ns / SIFT_NS_PER_SECOND,
                                (guint) (ns % SIFT_NS_PER_SECOND));
  char *last = text + strlen (text) - 1;

  while (*last == '0')
    *last-- = '\0';
  if (*last == '.')
    *last = '\0';
  return text;
}

char *
sift_format_hex (const guint8 *bytes, gsize size)
{
  GString *hex = g_string_new (NULL);

  for (gsize i = 0; i < size; i++)
    g_string_append_printf (hex, "%02x", bytes[i]);
  return g_string_free (hex, FALSE);
}

GByteArray *
sift_parse_hex (const char *hex)
{
  GByteArray *bytes = g_byte_array_new ();

  for (; g_ascii_isxdigit (hex[0]) && g_ascii_isxdigit (hex[1]); hex += 2)
    g_byte_array_append (
        bytes, &(guint8){ (guint8) (g_ascii_xdigit_value (hex[0]) * 16 + g_ascii_xdigit_value (hex[1])) }, 1);
  return bytes;
}

/* Unicode's line breaks, and what turns the rest of a line around. */
static gboolean
rearranges_text (gunichar character)
{
  return (character >= 0x2028 && character <= 0x202e) || (character >= 0x2066 && character <= 0x2069);
}

char *
sift_dup_printable (const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  GString *printable = g_string_new (NULL);

  for (const char *at = valid; *at != '\0'; at = g_utf8_next_char (at))
    {
      gunichar character = g_utf8_get_char (at);

      if (g_unichar_iscntrl (character))
        g_string_append_printf (printable, "\\x%02x", character);
      else if (rearranges_text (character))
        g_string_append_printf (printable, "\\u%04x", character);
      else
        g_string_append_unichar (printable, character);
    }
  return g_string_free (printable, FALSE);
}

char *
sift_dup_absolute_path (const char *path)
{
  g_autofree char *here = g_get_current_dir ();

  if (strstr (path, "..") == NULL)
    return g_canonicalize_filename (path, here);
  return g_build_filename (g_path_is_absolute (path) ? "" : here, path, NULL);
}

const char *
sift_path_get_name (const char *path)
{
  const char *slash = strrchr (path, '/');

  return slash != NULL ? slash + 1 : path;
}

char *
sift_dup_module_name (const char *path)
{
  const char *name = sift_path_get_name (path);

  name += *name == '[';
  return g_strdelimit (g_strndup (name, strcspn (name, ".]")), "-", '_');
}

char *
sift_dup_file_stem (const char *name)
{
  g_autofree char *valid = g_utf8_make_valid (name, -1);
  GString *stem = g_string_new (NULL);

  for (const char *at = valid; *at != '\0' && stem->len < LONGEST_STEM; at = g_utf8_next_char (at))
    {
      gunichar character = g_utf8_get_char (at);
      gboolean is_plain = g_unichar_isalnum (character) ||
                          (stem->len > 0 && (g_unichar_ismark (character) || strchr (".-+", *at) != NULL));

      g_string_append_unichar (stem, is_plain ? character : '_');
    }
  return g_string_free (stem->len > 0 ? stem : g_string_append_c (stem, '_'), FALSE);
}

char *
sift_dup_undeleted (const char *path)
{
  return g_strndup (path,
                    strlen (path) - (g_str_has_suffix (path, SIFT_DELETED) ? strlen (SIFT_DELETED) : 0));
}

gboolean
sift_is_library_name (const char *name)
{
  const char *suffix = g_strrstr (name, ".so");

  return g_str_has_prefix (name, "[vdso") || (suffix != NULL && (suffix[3] == '\0' || suffix[3] == '.' ||
                                                                 strcmp (suffix + 3, SIFT_DELETED) == 0));
}

guint
sift_count_cells_of_character (const char *character)
{
  gunichar code;

  if ((guchar) *character < 0x80)
    return 1;
  code = g_utf8_get_char (character);
  if (g_unichar_iszerowidth (code))
    return 0;
  return g_unichar_iswide (code) ? 2 : 1;
}

guint
sift_count_cells (const char *text)
{
  guint width = 0;

  for (; *text != '\0'; text = g_utf8_next_char (text))
    width += sift_count_cells_of_character (text);
  return width;
}
