/* Dialects only add fields at the end of an event, and nothing but its size tells them apart. */

#include "perfparser/sift-perfparser-decoder.h"

#include "util/sift-layout.h"

#define COST_SIZE 12

static gint32
read_id (SiftCursor *payload)
{
  return (gint32) sift_cursor_u32 (payload);
}

static gboolean
has_more (const SiftCursor *payload)
{
  return sift_cursor_remaining (payload) > 0;
}

gboolean
sift_perfparser_next_cost (SiftCursor *costs, SiftPerfparserCost *cost)
{
  cost->attribute = read_id (costs);
  cost->cost = sift_cursor_u64 (costs);
  return !costs->overrun;
}

static void
read_stamp (SiftPerfparserStamp *stamp, SiftCursor *payload)
{
  stamp->pid = read_id (payload);
  stamp->tid = read_id (payload);
  stamp->time_ns = sift_cursor_u64 (payload);
  stamp->cpu = sift_cursor_u32 (payload);
}

static void
read_location (SiftPerfparserLocation *location, SiftCursor *payload)
{
  guint64 relative_addr;

  location->id = read_id (payload);
  location->elf_addr = sift_cursor_u64 (payload);
  location->file = read_id (payload);
  read_id (payload); /* the process */
  location->line = read_id (payload);
  read_id (payload); /* the column */
  location->parent = read_id (payload);
  if (has_more (payload) && (relative_addr = sift_cursor_u64 (payload)) != 0)
    location->elf_addr = relative_addr;
}

static void
read_symbol (SiftPerfparserSymbol *symbol, SiftCursor *payload)
{
  *symbol = (SiftPerfparserSymbol){ .location = read_id (payload), .found_path = -1 };
  symbol->name = read_id (payload);
  symbol->binary_name = read_id (payload);
  symbol->path = read_id (payload);
  symbol->is_kernel = sift_cursor_u8 (payload) != 0;
  if (has_more (payload))
    {
      symbol->elf_addr = sift_cursor_u64 (payload);
      symbol->size = sift_cursor_u64 (payload);
      symbol->found_path = read_id (payload);
    }
}

static void
read_attribute (SiftPerfparserAttribute *attribute, SiftCursor *payload)
{
  attribute->id = read_id (payload);
  attribute->type = sift_cursor_u32 (payload);
  attribute->config = sift_cursor_u64 (payload);
  attribute->name = read_id (payload);
  attribute->uses_frequency = sift_cursor_u8 (payload) != 0;
  attribute->rate = sift_cursor_u64 (payload);
}

static gboolean
read_payload (SiftPerfparserEvent *event, SiftCursor *payload)
{
  event->type = sift_cursor_u8 (payload);
  switch (event->type)
    {
    case SIFT_PERFPARSER_THREAD_START:
      read_stamp (&event->stamp, payload);
      event->parent_pid = has_more (payload) ? read_id (payload) : event->stamp.pid;
      break;
    case SIFT_PERFPARSER_THREAD_END:
      read_stamp (&event->stamp, payload);
      break;
    case SIFT_PERFPARSER_COMMAND:
      read_stamp (&event->stamp, payload);
      event->name = read_id (payload);
      break;
    case SIFT_PERFPARSER_LOST:
      read_stamp (&event->stamp, payload);
      event->n_lost = has_more (payload) ? sift_cursor_u64 (payload) : 0;
      break;
    case SIFT_PERFPARSER_CONTEXT_SWITCH:
      read_stamp (&event->stamp, payload);
      event->is_switch_out = sift_cursor_u8 (payload) != 0;
      break;
    case SIFT_PERFPARSER_SAMPLE:
    case SIFT_PERFPARSER_TRACEPOINT_SAMPLE:
      read_stamp (&event->stamp, payload);
      event->frames = sift_cursor_slice (payload, sift_cursor_u32 (payload), sizeof (gint32));
      sift_cursor_u8 (payload); /* how many are guessed */
      event->costs = sift_cursor_slice (payload, sift_cursor_u32 (payload), COST_SIZE);
      event->bytes = *payload;
      break;
    case SIFT_PERFPARSER_LOCATION:
      read_location (&event->location, payload);
      break;
    case SIFT_PERFPARSER_SYMBOL:
      read_symbol (&event->symbol, payload);
      break;
    case SIFT_PERFPARSER_ATTRIBUTE:
      read_attribute (&event->attribute, payload);
      break;
    case SIFT_PERFPARSER_STRING:
      event->name = read_id (payload);
      event->bytes = sift_layout_read_bytes (payload);
      break;
    default:
      event->bytes = *payload;
    }
  return !payload->overrun && event->type <= SIFT_PERFPARSER_DOWNLOAD_PROGRESS;
}

/* The cursor is overrun if the bytes are not all there. */
static SiftCursor
view_bytes (SiftPerfparserDecoder *self, guint64 offset, guint64 size, gboolean swapped, GError **error)
{
  guint64 file_size = sift_source_get_size (self->source);
  const guint8 *bytes =
      offset + size <= file_size ? sift_source_view (self->source, &self->view, offset, size, error) : NULL;
  SiftCursor cursor = sift_cursor_make (bytes, size, swapped);

  cursor.overrun = bytes == NULL;
  return cursor;
}

gboolean
sift_perfparser_decoder_next (SiftPerfparserDecoder *self, SiftPerfparserEvent *event, GError **error)
{
  SiftCursor bytes;
  guint32 size;

  self->offset = MAX (self->offset, SIFT_PERFPARSER_HEADER_SIZE);
  if (self->offset == sift_source_get_size (self->source))
    return FALSE;

  bytes = view_bytes (self, self->offset, sizeof size, !SIFT_PERFPARSER_PAYLOAD_IS_SWAPPED, error);
  size = sift_cursor_u32 (&bytes);
  if (!bytes.overrun)
    bytes = view_bytes (self, self->offset + sizeof size, size, SIFT_PERFPARSER_PAYLOAD_IS_SWAPPED, error);
  self->is_damaged = !read_payload (event, &bytes);
  if (self->is_damaged)
    return FALSE;
  event->offset = self->offset;
  self->offset += sizeof size + size;
  return TRUE;
}

void
sift_perfparser_decoder_clear (SiftPerfparserDecoder *self)
{
  sift_view_clear (&self->view);
}
