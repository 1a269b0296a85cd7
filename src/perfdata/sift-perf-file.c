#include "config.h"

#include "perfdata/sift-perf-file.h"

#include <glib/gi18n-lib.h>

#include "util/sift-layout.h"

#define HEADER_SIZE_WITHOUT_FEATURES 72
#define SMALLEST_ATTR_SIZE 64

typedef struct
{
  guint64 offset;
  guint64 size;
} Section;

static Section
read_section (SiftCursor *cursor)
{
  Section section;

  section.offset = sift_cursor_u64 (cursor);
  section.size = sift_cursor_u64 (cursor);
  return section;
}

/* The cursor is overrun if the section is not all there. */
static SiftCursor
view_section (const SiftPerfFile *self, SiftView *view, Section section)
{
  guint64 file_size = sift_source_get_size (self->source);
  const guint8 *bytes = NULL;
  SiftCursor cursor;

  if (section.offset <= file_size && section.size <= MIN (file_size - section.offset, G_MAXINT32))
    bytes = sift_source_view (self->source, view, section.offset, section.size, NULL);
  cursor = sift_cursor_make (bytes, section.size, self->swapped);
  cursor.overrun = bytes == NULL;
  return cursor;
}

static void
clear_event (gpointer data)
{
  SiftPerfEvent *event = data;

  g_bytes_unref (event->attr_bytes);
  g_free (event->name);
  g_array_unref (event->ids);
}

/* Steps over the attr in @bytes, and then reads @ids, which may be the same cursor. */
static gboolean
add_event (SiftPerfFile *self, SiftCursor *bytes, SiftCursor *ids)
{
  const guint8 *start = bytes->at;
  SiftPerfEvent event = { 0 };

  self->has_too_many_events = self->events->len == SIFT_PERF_MAX_EVENTS;
  if (self->has_too_many_events)
    return FALSE;
  sift_perf_attr_parse (&event.attr, bytes);
  event.attr_bytes = g_bytes_new (start, (gsize) (bytes->at - start));
  event.ids = sift_array_new (guint64);
  while (sift_cursor_remaining (ids) >= sizeof (guint64))
    {
      guint64 id = sift_cursor_u64 (ids);

      g_array_append_val (event.ids, id);
      if (!sift_id_table_has (self->event_of_id, id))
        *(guint32 *) sift_id_table_get (self->event_of_id, id) = self->events->len;
    }
  g_array_append_val (self->events, event);
  return TRUE;
}

static gboolean
read_attrs (SiftPerfFile *self, Section section, guint64 stride)
{
  g_auto (SiftView) attrs_view = { 0 };
  g_auto (SiftView) ids_view = { 0 };
  SiftCursor attrs = view_section (self, &attrs_view, section);
  guint64 ids_size = 0;

  if (attrs.overrun || stride < SMALLEST_ATTR_SIZE + SIFT_SECTION_SIZE)
    return FALSE;
  while (sift_cursor_remaining (&attrs) >= stride)
    {
      SiftCursor bytes = sift_cursor_slice (&attrs, stride - SIFT_SECTION_SIZE, 1);
      SiftCursor ids = view_section (self, &ids_view, read_section (&attrs));

      /* Sections that overlap could make a small file hold any number of ids. */
      ids_size += sift_cursor_remaining (&ids);
      if (ids.overrun || ids_size > sift_source_get_size (self->source) || !add_event (self, &bytes, &ids))
        return FALSE;
    }
  return self->events->len > 0;
}

static void
add_to_feature (SiftPerfFile *self, guint feature, const guint8 *bytes, gsize size)
{
  if (self->features[feature] == NULL)
    self->features[feature] = g_byte_array_new ();
  g_byte_array_append (self->features[feature], bytes, (guint) size);
}

/* The bitmap is made of the writer's longs, whose size the file does not state. Every perf stores the host
 * name, so the right size is the one that shows it. */
static void
read_feature_bitmap (SiftCursor bitmap, guint32 words[SIFT_N_FEATURES / 32])
{
  gboolean is_big_endian = bitmap.swapped == (G_BYTE_ORDER == G_LITTLE_ENDIAN);

  for (guint i = 0; i < SIFT_N_FEATURES / 32; i++)
    words[i] = sift_cursor_u32 (&bitmap);
  if (is_big_endian && (words[1] >> SIFT_FEATURE_HOSTNAME & 1 || !(words[0] >> SIFT_FEATURE_HOSTNAME & 1)))
    for (guint i = 0; i < SIFT_N_FEATURES / 32; i += 2)
      {
        guint32 high = words[i];

        words[i] = words[i + 1];
        words[i + 1] = high;
      }
}

