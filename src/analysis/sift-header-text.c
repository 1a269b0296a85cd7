#include "analysis/sift-header-text.h"

#include "util/sift-facts.h"
#include "util/sift-text.h"

#define D G_GINT64_FORMAT
#define NUMBER sift_facts_get_number
#define TEXT sift_facts_get_text

typedef struct _Entry Entry;
typedef void (*Printer) (GString *out, GVariant *header, const Entry *entry);

/* In a format, "{key}" is that fact, and "{}" is the item of a list of plain values. */
struct _Entry
{
  const char *key; /* it is printed if the header has this fact, or this feature */
  const char *format;
  const char *title;
  Printer print;
};

static void
append_value (GString *out, GVariant *value)
{
  if (g_variant_is_of_type (value, G_VARIANT_TYPE_INT64))
    g_string_append_printf (out, "%" D, g_variant_get_int64 (value));
  else
    {
      g_autofree char *text = sift_dup_printable (g_variant_get_string (value, NULL));

      g_string_append (out, text);
    }
}

static void
append_format (GString *out, const char *format, GVariant *facts)
{
  for (const char *at = format; *at != '\0'; at++)
    if (*at == '{')
      {
        g_autofree char *key = g_strndup (at + 1, strcspn (at + 1, "}"));
        g_autoptr (GVariant) value =
            *key != '\0' ? g_variant_lookup_value (facts, key, NULL) : g_variant_ref (facts);

        if (value != NULL)
          append_value (out, value);
        at += strlen (key) + 1;
      }
    else
      g_string_append_c (out, *at);
}

static void
append_list (GString *out, GVariant *facts, const char *key, const char *format, const char *separator)
{
  g_autoptr (GPtrArray) items = sift_facts_dup_list (facts, key);

  for (guint i = 0; i < items->len; i++)
    {
      g_string_append (out, i > 0 ? separator : "");
      append_format (out, format, items->pdata[i]);
    }
}

static void
print_lines (GString *out, GVariant *header, const Entry *entry)
{
  append_list (out, header, entry->key, entry->format, "");
}

static void
print_words (GString *out, GVariant *header, const Entry *entry)
{
  g_autoptr (GPtrArray) words = sift_facts_dup_list (header, entry->key);

  if (words->len == 0)
    return;
  g_string_append (out, entry->format);
  append_list (out, header, entry->key, "{} ", "");
  g_string_append_c (out, '\n');
}

static void
print_commas (GString *out, GVariant *header, const Entry *entry)
{
  append_list (out, header, entry->key, entry->format, ", ");
  g_string_append_c (out, '\n');
}

static void
append_attr (GString *out, GVariant *attr)
{
  static const char *const unions[][2] = {
    { "sample_period", "{ sample_period, sample_freq }" },
    { "wakeup_events", "{ wakeup_events, wakeup_watermark }" },
    { "config1", "{ bp_addr, config1 }" },
    { "config2", "{ bp_len, config2 }" },
  };
  GVariantIter fields;
  const char *name;
  GVariant *value;

  g_variant_iter_init (&fields, attr);
  while (g_variant_iter_loop (&fields, "{&sv}", &name, &value))
    {
      const char *label = name;

      for (gsize i = 0; i < G_N_ELEMENTS (unions); i++)
        if (strcmp (name, unions[i][0]) == 0)
          label = unions[i][1];
      g_string_append_printf (out, ", %s = ", label);
      append_value (out, value);
    }
}

static void
print_events (GString *out, GVariant *header, const Entry *entry)
{
  g_autoptr (GPtrArray) events = sift_facts_dup_list (header, entry->key);

  for (guint i = 0; i < events->len; i++)
    {
      g_autoptr (GVariant) attr = g_variant_lookup_value (events->pdata[i], "attr", NULL);
      g_autoptr (GPtrArray) ids = sift_facts_dup_list (events->pdata[i], "ids");

      append_format (out, "# event : name = {name}, ", events->pdata[i]);
      if (ids->len > 0)
        {
          g_string_append (out, ", id = { ");
          append_list (out, events->pdata[i], "ids", "{}", ", ");
          g_string_append (out, " }");
        }
      if (attr != NULL)
        append_attr (out, attr);
      g_string_append_c (out, '\n');
    }
}

