/* libtraceevent parses the formats. It never sees their "print fmt", which is a program that it would run,
 * and which can crash it. It does not check bounds either, so the values are read here. */

#include "perfdata/sift-perf-tracing.h"

#include <pthread.h>
#include <traceevent/event-parse.h>

#include "util/sift-facts.h"
#include "util/sift-text.h"

#define MAGIC "\x17\x08\x44tracing"
#define LAST_VERSION_WITHOUT_TASKS 0.5

struct _SiftPerfField
{
  char *name;
  guint offset;
  guint size;
  guint item_size;
  gulong flags;
};

typedef struct
{
  char *name;
  GArray *fields;
} Format;

struct _SiftPerfTracing
{
  GHashTable *formats; /* by id */
};

static void
clear_field (gpointer field)
{
  g_free (((SiftPerfField *) field)->name);
}

static void
free_format (gpointer data)
{
  Format *format = data;

  g_array_unref (format->fields);
  g_free (format->name);
  g_free (format);
}

SiftPerfTracing *
sift_perf_tracing_new (void)
{
  SiftPerfTracing *self = g_new0 (SiftPerfTracing, 1);

  self->formats = g_hash_table_new_full (NULL, NULL, NULL, free_format);
  return self;
}

void
sift_perf_tracing_free (SiftPerfTracing *self)
{
  g_hash_table_unref (self->formats);
  g_free (self);
}

static void
copy_fields (Format *format, const struct tep_format_field *field)
{
  for (; field != NULL; field = field->next)
    sift_array_add (format->fields,
                    &(SiftPerfField){ g_utf8_make_valid (field->name, -1), (guint) field->offset,
                                      (guint) field->size, field->elementsize, field->flags });
}

/* Only the lines that declare something, and then an empty program. */
static char *
dup_declarations (SiftCursor text)
{
  g_autofree char *whole = sift_cursor_dup_text (&text);
  g_auto (GStrv) lines = g_strsplit (whole, "\n", -1);
  GString *safe = g_string_new (NULL);

  for (char **line = lines; *line != NULL; line++)
    if (**line == '\0' || g_str_has_prefix (*line, "\tfield") || g_str_has_prefix (*line, "name: ") ||
        g_str_has_prefix (*line, "ID: ") || strcmp (*line, "format:") == 0)
      g_string_append_printf (safe, "%s\n", *line);
    else
      break;
  return g_string_free (g_string_append (safe, "print fmt: \"\"\n"), FALSE);
}

static void
add_format (SiftPerfTracing *self, const char *system, SiftCursor text, int long_size)
{
  /* libtraceevent parses with global state. */
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  g_autofree char *safe = dup_declarations (text);
  struct tep_event *event;
  struct tep_handle *parser;

  pthread_mutex_lock (&lock);
  tep_set_loglevel (TEP_LOG_NONE);
  parser = tep_alloc ();
  tep_set_long_size (parser, long_size);
  tep_parse_event (parser, safe, strlen (safe), system);
  if ((event = tep_get_first_event (parser)) != NULL &&
      !g_hash_table_contains (self->formats, GINT_TO_POINTER (event->id)))
    {
      Format *format = g_new0 (Format, 1);

      format->name = g_strconcat (system, ":", event->name, NULL);
      format->fields = sift_array_new (SiftPerfField);
      g_array_set_clear_func (format->fields, clear_field);
      copy_fields (format, event->format.common_fields);
      copy_fields (format, event->format.fields);
      g_hash_table_insert (self->formats, GINT_TO_POINTER (event->id), format);
    }
  tep_free (parser);
  pthread_mutex_unlock (&lock);
}

static char *
take_c_string (SiftCursor *data)
{
  char *text = sift_cursor_dup_text (data);
  gsize length;

  sift_cursor_peek_text (data, &length);
  sift_cursor_consume (data, length + 1);
  return text;
}

static void
add_formats (SiftPerfTracing *self, const char *system, SiftCursor *data, int long_size)
{
  for (guint32 n_left = sift_cursor_u32 (data); n_left > 0 && !data->overrun; n_left--)
    {
      SiftCursor text = sift_cursor_slice (data, sift_cursor_u64 (data), 1);

      if (!text.overrun && self != NULL)
        add_format (self, system, text, long_size);
    }
}

/* Steps over all up to the last format. @self may be NULL. */
static gboolean
read_formats (SiftPerfTracing *self, SiftCursor *data)
{
  const guint8 *magic = sift_cursor_consume (data, strlen (MAGIC));
  int long_size;

  if (magic == NULL || memcmp (magic, MAGIC, strlen (MAGIC)) != 0)
    return FALSE;
  g_free (take_c_string (data)); /* the version */
  data->swapped = (sift_cursor_u8 (data) != 0) != (G_BYTE_ORDER == G_BIG_ENDIAN);
  long_size = sift_cursor_u8 (data);
  sift_cursor_u32 (data); /* the page size */
  /* The layouts of the kernel's own ring buffer, which perf does not use. */
  for (guint i = 0; i < 2; i++)
    {
      g_free (take_c_string (data));
      sift_cursor_consume (data, sift_cursor_u64 (data));
    }

  add_formats (self, "ftrace", data, long_size);
  for (guint32 n_left = sift_cursor_u32 (data); n_left > 0 && !data->overrun; n_left--)
    {
      g_autofree char *system = take_c_string (data);

      add_formats (self, system, data, long_size);
    }
  return !data->overrun;
}

gboolean
sift_perf_tracing_add (SiftPerfTracing *self, SiftCursor data)
{
  return read_formats (self, &data);
}