static gboolean
read_features (SiftPerfFile *self, const guint32 words[SIFT_N_FEATURES / 32])
{
  g_auto (SiftView) view = { 0 };
  Section entry = { self->records_end, SIFT_SECTION_SIZE };
  guint64 room = sift_source_get_size (self->source);
  gboolean is_whole = TRUE;

  for (guint feature = 0; feature < SIFT_N_FEATURES; feature++)
    if (words[feature / 32] >> feature % 32 & 1)
      {
        SiftCursor table = view_section (self, &view, entry);
        Section section = read_section (&table);
        SiftCursor content = view_section (self, &view, section);

        entry.offset += SIFT_SECTION_SIZE;
        if (table.overrun || content.overrun || section.size > room)
          is_whole = FALSE;
        else
          {
            room -= section.size;
            add_to_feature (self, feature, content.at, section.size);
          }
      }
  return is_whole;
}

static void
locate_records (SiftPerfFile *self, SiftCursor bitmap)
{
  guint64 file_size = sift_source_get_size (self->source);
  g_autofree char *end = g_strdup_printf ("%" G_GUINT64_FORMAT, file_size);
  guint32 words[SIFT_N_FEATURES / 32];

  read_feature_bitmap (bitmap, words);
  self->has_parts = (words[0] >> SIFT_FEATURE_DIR_FORMAT & 1) != 0;
  self->records_start = MIN (self->data_offset, file_size);
  self->records_end = file_size;
  self->is_cut = self->data_size == 0 || self->data_size > file_size - self->records_start;
  if (self->data_size == 0)
    sift_perf_file_add_damage (self,
                               _ ("perf record did not finish it, so any samples after byte %s, event names "
                                  "and build ids are missing"),
                               end);
  else if (self->is_cut)
    sift_perf_file_add_damage (
        self, _ ("it is cut short at byte %s, so later samples, event names and build ids are missing"), end);
  else
    {
      g_autofree char *table = g_strdup_printf ("%" G_GUINT64_FORMAT, self->data_offset + self->data_size);

      self->records_end = self->data_offset + self->data_size;
      if (!read_features (self, words))
        sift_perf_file_add_damage (
            self,
            _ ("what follows its samples, from byte %s on, is cut off or broken, so event "
               "names and build ids may be missing"),
            table);
    }
}

static gboolean
read_header (SiftPerfFile *self)
{
  g_auto (SiftView) view = { 0 };
  SiftCursor header =
      view_section (self, &view, (Section){ 0, MIN (SIFT_FILE_HEADER_SIZE, self->records_end) });
  const guint8 *magic = sift_cursor_consume (&header, 8);
  guint64 size = sift_cursor_u64 (&header);
  Section attrs, data;
  guint64 stride;

  if (header.overrun)
    return FALSE;
  /* The old magic is the same in both byte orders; the header's size tells them apart for either. */
  self->version = memcmp (magic, "PERFFILE", 8) != 0;
  self->swapped = header.swapped = size > G_MAXUINT32;
  size = self->swapped ? GUINT64_SWAP_LE_BE (size) : size;
  self->is_pipe = size == SIFT_PIPE_HEADER_SIZE;
  if (self->is_pipe)
    {
      self->records_start = SIFT_PIPE_HEADER_SIZE;
      return TRUE;
    }

  stride = sift_cursor_u64 (&header);
  attrs = read_section (&header);
  data = read_section (&header);
  read_section (&header);
  if (header.overrun || size < HEADER_SIZE_WITHOUT_FEATURES || !read_attrs (self, attrs, stride))
    return FALSE;

  self->data_offset = data.offset;
  self->data_size = data.size;
  locate_records (self, size >= SIFT_FILE_HEADER_SIZE ? header : sift_cursor_make (NULL, 0, FALSE));
  return TRUE;
}

static void
use_features (SiftPerfFile *self)
{
  SiftCursor tracing_data = sift_perf_file_get_feature (self, SIFT_FEATURE_TRACING_DATA);
  SiftCursor directory = sift_perf_file_get_feature (self, SIFT_FEATURE_DIR_FORMAT);

  if (sift_cursor_remaining (&tracing_data) > 0 && !sift_perf_tracing_add (self->tracing, tracing_data))
    sift_perf_file_add_damage (self, _ ("the formats of its tracepoints are broken"));
  if (sift_cursor_u64 (&directory) > 0 && sift_source_count_parts (self->source) == 1)
    sift_perf_file_add_damage (
        self,
        _ ("it was recorded with --threads, and the data.N files that hold its samples are not beside it"));
}

