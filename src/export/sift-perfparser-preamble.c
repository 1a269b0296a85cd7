#include "export/sift-perfparser-preamble.h"

#include "perfparser/sift-perfparser-encoder.h"
#include "perfparser/sift-perfparser-features.h"
#include "util/sift-facts.h"
#include "util/sift-id-table.h"

/* hotspot makes a column of each attribute, so there is one for each name that has samples. */
static gint32 *
write_attributes (const SiftSelection *selection,
                  const guint8 *is_used,
                  SiftPerfparserTables *tables,
                  GString *out)
{
  const SiftIndex *index = selection->index;
  gint32 *attribute_of_event = g_new0 (gint32, index->events->len + 1);
  g_autoptr (SiftInterner) names = sift_interner_new ();

  for (guint32 i = 0; i < index->events->len; i++)
    if (is_used[i])
      {
        const SiftEvent *event = sift_index_get_event (index, i);
        /* It finds the stacks of waits by this very name. */
        const char *name = event->is_sched_switch && index->waits->len > 0
                               ? SIFT_SCHED_SWITCH
                               : sift_index_get_text (index, event->name);
        gint32 next = (gint32) sift_interner_get_count (names);

        attribute_of_event[i] = (gint32) sift_interner_add (names, name, strlen (name));
        if (attribute_of_event[i] == next)
          sift_perfparser_put_attribute (
              out, &(SiftPerfparserAttribute){ next, event->type, event->config,
                                               sift_perfparser_tables_use_string (tables, name),
                                               event->uses_frequency, event->rate });
      }
  return attribute_of_event;
}

static GVariant *
list_build_ids (const SiftIndex *index, const SiftStackSet *stacks, const SiftIdTable *frames)
{
  g_autoptr (SiftIdTable) binaries = sift_id_table_new (0);
  g_autofree guint32 *order = NULL;
  GVariantBuilder list = SIFT_FACTS_LIST_INIT;

  for (guint32 i = 0; i < frames->count; i++)
    {
      guint32 site = sift_stack_set_get_frame (stacks, (guint32) frames->ids[i])->site;

      sift_id_table_add (binaries, sift_stack_set_get_real_function (stacks, site)->binary);
    }

  order = sift_id_table_sort (binaries);
  for (guint32 i = 0; i < binaries->count; i++)
    {
      const SiftBinary *binary = sift_index_get_binary (index, (guint32) binaries->ids[order[i]]);
      GVariantBuilder item = SIFT_FACTS_INIT;

      if (binary->build_id.size == 0)
        continue;
      sift_facts_take_text (&item, "id", sift_build_id_to_string (&binary->build_id));
      sift_facts_add_text (&item, "path", sift_index_get_text (index, binary->path));
      g_variant_builder_add_value (&list, g_variant_builder_end (&item));
    }
  return g_variant_builder_end (&list);
}

static void
write_features (const SiftIndex *index, GVariant *build_ids, GString *out)
{
  g_auto (GVariantDict) edited = G_VARIANT_DICT_INIT (index->header);
  g_autoptr (GVariant) header = NULL;

  g_variant_dict_insert_value (&edited, "build_ids", build_ids);
  /* Groups count the events of the recording, not those of the export. */
  g_variant_dict_remove (&edited, "groups");
  /* hotspot makes a row for each CPU, even for a damaged count. */
  if (sift_facts_get_number (index->header, "nrcpus_avail") > SIFT_CPU_UNKNOWN)
    g_variant_dict_remove (&edited, "nrcpus_avail");
  header = g_variant_ref_sink (g_variant_dict_end (&edited));
  sift_perfparser_put_features (out, header);
}

gint32 *
sift_perfparser_write_preamble (const SiftSelection *selection,
                                const SiftStackSet *stacks,
                                const SiftPerfparserUsage *usage,
                                SiftPerfparserTables *tables,
                                GString *out)
{
  gint32 *attribute_of_event = write_attributes (selection, usage->events, tables, out);

  write_features (selection->index, list_build_ids (selection->index, stacks, usage->frames), out);
  return attribute_of_event;
}
