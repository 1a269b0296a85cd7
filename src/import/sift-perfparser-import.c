#include "config.h"

#include "import/sift-perfparser-import.h"

#include <glib/gi18n-lib.h>

#include "import/sift-perfparser-frames.h"
#include "import/sift-tasks.h"
#include "import/sift-waits.h"
#include "perfparser/sift-perfparser-decoder.h"
#include "perfparser/sift-perfparser-features.h"
#include "perfparser/sift-perfparser-fields.h"
#include "util/sift-facts.h"

#define EVENTS_BETWEEN_REPORTS 4096
#define MAX_FRAMES 1000000U
/* As many as are taken from DWARF. Each has a location for its function, and one for the place in it. */
#define MAX_INLINING 1024U

typedef struct
{
  SiftIndex *index;
  SiftTasks *tasks;
  SiftWaits *waits;
  SiftPerfparserFrames *frames;
  SiftInterner *event_names;  /* numbered like the index's events */
  GArray *event_of_attribute; /* hotspot writes an attribute for each CPU */
  GArray *stack_of_row;       /* in file order */
  GVariantBuilder *header;
  const char *name; /* of the file */
  gboolean has_features;
  GError *error;
} Import;

static guint16
get_cpu (const SiftPerfparserStamp *stamp)
{
  return (guint16) MIN (stamp->cpu, SIFT_CPU_UNKNOWN);
}

static gboolean
refuse (Import *import, const char *format, guint limit)
{
  return sift_fail (&import->error, SIFT_ERROR_LIMIT, format, import->name, limit);
}

static gboolean
add_attribute (Import *import, const SiftPerfparserAttribute *attribute)
{
  const char *name = sift_perfparser_frames_get_string (import->frames, attribute->name);
  guint32 event;

  if (name == NULL || (guint32) attribute->id != import->event_of_attribute->len)
    return FALSE;
  if ((event = sift_interner_add (import->event_names, name, strlen (name))) == SIFT_MAX_EVENTS)
    return refuse (import, _ ("“%s” has more than %u events, which is the limit"), SIFT_MAX_EVENTS);
  if (event == import->index->events->len)
    sift_index_add_event (import->index, name,
                          (SiftEvent){ .type = attribute->type,
                                       .config = attribute->config,
                                       .uses_frequency = attribute->uses_frequency,
                                       .rate = attribute->rate });
  sift_array_add (import->event_of_attribute, &event);
  return TRUE;
}

static gboolean
add_row (Import *import, const SiftPerfparserEvent *sample, guint32 stack, guint32 event, guint64 cost)
{
  SiftRows *rows = &import->index->rows;
  guint32 row = sift_rows_add (rows, &import->error);

  if (row == SIFT_NONE)
    return FALSE;
  rows->event[row] = (guint16) event;
  rows->cost[row] = cost;
  rows->time_ns[row] = sample->stamp.time_ns;
  rows->position[row] = sample->offset;
  rows->cpu[row] = get_cpu (&sample->stamp);
  import->index->has_too_high_cpus |= sift_cpu_is_too_high (sample->stamp.cpu);
  rows->address[row] = 0;
  rows->mode[row] = SIFT_MODE_USER;
  sift_tasks_place_row (import->tasks, row, (SiftTaskId){ sample->stamp.pid, sample->stamp.tid });
  sift_waits_note_row (import->waits, row);
  sift_array_add (import->stack_of_row, &stack);
  return TRUE;
}

static gboolean
add_sample (Import *import, const SiftPerfparserEvent *sample)
{
  SiftCursor costs = sample->costs;
  SiftPerfparserCost cost;
  guint32 stack;

  if (sift_cursor_remaining (&sample->frames) / sizeof (guint32) > MAX_FRAMES)
    return refuse (import, _ ("“%s” has a stack of more than %u frames, which is the limit"), MAX_FRAMES);
  stack = sift_perfparser_frames_add_stack (import->frames, sample->frames);
  if (stack == SIFT_NONE || import->index->events->len == 0)
    return FALSE;
  /* One without costs still counts. */
  if (sift_cursor_remaining (&costs) == 0)
    return add_row (import, sample, stack, 0, 0);

  while (sift_perfparser_next_cost (&costs, &cost))
    {
      const SiftEvent *info;
      guint32 event;

      if ((guint32) cost.attribute >= import->event_of_attribute->len)
        return FALSE;
      event = g_array_index (import->event_of_attribute, guint32, cost.attribute);
      info = sift_index_get_event (import->index, event);
      if (!add_row (import, sample, stack, event,
                    cost.cost != 0 || info->uses_frequency ? cost.cost : info->rate))
        return FALSE;
    }
  return TRUE;
}

