#include "config.h"

#include "export/sift-perfparser-writer.h"

#include <glib/gi18n-lib.h>

#include "export/sift-perfparser-threads.h"
#include "perfparser/sift-perfparser-encoder.h"
#include "perfparser/sift-perfparser-features.h"
#include "util/sift-facts.h"

#define ROWS_BETWEEN_REPORTS 4096

typedef struct
{
  const SiftSelection *selection;
  const SiftIndex *index;
  const SiftStackSet *stacks;
  GString *out;
  SiftPerfparserTables *tables;
  gint32 *attribute_of_event;
} Writer;

/* hotspot makes a column of each attribute, so there is one for each name that has selected samples. */
static void
write_attributes (Writer *writer)
{
  g_autofree guint8 *is_used = g_new0 (guint8, writer->index->events->len);
  g_autoptr (SiftInterner) names = sift_interner_new ();

  for (guint32 i = 0; i < writer->selection->n_rows; i++)
    is_used[writer->index->rows.event[writer->selection->rows[i]]] = TRUE;

  for (guint32 i = 0; i < writer->index->events->len; i++)
    if (is_used[i])
      {
        const SiftEvent *event = sift_index_get_event (writer->index, i);
        gint32 next = (gint32) sift_interner_get_count (names);

        writer->attribute_of_event[i] = (gint32) sift_interner_add (names, &event->name, sizeof event->name);
        if (writer->attribute_of_event[i] == next)
          sift_perfparser_put_attribute (
              writer->out, &(SiftPerfparserAttribute){
                               next, event->type, event->config,
                               sift_perfparser_tables_use_string (
                                   writer->tables, sift_index_get_text (writer->index, event->name)),
                               event->uses_frequency, event->rate });
      }
}

/* For each binary of the index, whether a selected stack has a frame in it. */
static guint8 *
find_used_binaries (const Writer *writer)
{
  const SiftStackSet *stacks = writer->stacks;
  g_autofree guint8 *stack_is_seen = g_new0 (guint8, sift_interner_get_count (stacks->stacks));
  g_autofree guint8 *frame_is_used = g_new0 (guint8, (gsize) stacks->frames->len + 1);
  guint8 *is_used = g_new0 (guint8, writer->index->binaries->len);

  for (guint32 i = 0; i < writer->selection->n_rows; i++)
    {
      guint32 id = stacks->stack_of_row[writer->selection->rows[i]];
      SiftStack stack;

      if (stack_is_seen[id])
        continue;
      stack_is_seen[id] = TRUE;
      stack = sift_stack_set_get_stack (stacks, id);
      for (guint32 j = 0; j < stack.depth; j++)
        frame_is_used[stack.frames[j]] = TRUE;
    }
  for (guint32 frame = 0; frame < stacks->frames->len; frame++)
    if (frame_is_used[frame])
      is_used[sift_stack_set_get_real_function (stacks, sift_stack_set_get_frame (stacks, frame)->site)
                  ->binary] = TRUE;
  return is_used;
}

static GVariant *
list_used_build_ids (const Writer *writer)
{
  g_autofree guint8 *is_used = find_used_binaries (writer);
  GVariantBuilder list = SIFT_FACTS_LIST_INIT;

  for (guint32 i = 0; i < writer->index->binaries->len; i++)
    {
      const SiftBinary *binary = sift_index_get_binary (writer->index, i);
      GVariantBuilder item = SIFT_FACTS_INIT;

      if (!is_used[i] || binary->build_id.size == 0)
        continue;
      sift_facts_take_text (&item, "id", sift_build_id_to_string (&binary->build_id));
      sift_facts_add_text (&item, "path", sift_index_get_text (writer->index, binary->path));
      g_variant_builder_add_value (&list, g_variant_builder_end (&item));
    }
  return g_variant_builder_end (&list);
}

static void
write_features (const Writer *writer)
{
  g_auto (GVariantDict) edited = G_VARIANT_DICT_INIT (writer->index->header);
  g_autoptr (GVariant) header = NULL;

  g_variant_dict_insert_value (&edited, "build_ids", list_used_build_ids (writer));
  /* Groups count the events of the recording, not those of the export. */
  g_variant_dict_remove (&edited, "groups");
  header = g_variant_ref_sink (g_variant_dict_end (&edited));
  sift_perfparser_put_features (writer->out, header);
}

/* Writes the selected rows from number @first on that share a record, and returns how many they are. */
static guint32
write_sample (const Writer *writer, SiftPerfparserThreads *threads, guint32 first, SiftPerfparserCost *costs)
{
  const SiftRows *rows = &writer->index->rows;
  const guint32 *selected = writer->selection->rows + first;
  guint32 most = MIN (writer->selection->n_rows - first, writer->index->events->len);
  SiftPerfparserStamp stamp = sift_perfparser_threads_reach_row (threads, selected[0]);
  SiftStack stack = sift_stack_set_get_stack (writer->stacks, writer->stacks->stack_of_row[selected[0]]);
  guint32 n_costs = 0;

  for (; n_costs < most && rows->position[selected[n_costs]] == rows->position[selected[0]]; n_costs++)
    costs[n_costs] = (SiftPerfparserCost){ writer->attribute_of_event[rows->event[selected[n_costs]]],
                                           rows->cost[selected[n_costs]] };
  sift_perfparser_put_sample (writer->out, &stamp, sift_perfparser_tables_use_stack (writer->tables, stack),
                              stack.depth, costs, n_costs);
  return n_costs;
}

gboolean
sift_perfparser_write (const SiftSelection *selection,
                       const SiftStackSet *stacks,
                       SiftOutput *output,
                       SiftProgress *progress,
                       GError **error)
{
  const SiftIndex *index = selection->index;
  GString *out = sift_output_get_buffer (output);
  g_autoptr (SiftPerfparserTables) tables = sift_perfparser_tables_new (index, stacks, out);
  g_autoptr (SiftPerfparserThreads) threads = sift_perfparser_threads_new (selection, tables, out);
  g_autofree gint32 *attribute_of_event = g_new0 (gint32, index->events->len);
  g_autofree SiftPerfparserCost *costs = g_new (SiftPerfparserCost, index->events->len);
  Writer writer = { selection, index, stacks, out, tables, attribute_of_event };
  guint32 reported = 0;

  sift_progress_begin (progress, _ ("Writing the export"), selection->n_rows);
  sift_perfparser_put_header (out);
  write_attributes (&writer);
  write_features (&writer);
  for (guint32 done = 0; done < selection->n_rows;)
    {
      done += write_sample (&writer, threads, done, costs);
      if (!sift_output_drain (output, sift_progress_get_cancellable (progress), error))
        return FALSE;
      if (done - reported >= ROWS_BETWEEN_REPORTS)
        {
          if (!sift_progress_advance (progress, done - reported, error))
            return FALSE;
          reported = done;
        }
    }
  sift_perfparser_threads_finish (threads);
  return TRUE;
}