void
sift_perf_tracing_append_formats (GString *out, SiftCursor data, gboolean for_samples)
{
  static const char empty[sizeof (guint64)];
  const guint8 *start = data.at;
  const guint8 *strings;
  gboolean has_pointers;

  if (!read_formats (NULL, &data))
    return;
  g_string_append_len (out, (const char *) start, data.at - start);
  has_pointers = memmem (start, (gsize) (data.at - start), "char *", strlen ("char *")) != NULL;

  sift_cursor_consume (&data, sift_cursor_u32 (&data));
  g_string_append_len (out, empty, sizeof (guint32));
  strings = data.at;
  sift_cursor_consume (&data, sift_cursor_u32 (&data));
  if (for_samples && has_pointers && !data.overrun)
    g_string_append_len (out, (const char *) strings, data.at - strings);
  else
    g_string_append_len (out, empty, sizeof (guint32));
  if (g_ascii_strtod ((const char *) start + strlen (MAGIC), NULL) > LAST_VERSION_WITHOUT_TASKS)
    g_string_append_len (out, empty, sizeof (guint64));
}

static const Format *
find_format (const SiftPerfTracing *self, guint64 id)
{
  return id <= G_MAXINT ? g_hash_table_lookup (self->formats, GINT_TO_POINTER (id)) : NULL;
}

const char *
sift_perf_tracing_get_name (const SiftPerfTracing *self, guint64 id)
{
  const Format *format = find_format (self, id);

  return format != NULL ? format->name : NULL;
}

const SiftPerfField *
sift_perf_tracing_find_field (const SiftPerfTracing *self, guint64 id, const char *name)
{
  const Format *format = find_format (self, id);

  for (guint i = 0; format != NULL && i < format->fields->len; i++)
    if (strcmp (g_array_index (format->fields, SiftPerfField, i).name, name) == 0)
      return sift_array_at (format->fields, SiftPerfField, i);
  return NULL;
}

static gboolean
read_integer (SiftCursor *bytes, gsize size, gboolean is_signed, gint64 *number)
{
  guint64 value;

  if (size != 1 && size != 2 && size != 4 && size != 8)
    return FALSE;
  value = size == 1   ? sift_cursor_u8 (bytes)
          : size == 2 ? sift_cursor_u16 (bytes)
          : size == 4 ? sift_cursor_u32 (bytes)
                      : sift_cursor_u64 (bytes);
  if (is_signed && size < 8 && value >> (8 * size - 1))
    value |= G_MAXUINT64 << (8 * size);
  *number = (gint64) value;
  return !bytes->overrun;
}

/* A dynamic field holds the offset and the length of its value. */
static SiftCursor
slice_value (const SiftPerfField *self, SiftCursor raw)
{
  SiftCursor place = raw;
  guint64 offset = self->offset;
  guint64 size = self->size;

  if (self->flags & TEP_FIELD_IS_DYNAMIC)
    {
      guint32 word;

      sift_cursor_consume (&place, offset);
      word = sift_cursor_u32 (&place);
      offset = (word & G_MAXUINT16) + (self->flags & TEP_FIELD_IS_RELATIVE ? offset + size : 0);
      size = word >> 16;
    }
  sift_cursor_consume (&raw, offset);
  /* An array without a length runs to the end. */
  if (self->size == 0)
    size = sift_cursor_remaining (&raw);
  return sift_cursor_slice (&raw, place.overrun || raw.overrun ? G_MAXUINT64 : size, 1);
}

gboolean
sift_perf_field_read_number (const SiftPerfField *self, SiftCursor raw, gint64 *number)
{
  if (self == NULL || self->flags & (TEP_FIELD_IS_ARRAY | TEP_FIELD_IS_DYNAMIC))
    return FALSE;
  raw = slice_value (self, raw);
  return read_integer (&raw, self->size, (self->flags & TEP_FIELD_IS_SIGNED) != 0, number);
}

static GVariant *
describe_value (const SiftPerfField *field, SiftCursor bytes)
{
  gboolean is_signed = (field->flags & TEP_FIELD_IS_SIGNED) != 0;
  GVariantBuilder list = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("ax"));
  gint64 number;

  if (field->flags & TEP_FIELD_IS_STRING)
    return g_variant_new_take_string (sift_cursor_dup_text (&bytes));
  if (!(field->flags & TEP_FIELD_IS_ARRAY) && read_integer (&bytes, field->size, is_signed, &number))
    {
      /* JSON's readers mangle numbers from 2^63 up. */
      if (field->flags & TEP_FIELD_IS_POINTER || (number < 0 && !is_signed))
        return g_variant_new_printf ("0x%" G_GINT64_MODIFIER "x", (guint64) number);
      return g_variant_new_int64 (number);
    }
  if (!(field->flags & TEP_FIELD_IS_ARRAY) ||
      (field->item_size != 2 && field->item_size != 4 && field->item_size != 8))
    return g_variant_new_take_string (sift_format_hex (bytes.at, sift_cursor_remaining (&bytes)));

  while (read_integer (&bytes, field->item_size, is_signed, &number))
    g_variant_builder_add (&list, "x", number);
  return g_variant_builder_end (&list);
}

GVariant *
sift_perf_tracing_describe (const SiftPerfTracing *self, guint64 id, SiftCursor raw)
{
  const Format *format = find_format (self, id);
  GVariantBuilder facts = SIFT_FACTS_INIT;

  if (format == NULL)
    return NULL;
  for (guint i = 0; i < format->fields->len; i++)
    {
      const SiftPerfField *field = sift_array_at (format->fields, SiftPerfField, i);
      SiftCursor bytes = slice_value (field, raw);

      if (!bytes.overrun && !g_str_has_prefix (field->name, "common_"))
        sift_facts_add (&facts, field->name, describe_value (field, bytes));
    }
  return g_variant_builder_end (&facts);
}
