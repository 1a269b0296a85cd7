#include "perfparser/sift-perfparser-encoder.h"

/* Of Qt's serialisation, as Qt 5.15 numbers it. It says nothing of the dialect. */
#define STREAM_VERSION 19

/* Returns @size new bytes to fill. It runs for every field, so it only calls GLib when the buffer must grow.
 */
static inline char *
extend (GString *out, gsize size)
{
  if (G_LIKELY (out->len + size < out->allocated_len))
    out->len += size;
  else
    g_string_set_size (out, out->len + size);
  return out->str + out->len - size;
}

static inline void
put_u8 (GString *out, guint value)
{
  *extend (out, 1) = (char) value;
}

void
sift_perfparser_put_u32 (GString *out, guint32 value)
{
  value = GUINT32_TO_BE (value);
  memcpy (extend (out, sizeof value), &value, sizeof value);
}

void
sift_perfparser_put_u64 (GString *out, guint64 value)
{
  value = GUINT64_TO_BE (value);
  memcpy (extend (out, sizeof value), &value, sizeof value);
}

static inline void
put_id (GString *out, gint32 id)
{
  sift_perfparser_put_u32 (out, (guint32) id);
}

void
sift_perfparser_put_bytes (GString *out, gconstpointer bytes, gsize size)
{
  sift_perfparser_put_u32 (out, (guint32) size);
  g_string_append_len (out, bytes, (gssize) size);
}

gsize
sift_perfparser_begin_event (GString *out, SiftPerfparserType type)
{
  gsize start = out->len;

  extend (out, sizeof (guint32));
  put_u8 (out, type);
  return start;
}

void
sift_perfparser_end_event (GString *out, gsize start)
{
  guint32 size = GUINT32_TO_LE ((guint32) (out->len - start - sizeof size));

  memcpy (out->str + start, &size, sizeof size);
}

static gsize
begin_stamped (GString *out, SiftPerfparserType type, const SiftPerfparserStamp *stamp)
{
  gsize start = sift_perfparser_begin_event (out, type);

  put_id (out, stamp->pid);
  put_id (out, stamp->tid);
  sift_perfparser_put_u64 (out, stamp->time_ns);
  sift_perfparser_put_u32 (out, stamp->cpu);
  return start;
}

void
sift_perfparser_put_header (GString *out)
{
  guint32 version = GUINT32_TO_LE (STREAM_VERSION);

  g_string_append_len (out, SIFT_PERFPARSER_MAGIC, sizeof SIFT_PERFPARSER_MAGIC);
  g_string_append_len (out, (const char *) &version, sizeof version);
}

void
sift_perfparser_put_string (GString *out, gint32 id, const char *text)
{
  gsize start = sift_perfparser_begin_event (out, SIFT_PERFPARSER_STRING);

  put_id (out, id);
  sift_perfparser_put_bytes (out, text, strlen (text));
  sift_perfparser_end_event (out, start);
}

void
sift_perfparser_put_location (GString *out,
                              SiftHotspotVersion version,
                              const SiftPerfparserLocation *location)
{
  gsize start = sift_perfparser_begin_event (out, SIFT_PERFPARSER_LOCATION);

  put_id (out, location->id);
  /* This is meant for the run-time address, which nothing shows, and which would keep processes from sharing.
   */
  sift_perfparser_put_u64 (out, location->elf_addr);
  put_id (out, location->file);
  put_id (out, 0); /* the process */
  put_id (out, location->line);
  put_id (out, -1); /* the column */
  put_id (out, location->parent);
  if (version != SIFT_HOTSPOT_1_3)
    sift_perfparser_put_u64 (out, location->elf_addr);
  sift_perfparser_end_event (out, start);
}

