#include "perfdata/sift-perf-attr.h"

#include "util/sift-facts.h"

#define FIRST_ATTR_SIZE 64

typedef enum
{
  AS_NUMBER,
  AS_HEX,
  AS_BITS,  /* one text, like "IP|TID" */
  AS_FLAGS, /* a fact for each */
  PADDING,
} Style;

typedef struct
{
  const char *name;
  gsize member;
  guint width;
  Style style;
  const char *bit_names;
} Field;

#define FIELD(member, ...)                                                                                   \
  {                                                                                                          \
#member, G_STRUCT_OFFSET(SiftPerfAttr, member), __VA_ARGS__                                              \
  }

/* In the file's order. */
static const Field fields[] = {
  FIELD (type, 4, AS_NUMBER),
  FIELD (size, 4, AS_NUMBER),
  FIELD (config, 8, AS_HEX),
  FIELD (sample_period, 8, AS_NUMBER),
  FIELD (
      sample_type,
      8,
      AS_BITS,
      "IP TID TIME ADDR READ CALLCHAIN ID CPU PERIOD STREAM_ID RAW BRANCH_STACK REGS_USER STACK_USER WEIGHT "
      "DATA_SRC IDENTIFIER TRANSACTION REGS_INTR PHYS_ADDR AUX CGROUP DATA_PAGE_SIZE CODE_PAGE_SIZE "
      "WEIGHT_STRUCT"),
  FIELD (read_format, 8, AS_BITS, "TOTAL_TIME_ENABLED TOTAL_TIME_RUNNING ID GROUP LOST"),
  FIELD (
      flags,
      8,
      AS_FLAGS,
      "disabled inherit pinned exclusive exclude_user exclude_kernel exclude_hv exclude_idle mmap comm freq "
      "inherit_stat enable_on_exec task watermark precise_ip - mmap_data sample_id_all exclude_host "
      "exclude_guest exclude_callchain_kernel exclude_callchain_user mmap2 comm_exec use_clockid "
      "context_switch write_backward namespaces ksymbol bpf_event aux_output cgroup text_poke build_id "
      "inherit_thread remove_on_exec sigtrap defer_callchain defer_output"),
  FIELD (wakeup_events, 4, AS_NUMBER),
  FIELD (bp_type, 4, AS_NUMBER),
  FIELD (config1, 8, AS_HEX),
  FIELD (config2, 8, AS_HEX),
  FIELD (branch_sample_type,
         8,
         AS_BITS,
         "USER KERNEL HV ANY ANY_CALL ANY_RETURN IND_CALL ABORT_TX IN_TX NO_TX COND CALL_STACK IND_JUMP CALL "
         "NO_FLAGS NO_CYCLES TYPE_SAVE HW_INDEX PRIV_SAVE COUNTERS"),
  FIELD (sample_regs_user, 8, AS_HEX),
  FIELD (sample_stack_user, 4, AS_NUMBER),
  FIELD (clockid, 4, AS_NUMBER),
  FIELD (sample_regs_intr, 8, AS_HEX),
  FIELD (aux_watermark, 4, AS_NUMBER),
  FIELD (sample_max_stack, 2, AS_NUMBER),
  { .width = 2, .style = PADDING },
  FIELD (aux_sample_size, 4, AS_NUMBER),
  { .width = 4, .style = PADDING },
  FIELD (sig_data, 8, AS_NUMBER),
  FIELD (config3, 8, AS_HEX),
};

/* A big-endian compiler fills bit-fields from the top of the word, and keeps the order within each. */
static guint64
mirror_flags (guint64 flags)
{
  guint64 precise_ip = flags >> (62 - SIFT_ATTR_PRECISE_IP) & 3;
  guint64 mirrored = 0;

  for (guint bit = 0; bit < 64; bit++)
    mirrored |= (flags >> (63 - bit) & 1) << bit;
  return (mirrored & ~((guint64) 3 << SIFT_ATTR_PRECISE_IP)) | precise_ip << SIFT_ATTR_PRECISE_IP;
}

void
sift_perf_attr_parse (SiftPerfAttr *self, SiftCursor *cursor)
{
  SiftCursor bytes = *cursor;
  guint32 size;

  sift_cursor_u32 (&bytes);
  size = sift_cursor_u32 (&bytes);
  bytes = sift_cursor_slice (cursor, MIN (MAX (size, FIRST_ATTR_SIZE), sift_cursor_remaining (cursor)), 1);

  for (const Field *field = fields; field < fields + G_N_ELEMENTS (fields); field++)
    {
      guint64 value = field->width == 8   ? sift_cursor_u64 (&bytes)
                      : field->width == 4 ? sift_cursor_u32 (&bytes)
                                          : sift_cursor_u16 (&bytes);

      if (field->style != PADDING)
        G_STRUCT_MEMBER (guint64, self, field->member) = value;
    }
  if (cursor->swapped == (G_BYTE_ORDER == G_LITTLE_ENDIAN))
    self->flags = mirror_flags (self->flags);
}