static gboolean
add_command (Import *import, const SiftPerfparserEvent *command)
{
  const char *name = sift_perfparser_frames_get_string (import->frames, command->name);

  if (name != NULL)
    sift_tasks_rename (import->tasks, command->stamp.time_ns,
                       (SiftTaskId){ command->stamp.pid, command->stamp.tid },
                       sift_interner_add_text (import->index->strings, name, -1), SIFT_RENAME_PLAIN);
  return name != NULL;
}

static void
add_switch (Import *import, const SiftPerfparserEvent *event)
{
  guint64 time_ns = event->stamp.time_ns;
  guint32 state =
      sift_tasks_touch (import->tasks, time_ns, (SiftTaskId){ event->stamp.pid, event->stamp.tid });

  if (event->is_switch_out)
    sift_waits_switch_out (import->waits, time_ns, state, get_cpu (&event->stamp), SIFT_WAIT_UNTOLD);
  else
    sift_waits_switch_in (import->waits, time_ns, state);
}

/* FALSE if @event refers to something that the file has not defined. */
static gboolean
add_event (Import *import, const SiftPerfparserEvent *event)
{
  SiftTaskId task = { event->stamp.pid, event->stamp.tid };

  switch (event->type)
    {
    case SIFT_PERFPARSER_STRING:
      if (sift_cursor_remaining (&event->bytes) > SIFT_MAX_NAME_SIZE)
        return refuse (import, _ ("“%s” has a name of more than %u bytes, which is the limit"),
                       SIFT_MAX_NAME_SIZE);
      return sift_perfparser_frames_add_string (import->frames, event->name, event->bytes);
    case SIFT_PERFPARSER_LOCATION:
      if (sift_perfparser_frames_count_ancestors (import->frames, &event->location) > 2 * MAX_INLINING + 1)
        return refuse (import,
                       _ ("“%s” has functions that are inlined more than %u deep, which is the limit"),
                       MAX_INLINING);
      return sift_perfparser_frames_add_location (import->frames, &event->location);
    case SIFT_PERFPARSER_SYMBOL:
      return sift_perfparser_frames_add_symbol (import->frames, &event->symbol);
    case SIFT_PERFPARSER_ATTRIBUTE:
      return add_attribute (import, &event->attribute);
    case SIFT_PERFPARSER_SAMPLE:
    case SIFT_PERFPARSER_TRACEPOINT_SAMPLE:
      return add_sample (import, event);
    case SIFT_PERFPARSER_COMMAND:
      return add_command (import, event);
    case SIFT_PERFPARSER_THREAD_START:
      sift_tasks_fork (import->tasks, event->stamp.time_ns, task,
                       (SiftTaskId){ event->parent_pid, event->parent_pid }, FALSE);
      return TRUE;
    case SIFT_PERFPARSER_THREAD_END:
      sift_tasks_exit (import->tasks, event->stamp.time_ns, task);
      return TRUE;
    case SIFT_PERFPARSER_LOST:
      sift_tasks_add_loss (import->tasks, event->stamp.time_ns, task, get_cpu (&event->stamp), event->n_lost);
      return TRUE;
    case SIFT_PERFPARSER_CONTEXT_SWITCH:
      add_switch (import, event);
      return TRUE;
    case SIFT_PERFPARSER_FEATURES:
      if (!import->has_features)
        sift_perfparser_read_features (import->header, event->bytes);
      import->has_features = TRUE;
      return TRUE;
    default:
      return TRUE;
    }
}

static void
read_events (Import *import, const SiftSource *source, SiftProgress *progress)
{
  g_auto (SiftPerfparserDecoder) decoder = { .source = source };
  SiftPerfparserEvent event = { 0 };
  guint64 reported = 0;

  sift_progress_begin (progress, _ ("Reading the recording"), sift_source_get_size (source));
  for (guint64 n_seen = 0; sift_perfparser_decoder_next (&decoder, &event, &import->error); n_seen++)
    {
      if (!add_event (import, &event))
        {
          decoder.is_damaged = TRUE;
          decoder.offset = event.offset;
          break;
        }
      if (n_seen % EVENTS_BETWEEN_REPORTS == 0)
        {
          if (!sift_progress_advance (progress, decoder.offset - reported, &import->error))
            return;
          reported = decoder.offset;
        }
    }

  if (decoder.is_damaged)
    {
      g_autofree char *place = g_strdup_printf ("%" G_GUINT64_FORMAT, decoder.offset);
      g_autofree char *what =
          g_strdup_printf (_ ("the record at byte %s is broken, and what follows is lost"), place);

      g_ptr_array_add (import->index->diagnostics,
                       sift_diagnostic_new_damage (sift_source_get_name (source), what));
    }
}

