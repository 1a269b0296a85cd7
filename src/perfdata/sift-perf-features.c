/* Most feature sections are plain data, so a layout (sift-layout.h) is all that they need. */

#include "perfdata/sift-perf-features.h"

#include <time.h>

#include "perfdata/sift-perf-bpf.h"
#include "perfdata/sift-perf-side-band.h"
#include "util/sift-facts.h"
#include "util/sift-layout.h"

/* perf reports these as missing when they are. It has no such list for newer ones. */
#define LAST_EXPECTED_FEATURE 31

typedef void (*Reader) (GVariantBuilder *facts, SiftCursor *cursor, const SiftPerfFile *file);

static void
read_build_ids (GVariantBuilder *facts, SiftCursor *cursor, const SiftPerfFile *file)
{
  GVariantBuilder list = SIFT_FACTS_LIST_INIT;
  SiftPerfBuildId entry;

  while (sift_perf_build_id_next (&entry, cursor))
    {
      GVariantBuilder item = SIFT_FACTS_INIT;

      /* A guest's paths would be taken for the host's. */
      if (entry.cpumode == PERF_RECORD_MISC_GUEST_KERNEL || entry.cpumode == PERF_RECORD_MISC_GUEST_USER)
        continue;
      sift_facts_take_text (&item, "id", sift_build_id_to_string (&entry.id));
      sift_facts_take_text (&item, "path", sift_cursor_dup_text (&entry.path));
      g_variant_builder_add_value (&list, g_variant_builder_end (&item));
    }
  sift_facts_add (facts, "build_ids", g_variant_builder_end (&list));
}

/* It has grown twice, and only its size tells by how much. */
static void
read_topology (GVariantBuilder *facts, SiftCursor *cursor, const SiftPerfFile *file)
{
  SiftCursor counts = sift_perf_file_get_feature (file, SIFT_FEATURE_NRCPUS);
  guint32 n_cpus = sift_cursor_u32 (&counts);
  GVariantBuilder cpus = SIFT_FACTS_LIST_INIT;
  SiftCursor ids, dies;

  sift_layout_read (facts, "sibling_sockets:[s] sibling_threads:[s]", cursor);
  ids = sift_cursor_slice (cursor, n_cpus, 2 * sizeof (guint32));
  if (ids.overrun || n_cpus == 0)
    return;
  sift_layout_read (facts, "sibling_dies:[s]", cursor);
  dies = sift_cursor_slice (cursor, n_cpus, sizeof (guint32));

  for (guint32 cpu = 0; cpu < n_cpus; cpu++)
    {
      GVariantBuilder item = SIFT_FACTS_INIT;

      sift_facts_add_number (&item, "cpu", cpu);
      sift_layout_read (&item, "core:i socket:i", &ids);
      sift_layout_read (&item, "die:i", &dies);
      g_variant_builder_add_value (&cpus, g_variant_builder_end (&item));
    }
  sift_facts_add (facts, "cpus", g_variant_builder_end (&cpus));
}

/* Turns a bitmap into a list like "0-23,32". */
static void
read_memory_blocks (GVariantBuilder *node, SiftCursor *cursor)
{
  guint64 n_bits = sift_cursor_u64 (cursor);
  SiftCursor words = sift_cursor_slice (cursor, n_bits / 64 + (n_bits % 64 != 0), sizeof (guint64));
  GString *list = g_string_new (NULL);
  guint64 n_set = 0;
  guint64 run = 0;
  guint64 word = 0;

  for (guint64 bit = 0; bit <= n_bits && !cursor->overrun; bit++)
    {
      word = bit % 64 == 0 ? sift_cursor_u64 (&words) : word >> 1;
      if (bit < n_bits && word & 1)
        run++;
      else if (run > 0)
        {
          g_string_append_printf (list, "%s%" G_GUINT64_FORMAT, list->len > 0 ? "," : "", bit - run);
          if (run > 1)
            g_string_append_printf (list, "-%" G_GUINT64_FORMAT, bit - 1);
          n_set += run;
          run = 0;
        }
    }
  sift_facts_add_number (node, "n_blocks", n_set);
  sift_facts_take_text (node, "blocks", g_string_free (list, FALSE));
}