/* Word number @i of @words, or NULL. */
static char *
dup_word (const char *words, guint64 i)
{
  g_auto (GStrv) list = g_strsplit (words, " ", -1);

  return i < g_strv_length (list) ? g_strdup (list[i]) : NULL;
}

static char *
make_cache_name (guint64 config)
{
  g_autofree char *cache = dup_word ("L1-dcache L1-icache LLC dTLB iTLB branch node", config & 0xff);
  gboolean counts_misses = (config >> 16 & 0xff) == PERF_COUNT_HW_CACHE_RESULT_MISS;
  g_autofree char *operation =
      dup_word (counts_misses ? "load-misses store-misses prefetch-misses" : "loads stores prefetches",
                config >> 8 & 0xff);

  return cache != NULL && operation != NULL ? g_strconcat (cache, "-", operation, NULL) : NULL;
}

static char *
make_bare_name (const SiftPerfAttr *self)
{
  switch (self->type)
    {
    case PERF_TYPE_HARDWARE:
      return dup_word ("cycles instructions cache-references cache-misses branches branch-misses bus-cycles "
                       "stalled-cycles-frontend stalled-cycles-backend ref-cycles",
                       self->config & G_MAXUINT32);
    case PERF_TYPE_SOFTWARE:
      return dup_word ("cpu-clock task-clock page-faults context-switches cpu-migrations minor-faults "
                       "major-faults alignment-faults emulation-faults dummy bpf-output cgroup-switches",
                       self->config);
    case PERF_TYPE_HW_CACHE:
      return make_cache_name (self->config);
    case PERF_TYPE_TRACEPOINT:
      return g_strdup_printf ("tracepoint %" G_GUINT64_FORMAT, self->config);
    case PERF_TYPE_RAW:
      return g_strdup_printf ("raw 0x%" G_GINT64_MODIFIER "x", self->config);
    case PERF_TYPE_BREAKPOINT:
      return g_strdup_printf ("mem:0x%" G_GINT64_MODIFIER "x", self->config1);
    default:
      return NULL;
    }
}

char *
sift_perf_attr_make_name (const SiftPerfAttr *self)
{
  g_autofree char *name = make_bare_name (self);
  gboolean in_user = !sift_perf_attr_has_flag (self, SIFT_ATTR_EXCLUDE_USER);
  gboolean in_kernel = !sift_perf_attr_has_flag (self, SIFT_ATTR_EXCLUDE_KERNEL);

  if (name == NULL)
    name = g_strdup_printf ("pmu%" G_GUINT64_FORMAT "/config=0x%" G_GINT64_MODIFIER "x/", self->type,
                            self->config);
  if (in_user == in_kernel)
    return g_steal_pointer (&name);
  return g_strconcat (name, in_user ? ":u" : ":k", NULL);
}

static char *
name_bits (const char *bit_names, guint64 value)
{
  GString *text = g_string_new (NULL);

  for (guint bit = 0; bit < 64; bit++)
    if (value >> bit & 1)
      {
        g_autofree char *name = dup_word (bit_names, bit);

        if (name == NULL)
          name = g_strdup_printf ("BIT_%u", bit);
        g_string_append_printf (text, "%s%s", text->len > 0 ? "|" : "", name);
      }
  return g_string_free (text, FALSE);
}

static void
add_flags (GVariantBuilder *facts, const char *bit_names, guint64 flags)
{
  g_auto (GStrv) names = g_strsplit (bit_names, " ", -1);

  for (guint bit = 0; names[bit] != NULL; bit++)
    {
      guint64 value = flags >> bit & (bit == SIFT_ATTR_PRECISE_IP ? 3 : 1);

      if (value != 0 && bit != SIFT_ATTR_PRECISE_IP + 1)
        sift_facts_add_number (facts, names[bit], value);
    }
}

GVariant *
sift_perf_attr_describe (const SiftPerfAttr *self)
{
  GVariantBuilder facts = SIFT_FACTS_INIT;

  for (const Field *field = fields; field < fields + G_N_ELEMENTS (fields); field++)
    {
      guint64 value = field->style != PADDING ? G_STRUCT_MEMBER (guint64, self, field->member) : 0;

      if (value == 0)
        continue;
      if (field->style == AS_NUMBER)
        sift_facts_add_number (&facts, field->name, value);
      else if (field->style == AS_HEX)
        sift_facts_take_text (&facts, field->name, g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", value));
      else if (field->style == AS_BITS)
        sift_facts_take_text (&facts, field->name, name_bits (field->bit_names, value));
      else
        add_flags (&facts, field->bit_names, value);
    }
  return g_variant_builder_end (&facts);
}