static void
print_cpus (GString *out, GVariant *header, const Entry *entry)
{
  if (!sift_facts_has (header, "cpus"))
    g_string_append (out, "# Core ID and Socket ID information is not available\n");
  append_list (out, header, "cpus",
               sift_facts_has (header, "sibling_dies")
                   ? "# CPU {cpu}: Core ID {core}, Die ID {die}, Socket ID {socket}\n"
                   : "# CPU {cpu}: Core ID {core}, Socket ID {socket}\n",
               "");
}

static void
print_groups (GString *out, GVariant *header, const Entry *entry)
{
  g_autoptr (GPtrArray) groups = sift_facts_dup_list (header, entry->key);
  g_autoptr (GPtrArray) events = sift_facts_dup_list (header, "events");

  for (guint i = 0; i < groups->len; i++)
    {
      GVariant *group = groups->pdata[i];
      gint64 leader = NUMBER (group, "leader");

      append_format (
          out, strcmp (TEXT (group, "name"), "{anon_group}") == 0 ? "# group: " : "# group: {name}", group);
      g_string_append_c (out, '{');
      for (gint64 member = leader; member < MIN (leader + NUMBER (group, "n_members"), events->len); member++)
        append_format (out, member > leader ? ",{name}" : "{name}", events->pdata[member]);
      g_string_append (out, "}\n");
    }
}

static void
print_caches (GString *out, GVariant *header, const Entry *entry)
{
  g_autoptr (GPtrArray) caches = sift_facts_dup_list (header, entry->key);

  for (guint i = 0; i < caches->len; i++)
    {
      g_autofree char *type = sift_dup_printable (TEXT (caches->pdata[i], "type"));
      g_autofree char *size = sift_dup_printable (TEXT (caches->pdata[i], "size"));

      g_string_append_printf (out, "#  L%" D " %-15s %8s ", NUMBER (caches->pdata[i], "level"), type, size);
      append_format (out, "[{cpus}]\n", caches->pdata[i]);
    }
}

static void
append_seconds (GString *out, const char *label, guint64 ns, gboolean to_the_nanosecond)
{
  g_string_append_printf (out, "%s%" G_GUINT64_FORMAT ".%0*u", label, ns / SIFT_NS_PER_SECOND,
                          to_the_nanosecond ? 9 : 6,
                          (guint) (ns % SIFT_NS_PER_SECOND) / (to_the_nanosecond ? 1 : 1000));
}

static void
print_sample_time (GString *out, GVariant *header, const Entry *entry)
{
  guint64 first_ns = (guint64) NUMBER (header, "first_sample_ns");
  guint64 last_ns = (guint64) NUMBER (header, "last_sample_ns");
  char duration[G_ASCII_DTOSTR_BUF_SIZE];

  append_seconds (out, "# time of first sample : ", first_ns, FALSE);
  append_seconds (out, "\n# time of last sample : ", last_ns, FALSE);
  g_string_append_printf (
      out, "\n# sample duration : %s ms\n",
      g_ascii_formatd (duration, sizeof duration, "%10.3f", (double) (last_ns - first_ns) / 1e6));
}

static void
print_memory_nodes (GString *out, GVariant *header, const Entry *entry)
{
  g_autoptr (GPtrArray) nodes = sift_facts_dup_list (header, entry->key);
  guint64 block_size = (guint64) NUMBER (header, "memory_block_size");

  g_string_append_printf (out, "# memory nodes (nr %u, block size 0x%" G_GINT64_MODIFIER "x):\n", nodes->len,
                          block_size);
  for (guint i = 0; i < nodes->len; i++)
    {
      guint64 size = block_size * (guint64) NUMBER (nodes->pdata[i], "n_blocks");
      const char *unit = "BKMG";

      for (; size >= 1024 && unit[1] != '\0'; unit++)
        size /= 1024;
      g_string_append_printf (out, "#  %3" D " [%" G_GUINT64_FORMAT "%c]: %s\n",
                              NUMBER (nodes->pdata[i], "node"), size, *unit,
                              TEXT (nodes->pdata[i], "blocks"));
    }
}