void
sift_perfparser_put_symbol (GString *out, SiftHotspotVersion version, const SiftPerfparserSymbol *symbol)
{
  gsize start = sift_perfparser_begin_event (out, SIFT_PERFPARSER_SYMBOL);

  put_id (out, symbol->location);
  put_id (out, symbol->name);
  put_id (out, symbol->binary_name);
  put_id (out, symbol->path);
  put_u8 (out, symbol->is_kernel != FALSE);
  if (version != SIFT_HOTSPOT_1_3)
    {
      sift_perfparser_put_u64 (out, symbol->elf_addr);
      sift_perfparser_put_u64 (out, symbol->size);
      put_id (out, symbol->found_path);
    }
  if (version == SIFT_HOTSPOT_1_5)
    put_u8 (out, symbol->is_inlined != FALSE);
  sift_perfparser_end_event (out, start);
}

void
sift_perfparser_put_attribute (GString *out, const SiftPerfparserAttribute *attribute)
{
  gsize start = sift_perfparser_begin_event (out, SIFT_PERFPARSER_ATTRIBUTE);

  put_id (out, attribute->id);
  sift_perfparser_put_u32 (out, attribute->type);
  sift_perfparser_put_u64 (out, attribute->config);
  put_id (out, attribute->name);
  put_u8 (out, attribute->uses_frequency != FALSE);
  sift_perfparser_put_u64 (out, attribute->rate);
  sift_perfparser_end_event (out, start);
}

void
sift_perfparser_put_thread_start (GString *out, const SiftPerfparserStamp *stamp, gint32 parent_pid)
{
  gsize start = begin_stamped (out, SIFT_PERFPARSER_THREAD_START, stamp);

  put_id (out, parent_pid);
  sift_perfparser_end_event (out, start);
}

void
sift_perfparser_put_thread_end (GString *out, const SiftPerfparserStamp *stamp)
{
  sift_perfparser_end_event (out, begin_stamped (out, SIFT_PERFPARSER_THREAD_END, stamp));
}

void
sift_perfparser_put_command (GString *out, const SiftPerfparserStamp *stamp, gint32 name)
{
  gsize start = begin_stamped (out, SIFT_PERFPARSER_COMMAND, stamp);

  put_id (out, name);
  sift_perfparser_end_event (out, start);
}

void
sift_perfparser_put_switch (GString *out, const SiftPerfparserStamp *stamp, gboolean is_out)
{
  gsize start = begin_stamped (out, SIFT_PERFPARSER_CONTEXT_SWITCH, stamp);

  put_u8 (out, is_out != FALSE);
  sift_perfparser_end_event (out, start);
}

void
sift_perfparser_put_loss (GString *out,
                          SiftHotspotVersion version,
                          const SiftPerfparserStamp *stamp,
                          guint64 n_lost)
{
  gsize start = begin_stamped (out, SIFT_PERFPARSER_LOST, stamp);

  if (version != SIFT_HOTSPOT_1_3)
    sift_perfparser_put_u64 (out, n_lost);
  sift_perfparser_end_event (out, start);
}

void
sift_perfparser_put_sample (GString *out,
                            const SiftPerfparserStamp *stamp,
                            const gint32 *locations,
                            guint32 n_locations,
                            const SiftPerfparserCost *costs,
                            guint32 n_costs)
{
  gsize start = begin_stamped (out, SIFT_PERFPARSER_SAMPLE, stamp);
  char *list;

  sift_perfparser_put_u32 (out, n_locations);
  list = extend (out, n_locations * sizeof (gint32));
  for (guint32 i = 0; i < n_locations; i++)
    {
      gint32 id = GINT32_TO_BE (locations[i]);

      memcpy (list + i * sizeof id, &id, sizeof id);
    }
  put_u8 (out, 0); /* none is guessed */
  sift_perfparser_put_u32 (out, n_costs);
  for (guint32 i = 0; i < n_costs; i++)
    {
      put_id (out, costs[i].attribute);
      sift_perfparser_put_u64 (out, costs[i].cost);
    }
  sift_perfparser_end_event (out, start);
}