static void
read_memory_topology (GVariantBuilder *facts, SiftCursor *cursor, const SiftPerfFile *file)
{
  GVariantBuilder nodes = SIFT_FACTS_LIST_INIT;

  sift_layout_read (facts, "-:t memory_block_size:t", cursor);
  for (guint64 n_left = sift_cursor_u64 (cursor); n_left > 0 && !cursor->overrun; n_left--)
    {
      GVariantBuilder node = SIFT_FACTS_INIT;

      sift_layout_read (&node, "node:t -:t", cursor);
      read_memory_blocks (&node, cursor);
      g_variant_builder_add_value (&nodes, g_variant_builder_end (&node));
    }
  sift_facts_add (facts, "memory_nodes", g_variant_builder_end (&nodes));
}

static void
read_domains (GVariantBuilder *facts, SiftCursor *cursor, const SiftPerfFile *file)
{
  enum
  {
    FIRST_VERSION_WITH_NAMES = 17
  };
  SiftCursor counts = sift_perf_file_get_feature (file, SIFT_FEATURE_NRCPUS);
  guint32 version = sift_cursor_u32 (cursor);
  const char *layout = version >= FIRST_VERSION_WITH_NAMES
                           ? "{cpu:u domains:[{domain:u name:s mask:s cpus:s}]}"
                           : "{cpu:u domains:[{domain:u mask:s cpus:s}]}";

  sift_facts_add_number (facts, "schedstat_version", version);
  sift_layout_read (facts, "max_sched_domains:u", cursor);
  sift_facts_add (facts, "cpu_domains", sift_layout_read_items (layout, cursor, sift_cursor_u32 (&counts)));
}

static const struct
{
  const char *name;
  const char *layout;
  Reader read;
} features[] = {
  [1] = { "TRACING_DATA" },
  [2] = { "BUILD_ID", .read = read_build_ids },
  [3] = { "HOSTNAME", "hostname:s" },
  [4] = { "OSRELEASE", "os_release:s" },
  [5] = { "VERSION", "perf_version:s" },
  [6] = { "ARCH", "arch:s" },
  [7] = { "NRCPUS", "nrcpus_avail:u nrcpus_online:u" },
  [8] = { "CPUDESC", "cpudesc:s" },
  [9] = { "CPUID", "cpuid:s" },
  [10] = { "TOTAL_MEM", "total_memory_kb:t" },
  [11] = { "CMDLINE", "cmdline:[s]" },
  [12] = { "EVENT_DESC" },
  [13] = { "CPU_TOPOLOGY", .read = read_topology },
  [14] = { "NUMA_TOPOLOGY", "numa_nodes:[{node:u total_kb:t free_kb:t cpus:s}]" },
  [15] = { "BRANCH_STACK" },
  [16] = { "PMU_MAPPINGS", "pmu_mappings:[{type:u name:s}]" },
  [17] = { "GROUP_DESC", "groups:[{name:s leader:u n_members:u}]" },
  [18] = { "AUXTRACE" },
  [19] = { "STAT" },
  [20] = { "CACHE", "-:u caches:[{level:u line_size:u sets:u ways:u type:s size:s cpus:s}]" },
  [21] = { "SAMPLE_TIME", "first_sample_ns:t last_sample_ns:t" },
  [22] = { "MEM_TOPOLOGY", .read = read_memory_topology },
  [23] = { "CLOCKID", "clock_resolution_ns:t" },
  [24] = { "DIR_FORMAT", "directory_version:t" },
  [25] = { "BPF_PROG_INFO", .read = sift_perf_bpf_read_programs },
  [26] = { "BPF_BTF", .read = sift_perf_bpf_read_btf_ids },
  [27] = { "COMPRESSED", "compression:{-:u type:u level:u ratio:u buffer_size:u}" },
  [28] = { "CPU_PMU_CAPS", "cpu_pmu_capabilities:[{name:s value:s}]" },
  [29] = { "CLOCK_DATA", "clock:{-:u id:u wall_ns:t clock_ns:t}" },
  [30] = { "HYBRID_TOPOLOGY", "hybrid_cpus:[{pmu:s cpus:s}]" },
  [31] = { "PMU_CAPS", "pmu_capabilities:[{capabilities:[{name:s value:s}] pmu:s}]" },
  [32] = { "CPU_DOMAIN_INFO", .read = read_domains },
  [33] = { "E_MACHINE", "e_machine:u e_flags:u" },
  [34] = { "CLN_SIZE", "cache_line_size:u" },
};