/* perf calls this a frequency and multiplies it by 1000, which is only right for 1 ns. */
static void
print_clock_frequency (GString *out, GVariant *header, const Entry *entry)
{
  gint64 resolution_ns = NUMBER (header, entry->key);

  if (resolution_ns > 0 && resolution_ns <= 1000)
    g_string_append_printf (out, "# clockid frequency: %" D " MHz\n", 1000 / resolution_ns);
  else
    g_string_append_printf (out, "# clockid resolution: %" D " ns\n", resolution_ns);
}

static void
print_bpf_programs (GString *out, GVariant *header, const Entry *entry)
{
  g_autoptr (GPtrArray) programs = sift_facts_dup_list (header, entry->key);

  for (guint i = 0; i < programs->len; i++)
    {
      g_autoptr (GPtrArray) functions = sift_facts_dup_list (programs->pdata[i], "functions");

      append_format (out, functions->len == 1 ? "# bpf_prog_info {id}: " : "# bpf_prog_info {id}:\n",
                     programs->pdata[i]);
      for (guint j = 0; j < functions->len; j++)
        {
          if (functions->len > 1)
            g_string_append_printf (out, "# \tsub_prog %u: ", j);
          append_format (out, "{name} addr {address} size {size}\n", functions->pdata[j]);
        }
    }
}

static void
print_compression (GString *out, GVariant *header, const Entry *entry)
{
  g_autoptr (GVariant) compression = g_variant_lookup_value (header, entry->key, NULL);

  g_string_append_printf (out, "# compressed : %s", NUMBER (compression, "type") == 1 ? "Zstd" : "Unknown");
  append_format (out, ", level = {level}, ratio = {ratio}\n", compression);
}

static void
print_clock (GString *out, GVariant *header, const Entry *entry)
{
  static const char *const names[] = {
    [0] = "realtime", [1] = "monotonic", [4] = "monotonic_raw", [7] = "boottime", [11] = "tai",
  };
  g_autoptr (GVariant) clock = g_variant_lookup_value (header, entry->key, NULL);
  gint64 id = NUMBER (clock, "id");
  guint64 wall_ns = (guint64) NUMBER (clock, "wall_ns");
  const char *name = id < (gint64) G_N_ELEMENTS (names) && names[id] != NULL ? names[id] : "unknown";
  g_autoptr (GDateTime) wall = g_date_time_new_from_unix_local ((gint64) (wall_ns / SIFT_NS_PER_SECOND));
  g_autofree char *date = g_date_time_format (wall, "%F %T");

  g_string_append_printf (out, "# clockid: %s (%" D ")\n# reference time: %s.%06u", name, id, date,
                          (guint) (wall_ns % SIFT_NS_PER_SECOND / 1000));
  append_seconds (out, " = ", wall_ns, FALSE);
  append_seconds (out, " (TOD) = ", (guint64) NUMBER (clock, "clock_ns"), TRUE);
  g_string_append_printf (out, " (%s)\n", name);
}

static void
print_pmu_capabilities (GString *out, GVariant *header, const Entry *entry)
{
  g_autoptr (GPtrArray) pmus = sift_facts_dup_list (header, entry->key);

  for (guint i = 0; i < pmus->len; i++)
    {
      append_format (out, "# {pmu} pmu capabilities: ", pmus->pdata[i]);
      print_commas (out, pmus->pdata[i], &(Entry){ "capabilities", "{name}={value}" });
    }
}

static void
print_domains (GString *out, GVariant *header, const Entry *entry)
{
  g_autoptr (GPtrArray) cpus = sift_facts_dup_list (header, entry->key);

  for (guint i = 0; i < cpus->len; i++)
    {
      append_format (out, "# scheduler domains of CPU {cpu}:\n", cpus->pdata[i]);
      append_list (out, cpus->pdata[i], "domains", "#  {domain} {name} [{cpus}]\n", "");
    }
}

