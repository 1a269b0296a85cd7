#include "perfdata/sift-perf-tracing.h"

#define MAGIC "\x17\x08\x44tracing"
#define LAST_VERSION_WITHOUT_TASKS 0.5

struct _SiftPerfTracing
{
  GHashTable *formats; /* by id */
  gboolean has_broken_format;
};

SiftPerfTracing *
sift_perf_tracing_new (void)
{
  SiftPerfTracing *self = g_new0 (SiftPerfTracing, 1);

  self->formats =
      g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL, (GDestroyNotify) sift_tracepoint_format_free);
  return self;
}

void
sift_perf_tracing_free (SiftPerfTracing *self)
{
  g_hash_table_unref (self->formats);
  g_free (self);
}

static void
add_format (SiftPerfTracing *self, const char *system, SiftCursor text, guint long_size)
{
  SiftTracepointFormat *format = sift_tracepoint_format_parse (system, text, long_size);

  self->has_broken_format |= format == NULL || format->is_broken;
  if (format != NULL && !g_hash_table_contains (self->formats, &format->id))
    g_hash_table_insert (self->formats, &format->id, format);
  else if (format != NULL)
    sift_tracepoint_format_free (format);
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
add_formats (SiftPerfTracing *self, const char *system, SiftCursor *data, guint long_size)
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
  guint long_size;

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
  return read_formats (self, &data) && !self->has_broken_format;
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

static const SiftTracepointFormat *
find_format (const SiftPerfTracing *self, guint64 id)
{
  return g_hash_table_lookup (self->formats, &id);
}

const char *
sift_perf_tracing_get_name (const SiftPerfTracing *self, guint64 id)
{
  const SiftTracepointFormat *format = find_format (self, id);

  return format != NULL ? format->name : NULL;
}

const SiftPerfField *
sift_perf_tracing_find_field (const SiftPerfTracing *self, guint64 id, const char *name)
{
  const SiftTracepointFormat *format = find_format (self, id);

  return format != NULL ? sift_tracepoint_format_find_field (format, name) : NULL;
}

GVariant *
sift_perf_tracing_describe (const SiftPerfTracing *self, guint64 id, SiftCursor raw)
{
  const SiftTracepointFormat *format = find_format (self, id);

  return format != NULL ? sift_tracepoint_format_describe (format, raw) : NULL;
}