static void
add_layout (GVariantBuilder *facts, const SiftPerfFile *file)
{
  time_t modified = sift_source_get_modified (file->source).tv_sec;
  char date[64] = "";

  /* The file does not say when it was made, so perf goes by this too. ctime() follows no locale. */
  if (ctime_r (&modified, date) != NULL)
    sift_facts_add_text (facts, "captured_on", g_strchomp (date));
  sift_facts_add_number (facts, "header_version", file->version);
  sift_facts_add_number (facts, "data_offset", file->data_offset);
  sift_facts_add_number (facts, "data_size", file->data_size);
  sift_facts_add_number (facts, "feat_offset", file->data_offset + file->data_size);
}

static void
add_events (GVariantBuilder *facts, const SiftPerfFile *file)
{
  GVariantBuilder events = SIFT_FACTS_LIST_INIT;

  for (guint32 i = 0; i < file->events->len; i++)
    {
      const SiftPerfEvent *event = sift_perf_file_get_event (file, i);
      GVariantBuilder item = SIFT_FACTS_INIT;

      sift_facts_add_text (&item, "name", event->name);
      sift_facts_add (&item, "ids",
                      g_variant_new_fixed_array (G_VARIANT_TYPE_INT64, event->ids->data, event->ids->len,
                                                 sizeof (gint64)));
      sift_facts_add (&item, "attr", sift_perf_attr_describe (&event->attr));
      g_variant_builder_add_value (&events, g_variant_builder_end (&item));
    }
  sift_facts_add (facts, "events", g_variant_builder_end (&events));
}

GVariant *
sift_perf_features_describe (const SiftPerfFile *file)
{
  GVariantBuilder facts = SIFT_FACTS_INIT;
  GVariantBuilder present = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE_STRING_ARRAY);
  GVariantBuilder missing = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE_STRING_ARRAY);

  sift_facts_add_text (&facts, "format", file->is_pipe ? "perf-pipe" : "perf-data");
  add_layout (&facts, file);
  for (guint bit = 1; bit < G_N_ELEMENTS (features); bit++)
    {
      SiftCursor cursor = sift_perf_file_get_feature (file, bit);

      if (bit == SIFT_FEATURE_EVENT_DESC)
        add_events (&facts, file);
      if (cursor.overrun)
        {
          if (!file->is_pipe && bit <= LAST_EXPECTED_FEATURE)
            g_variant_builder_add (&missing, "s", features[bit].name);
          continue;
        }
      g_variant_builder_add (&present, "s", features[bit].name);
      if (features[bit].layout != NULL)
        sift_layout_read (&facts, features[bit].layout, &cursor);
      else if (features[bit].read != NULL)
        features[bit].read (&facts, &cursor, file);
    }
  sift_facts_add (&facts, "features", g_variant_builder_end (&present));
  sift_facts_add (&facts, "missing_features", g_variant_builder_end (&missing));
  return g_variant_builder_end (&facts);
}