static const Entry entries[] = {
  { "captured_on", "# captured on    : {captured_on}\n" },
  { "header_version", "# header version : {header_version}\n" },
  { "data_offset", "# data offset    : {data_offset}\n" },
  { "data_size", "# data size      : {data_size}\n" },
  { "feat_offset", "# feat offset    : {feat_offset}\n" },
  { "hostname", "# hostname : {hostname}\n" },
  { "os_release", "# os release : {os_release}\n" },
  { "perf_version", "# perf version : {perf_version}\n" },
  { "arch", "# arch : {arch}\n" },
  { "nrcpus_online", "# nrcpus online : {nrcpus_online}\n" },
  { "nrcpus_avail", "# nrcpus avail : {nrcpus_avail}\n" },
  { "cpudesc", "# cpudesc : {cpudesc}\n" },
  { "cpuid", "# cpuid : {cpuid}\n" },
  { "total_memory_kb", "# total memory : {total_memory_kb} kB\n" },
  { "cmdline", "# cmdline : ", .print = print_words },
  { "events", .print = print_events },
  { "sibling_sockets", "# sibling sockets : {}\n", .print = print_lines },
  { "sibling_dies", "# sibling dies    : {}\n", .print = print_lines },
  { "sibling_threads", "# sibling threads : {}\n", .print = print_lines },
  { "CPU_TOPOLOGY", .print = print_cpus },
  { "numa_nodes",
    "# node{node} meminfo  : total = {total_kb} kB, free = {free_kb} kB\n# node{node} cpu list : {cpus}\n",
    .print = print_lines },
  { "BRANCH_STACK", "# contains samples with branch stack\n" },
  { "pmu_mappings", "{name} = {type}", "# pmu mappings: ", print_commas },
  { "groups", .print = print_groups },
  { "AUXTRACE", "# contains AUX area data (e.g. instruction trace)\n" },
  { "STAT", "# contains stat data\n" },
  { "caches", .title = "# CPU cache info:\n", .print = print_caches },
  { "last_sample_ns", .print = print_sample_time },
  { "memory_nodes", .print = print_memory_nodes },
  { "clock_resolution_ns", .print = print_clock_frequency },
  { "directory_version", "# directory data version : {directory_version}\n" },
  { "bpf_programs", .print = print_bpf_programs },
  { "btf_ids", "# btf info of id {}\n", .print = print_lines },
  { "compression", .print = print_compression },
  { "cpu_pmu_capabilities", "{name}={value}", "# cpu pmu capabilities: ", print_commas },
  { "clock", .print = print_clock },
  { "hybrid_cpus", "# {pmu} cpu list : {cpus}\n", "# hybrid cpu system:\n", print_lines },
  { "pmu_capabilities", .print = print_pmu_capabilities },
  { "schedstat_version", "# schedstat version : {schedstat_version}\n" },
  { "cpu_domains", .print = print_domains },
  { "e_machine", "# e_machine : {e_machine}\n#   e_flags : {e_flags}\n" },
  { "cache_line_size", "# cacheline size: {cache_line_size}\n" },
  { "missing_features", "# missing features: ", .print = print_words },
};

char *
sift_header_to_text (GVariant *header)
{
  GString *out = g_string_new ("# ========\n");
  g_autofree const char **features = NULL;

  g_variant_lookup (header, "features", "^a&s", &features);
  for (const Entry *entry = entries; entry < entries + G_N_ELEMENTS (entries); entry++)
    {
      if (!sift_facts_has (header, entry->key) &&
          (features == NULL || !g_strv_contains (features, entry->key)))
        continue;
      g_string_append (out, entry->title != NULL ? entry->title : "");
      if (entry->print != NULL)
        entry->print (out, header, entry);
      else
        append_format (out, entry->format, header);
    }
  return g_string_free (g_string_append (out, "# ========\n"), FALSE);
}
