#include "perfparser/sift-perfparser-features.h"

#include "perfparser/sift-perfparser-encoder.h"
#include "util/sift-facts.h"
#include "util/sift-layout.h"
#include "util/sift-text.h"

static const char features_layout[] =
    "hostname:s os_release:s perf_version:s arch:s nrcpus_online:u nrcpus_avail:u cpudesc:s cpuid:s "
    "total_memory_kb:t cmdline:[s] build_ids:[{-:u id:h path:s}] sibling_sockets:[s] sibling_threads:[s] "
    "numa_nodes:[{node:u total_kb:t free_kb:t cpus:s}] pmu_mappings:[{type:u name:s}] "
    "groups:[{name:s leader:u n_members:u}]";

void
sift_perfparser_read_features (GVariantBuilder *facts, SiftCursor payload)
{
  sift_layout_read (facts, features_layout, &payload);
}

static void put_members (GString *out, const char *layout, GVariant *facts);

/* @value may be NULL. */
static void
put_value (GString *out, const char *layout, GVariant *value)
{
  const char *text =
      value != NULL && strchr ("sh", *layout) != NULL ? g_variant_get_string (value, NULL) : "";
  g_autoptr (GByteArray) bytes = NULL;
  gsize n_items;

  switch (*layout)
    {
    case 'u':
      sift_perfparser_put_u32 (out, value != NULL ? (guint32) g_variant_get_int64 (value) : 0);
      break;
    case 't':
      sift_perfparser_put_u64 (out, value != NULL ? (guint64) g_variant_get_int64 (value) : 0);
      break;
    case 's':
      sift_perfparser_put_bytes (out, text, strlen (text));
      break;
    case 'h':
      bytes = sift_parse_hex (text);
      sift_perfparser_put_bytes (out, bytes->data, bytes->len);
      break;
    case '[':
      n_items = value != NULL ? g_variant_n_children (value) : 0;
      sift_perfparser_put_u32 (out, (guint32) n_items);
      for (gsize i = 0; i < n_items; i++)
        {
          g_autoptr (GVariant) item = g_variant_get_child_value (value, i);

          put_value (out, layout + 1, item);
        }
      break;
    default:
      put_members (out, layout + 1, value);
    }
}

static void
put_members (GString *out, const char *layout, GVariant *facts)
{
  for (; *layout != '\0' && *layout != '}'; layout = sift_layout_skip (layout))
    {
      g_autofree char *name = sift_layout_take_name (&layout);
      g_autoptr (GVariant) value = g_variant_lookup_value (facts, name, NULL);

      put_value (out, layout, value);
    }
}

void
sift_perfparser_put_features (GString *out, GVariant *facts)
{
  gsize start = sift_perfparser_begin_event (out, SIFT_PERFPARSER_FEATURES);

  put_members (out, features_layout, facts);
  sift_perfparser_end_event (out, start);
}