static void
finish_header (SiftIndex *index, GVariantBuilder *header)
{
  GVariantBuilder events = SIFT_FACTS_LIST_INIT;

  for (guint32 i = 0; i < index->events->len; i++)
    {
      GVariantBuilder item = SIFT_FACTS_INIT;

      sift_facts_add_text (&item, "name", sift_index_get_text (index, sift_index_get_event (index, i)->name));
      g_variant_builder_add_value (&events, g_variant_builder_end (&item));
    }
  sift_facts_add (header, "events", g_variant_builder_end (&events));
  sift_index_set_header (index, g_variant_builder_end (header));
}

/* The file has no sampled addresses or modes apart from its stacks. */
static void
finish_rows (SiftIndex *index, SiftStackSet *stacks, const GArray *stack_of_row)
{
  SiftRows *rows = &index->rows;

  stacks->stack_of_row = sift_index_sort_rows (index, 1);
  for (guint32 row = 0; row < rows->count; row++)
    {
      const SiftFrame *leaf;
      SiftStack stack;

      stacks->stack_of_row[row] = g_array_index (stack_of_row, guint32, stacks->stack_of_row[row]);
      stack = sift_stack_set_get_stack (stacks, stacks->stack_of_row[row]);
      if (stack.depth == 0)
        continue;
      leaf = sift_stack_set_get_frame (stacks, stack.frames[0]);
      rows->address[row] = leaf->elf_addr;
      if (sift_binary_is_in_kernel (
              sift_index_get_binary (index, sift_stack_set_get_real_function (stacks, leaf->site)->binary)))
        rows->mode[row] = SIFT_MODE_KERNEL;
    }
}

SiftIndex *
sift_perfparser_import (const SiftSource *source,
                        SiftPerfparserNames *names,
                        SiftProgress *progress,
                        GError **error)
{
  g_autoptr (SiftIndex) index = sift_index_new ();
  g_autoptr (SiftStackSet) new_stacks = sift_stack_set_new ();
  g_autoptr (SiftTasks) tasks = sift_tasks_new (index);
  g_autoptr (SiftWaits) waits = sift_waits_new (index, FALSE);
  g_autoptr (SiftPerfparserFrames) frames = sift_perfparser_frames_new (index, new_stacks);
  g_autoptr (SiftInterner) event_names = sift_interner_new ();
  g_autoptr (GArray) event_of_attribute = sift_array_new (guint32);
  g_autoptr (GArray) stack_of_row = sift_array_new (guint32);
  g_auto (GVariantBuilder) header = SIFT_FACTS_INIT;
  Import import = { index,        tasks,       waits,
                    frames,       event_names, event_of_attribute,
                    stack_of_row, &header,     sift_source_get_name (source) };

  sift_facts_add_text (&header, "format", "perfparser");
  read_events (&import, source, progress);
  if (import.error != NULL)
    {
      g_propagate_error (error, import.error);
      return NULL;
    }

  sift_perfparser_frames_finish (frames);
  finish_header (index, &header);
  sift_tasks_finish (tasks);
  sift_waits_finish (waits);
  finish_rows (index, new_stacks, stack_of_row);
  sift_index_finish (index);
  *names =
      (SiftPerfparserNames){ g_steal_pointer (&new_stacks), sift_perfparser_frames_ref_strings (frames) };
  return g_steal_pointer (&index);
}

static const char *
get_text (gint32 id, gconstpointer data)
{
  const SiftPerfparserNames *names = data;

  return (guint32) id < names->strings->len
             ? sift_stack_set_get_text (names->stacks, g_array_index (names->strings, guint32, id))
             : NULL;
}

GVariant *
sift_perfparser_read_fields (SiftPerfparserDecoder *decoder,
                             const SiftPerfparserNames *names,
                             guint64 position,
                             GError **error)
{
  SiftPerfparserEvent event;

  decoder->offset = position;
  if (!sift_perfparser_decoder_next (decoder, &event, error) ||
      event.type != SIFT_PERFPARSER_TRACEPOINT_SAMPLE)
    return NULL;
  return sift_perfparser_describe_fields (event.bytes, get_text, names);
}