SiftPerfFile *
sift_perf_file_open (const SiftSource *source, GError **error)
{
  g_autoptr (SiftPerfFile) self = g_new0 (SiftPerfFile, 1);

  self->source = source;
  self->records_end = sift_source_get_size (source);
  self->events = sift_array_new (SiftPerfEvent);
  g_array_set_clear_func (self->events, clear_event);
  self->event_of_id = sift_id_table_new (sizeof (guint32));
  self->tracing = sift_perf_tracing_new ();
  self->deferred = sift_perf_deferred_new ();
  self->diagnostics = sift_diagnostics_new ();

  if (!read_header (self) && !self->has_too_many_events)
    {
      g_set_error (error, SIFT_ERROR, SIFT_ERROR_DAMAGED,
                   _ ("“%s” cannot be read: its header is cut short or damaged"),
                   sift_source_get_name (source));
      return NULL;
    }
  if (!sift_perf_file_check_limits (self, error))
    return NULL;
  use_features (self);
  return g_steal_pointer (&self);
}

gboolean
sift_perf_file_check_limits (const SiftPerfFile *self, GError **error)
{
  return !self->has_too_many_events ||
         sift_fail (error, SIFT_ERROR_LIMIT, _ ("“%s” has more than %u events, which is the limit"),
                    sift_source_get_name (self->source), SIFT_PERF_MAX_EVENTS);
}

void
sift_perf_file_free (SiftPerfFile *self)
{
  for (guint i = 0; i < SIFT_N_FEATURES; i++)
    g_clear_pointer (&self->features[i], g_byte_array_unref);
  g_array_unref (self->events);
  sift_id_table_free (self->event_of_id);
  sift_perf_tracing_free (self->tracing);
  sift_perf_deferred_free (self->deferred);
  g_ptr_array_unref (self->diagnostics);
  g_free (self);
}

void
sift_perf_file_add_damage (SiftPerfFile *self, const char *format, ...)
{
  g_autofree char *what = NULL;
  va_list arguments;

  va_start (arguments, format);
  what = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  g_ptr_array_add (self->diagnostics, sift_diagnostic_new_damage (sift_source_get_name (self->source), what));
}

/* Takes @name, which may be NULL. The first name that an event gets stays. */
static void
name_event (SiftPerfFile *self, guint32 event, char *name)
{
  char **slot = event < self->events->len ? &g_array_index (self->events, SiftPerfEvent, event).name : NULL;

  if (slot != NULL && *slot == NULL && name != NULL && *name != '\0')
    *slot = name;
  else
    g_free (name);
}

static gboolean
add_tracing_data (SiftPerfFile *self, const SiftPerfRecord *record)
{
  g_auto (SiftView) view = { 0 };
  SiftCursor data = record->body;

  sift_cursor_u32 (&data);
  if (record->payload_size > 0)
    data = view_section (self, &view, (Section){ record->payload_offset, record->payload_size });
  return sift_cursor_remaining (&data) <= sizeof (guint32) || sift_perf_tracing_add (self->tracing, data);
}

gboolean
sift_perf_file_offer (SiftPerfFile *self, const SiftPerfRecord *record)
{
  SiftCursor body = record->body;
  guint64 number;

  switch (record->type)
    {
    case SIFT_RECORD_ATTR:
      return sift_cursor_remaining (&body) >= SMALLEST_ATTR_SIZE && add_event (self, &body, &body);

    case SIFT_RECORD_FEATURE:
      /* An empty one closes the features, whatever its number has come to mean since. */
      number = sift_cursor_u64 (&body);
      if (number < SIFT_N_FEATURES && sift_cursor_remaining (&body) > 0 && self->features[number] == NULL)
        add_to_feature (self, (guint) number, body.at, sift_cursor_remaining (&body));
      return !body.overrun;

    case SIFT_RECORD_TRACING_DATA:
      return add_tracing_data (self, record);

    case SIFT_RECORD_BUILD_ID:
      /* The feature is a run of these very records. */
      add_to_feature (self, SIFT_FEATURE_BUILD_ID, body.at - SIFT_RECORD_HEADER_SIZE,
                      sift_cursor_remaining (&body) + SIFT_RECORD_HEADER_SIZE);
      return TRUE;

    case SIFT_RECORD_EVENT_UPDATE:
      if (sift_cursor_u64 (&body) == SIFT_EVENT_UPDATE_NAME)
        {
          guint32 event = sift_perf_file_find_event (self, sift_cursor_u64 (&body));

          name_event (self, event, sift_cursor_dup_text (&body));
        }
      return !body.overrun;

    default:
      return TRUE;
    }
}

/* simpleperf keeps pairs of C strings. One value has a line "NAME,TYPE,CONFIG" for each event. */
static char *
dup_simpleperf_name (const SiftPerfFile *self, const SiftPerfAttr *attr)
{
  static const char key[] = SIFT_SIMPLEPERF_EVENTS_KEY;
  SiftCursor pairs = sift_perf_file_get_feature (self, SIFT_FEATURE_SIMPLEPERF_META);
  const guint8 *found = memmem (pairs.at, sift_cursor_remaining (&pairs), key, sizeof key);
  g_autofree char *numbers =
      g_strdup_printf (",%" G_GUINT64_FORMAT ",%" G_GUINT64_FORMAT, attr->type, attr->config);
  g_autofree char *value = NULL;
  g_auto (GStrv) lines = NULL;

  if (found == NULL)
    return NULL;
  sift_cursor_consume (&pairs, (gsize) (found - pairs.at) + sizeof key);
  value = sift_cursor_dup_text (&pairs);
  lines = g_strsplit (value, "\n", -1);
  for (char **line = lines; *line != NULL; line++)
    if (g_str_has_suffix (*line, numbers))
      return g_strndup (*line, strlen (*line) - strlen (numbers));
  return NULL;
}

char *
sift_perf_file_dup_tracepoint_name (const SiftPerfFile *self, guint32 event)
{
  const SiftPerfAttr *attr = &sift_perf_file_get_event (self, event)->attr;
  const char *name = sift_perf_tracing_get_name (self->tracing, attr->config);

  if (attr->type != PERF_TYPE_TRACEPOINT)
    return NULL;
  return name != NULL ? g_strdup (name) : dup_simpleperf_name (self, attr);
}

void
sift_perf_file_finish (SiftPerfFile *self)
{
  SiftCursor descriptions = sift_perf_file_get_feature (self, SIFT_FEATURE_EVENT_DESC);
  guint32 n_described = sift_cursor_u32 (&descriptions);
  guint32 attr_size = sift_cursor_u32 (&descriptions);

  for (guint32 i = 0; i < self->events->len; i++)
    {
      if (i < n_described)
        {
          SiftCursor name;
          guint32 n_ids;

          sift_cursor_consume (&descriptions, attr_size);
          n_ids = sift_cursor_u32 (&descriptions);
          name = sift_layout_read_bytes (&descriptions);
          name_event (self, i, sift_cursor_dup_text (&name));
          sift_cursor_consume_array (&descriptions, n_ids, sizeof (guint64));
        }
      name_event (self, i, sift_perf_file_dup_tracepoint_name (self, i));
      name_event (self, i, sift_perf_attr_make_name (&sift_perf_file_get_event (self, i)->attr));
    }
}

SiftCursor
sift_perf_file_get_feature (const SiftPerfFile *self, guint feature)
{
  const GByteArray *bytes = self->features[feature];
  SiftCursor cursor = sift_cursor_make (bytes ? bytes->data : NULL, bytes ? bytes->len : 0, self->swapped);

  cursor.overrun = bytes == NULL;
  return cursor;
}

guint32
sift_perf_file_find_event (const SiftPerfFile *self, guint64 id)
{
  guint32 place = sift_id_table_find (self->event_of_id, id);

  if (place != SIFT_NONE)
    return *(const guint32 *) sift_id_table_at (self->event_of_id, place);
  return self->events->len == 1 || (id == 0 && self->events->len > 0) ? 0 : SIFT_NONE;
}

gboolean
sift_perf_file_has_field (const SiftPerfFile *self, guint64 field)
{
  for (guint32 i = 0; i < self->events->len; i++)
    if (sift_perf_file_get_event (self, i)->attr.sample_type & field)
      return TRUE;
  return FALSE;
}

gboolean
sift_perf_file_is_all_timed (const SiftPerfFile *self)
{
  const SiftPerfAttr *attr = &sift_perf_file_get_event (self, 0)->attr;

  return sift_perf_attr_has_flag (attr, SIFT_ATTR_SAMPLE_ID_ALL) && attr->sample_type & PERF_SAMPLE_TIME;
}

/* All events keep the id at the same place, so the first one's layout finds it. */
guint32
sift_perf_file_find_event_of_record (const SiftPerfFile *self, const SiftPerfRecord *record)
{
  SiftCursor body = record->body;
  const SiftPerfAttr *attr;
  guint64 fields, id;

  if (self->events->len <= 1)
    return self->events->len == 1 ? 0 : SIFT_NONE;
  attr = &sift_perf_file_get_event (self, 0)->attr;
  fields = attr->sample_type;
  if (!(fields & (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_ID)))
    return 0;
  if (fields & PERF_SAMPLE_IDENTIFIER)
    fields = 0;

  if (record->type == PERF_RECORD_SAMPLE)
    {
      fields &= PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR;
      sift_cursor_consume_array (&body, sift_count_bits (fields), sizeof id);
    }
  else if (sift_perf_attr_has_flag (attr, SIFT_ATTR_SAMPLE_ID_ALL))
    {
      fields &= PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU;
      sift_cursor_slice_end (&body, sift_count_bits (fields) * sizeof id);
      body = sift_cursor_slice_end (&body, sizeof id);
    }
  else
    return 0;

  id = sift_cursor_u64 (&body);
  return body.overrun ? SIFT_NONE : sift_perf_file_find_event (self, id);
}
