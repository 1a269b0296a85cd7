#include "perfdata/sift-tracepoint-format.h"

#include "util/sift-facts.h"
#include "util/sift-text.h"

/* As in "field:unsigned long args[6];  offset:16;  size:48;  signed:0;". Old kernels have no "signed". */
#define DECLARATION                                                                                          \
  "^\\tfield(?: special)?:([ -:<-~]{0,255}?)\\b(\\w{1,255}) ?(\\[[^;]{0,255}\\])?;"                          \
  "\\soffset:(\\d{1,9});\\ssize:(\\d{1,9});(?:\\ssigned:(\\d);)?"

struct _SiftPerfField
{
  char *name;
  guint offset;
  guint size;
  guint item_size; /* of an array; 0 if it is not known */
  gboolean is_signed;
  gboolean is_pointer;
  gboolean is_array;
  gboolean is_text;
  gboolean is_dynamic;  /* it holds where its value is */
  gboolean is_relative; /* and counts that from its own end */
};

static guint
parse_number (const char *text)
{
  return text != NULL ? (guint) g_ascii_strtoull (text, NULL, 10) : 0;
}

/* 0 for one that is not plain. */
static guint
get_size_of_type (const char *type, guint long_size)
{
  static const struct
  {
    const char *part;
    guint size;
  } types[] = { { "long long", 8 }, { "u64", 8 },   { "s64", 8 },  { "u32", 4 }, { "s32", 4 }, { "u16", 2 },
                { "s16", 2 },       { "short", 2 }, { "char", 1 }, { "u8", 1 },  { "s8", 1 } };

  if (strchr (type, '*') != NULL)
    return long_size;
  for (gsize i = 0; i < G_N_ELEMENTS (types); i++)
    if (strstr (type, types[i].part) != NULL)
      return types[i].size;
  if (strstr (type, "long") != NULL)
    return long_size;
  return strstr (type, " int[") != NULL || g_str_has_suffix (type, "int ") ? 4 : 0;
}

static void
add_field (SiftTracepointFormat *self, const char *line, guint long_size)
{
  static GRegex *regex;
  g_autoptr (GMatchInfo) info = NULL;
  g_auto (GStrv) parts = NULL;
  SiftPerfField field;
  const char *type, *bounds;

  if (g_once_init_enter (&regex))
    g_once_init_leave (&regex, g_regex_new (DECLARATION, G_REGEX_RAW, 0, NULL));
  if (!g_regex_match (regex, line, 0, &info))
    {
      self->is_broken = TRUE;
      return;
    }
  parts = g_match_info_fetch_all (info);
  type = parts[1];
  bounds = parts[3];
  field = (SiftPerfField){
    .name = g_utf8_make_valid (parts[2], -1),
    .offset = parse_number (parts[4]),
    .size = parse_number (parts[5]),
    .item_size = get_size_of_type (type, long_size),
    .is_signed = parse_number (parts[6]) != 0,
    .is_pointer = strchr (type, '*') != NULL,
    .is_relative = g_str_has_prefix (type, "__rel_loc"),
  };
  field.is_dynamic = field.is_relative || g_str_has_prefix (type, "__data_loc");
  field.is_array = field.is_dynamic || *bounds != '\0';
  /* Other bytes are addresses and the like. Before Linux 2.6.32, a dynamic text had no type. */
  field.is_text = field.is_array && !field.is_pointer &&
                  (strcmp (type, "__data_loc ") == 0 ||
                   (strstr (type, "char") != NULL && strstr (type, "unsigned") == NULL));
  if (field.item_size == 0 && *bounds != '\0' && parse_number (bounds + 1) > 0)
    field.item_size = field.size / parse_number (bounds + 1);
  g_array_append_val (self->fields, field);
}

static void
clear_field (gpointer field)
{
  g_free (((SiftPerfField *) field)->name);
}

SiftTracepointFormat *
sift_tracepoint_format_parse (const char *system, SiftCursor text, guint long_size)
{
  g_autofree char *whole = sift_cursor_dup_text (&text);
  g_auto (GStrv) lines = g_strsplit (whole, "\n", -1);
  SiftTracepointFormat *self;
  guint64 id;

  if (g_strv_length (lines) < 2 || !g_str_has_prefix (lines[0], "name: ") ||
      !g_str_has_prefix (lines[1], "ID: ") ||
      !g_ascii_string_to_unsigned (lines[1] + strlen ("ID: "), 10, 0, G_MAXUINT64, &id, NULL))
    return NULL;
  self = g_new (SiftTracepointFormat, 1);
  *self = (SiftTracepointFormat){ id, g_strconcat (system, ":", lines[0] + strlen ("name: "), NULL),
                                  sift_array_new (SiftPerfField) };
  g_array_set_clear_func (self->fields, clear_field);
  for (char **line = lines + 2; *line != NULL && !g_str_has_prefix (*line, "print fmt"); line++)
    if (**line != '\0' && strcmp (*line, "format:") != 0)
      add_field (self, *line, long_size);
  return self;
}

void
sift_tracepoint_format_free (SiftTracepointFormat *self)
{
  g_array_unref (self->fields);
  g_free (self->name);
  g_free (self);
}

const SiftPerfField *
sift_tracepoint_format_find_field (const SiftTracepointFormat *self, const char *name)
{
  for (guint i = 0; i < self->fields->len; i++)
    if (strcmp (g_array_index (self->fields, SiftPerfField, i).name, name) == 0)
      return sift_array_at (self->fields, SiftPerfField, i);
  return NULL;
}

static gboolean
read_integer (SiftCursor *bytes, gsize size, gboolean is_signed, gint64 *number)
{
  guint64 value;

  if (size != 1 && size != 2 && size != 4 && size != 8)
    return FALSE;
  value = size == 1   ? sift_cursor_u8 (bytes)
          : size == 2 ? sift_cursor_u16 (bytes)
          : size == 4 ? sift_cursor_u32 (bytes)
                      : sift_cursor_u64 (bytes);
  if (is_signed && size < 8 && value >> (8 * size - 1))
    value |= G_MAXUINT64 << (8 * size);
  *number = (gint64) value;
  return !bytes->overrun;
}

/* A dynamic field holds the offset and the length of its value. */
static SiftCursor
slice_value (const SiftPerfField *self, SiftCursor raw)
{
  SiftCursor place = raw;
  guint64 offset = self->offset;
  guint64 size = self->size;

  if (self->is_dynamic)
    {
      guint32 word;

      sift_cursor_consume (&place, offset);
      word = sift_cursor_u32 (&place);
      offset = (word & G_MAXUINT16) + (self->is_relative ? offset + size : 0);
      size = word >> 16;
    }
  sift_cursor_consume (&raw, offset);
  /* An array without a length runs to the end. */
  if (self->size == 0)
    size = sift_cursor_remaining (&raw);
  return sift_cursor_slice (&raw, place.overrun || raw.overrun ? G_MAXUINT64 : size, 1);
}

gboolean
sift_perf_field_read_number (const SiftPerfField *self, SiftCursor raw, gint64 *number)
{
  if (self == NULL || self->is_array)
    return FALSE;
  raw = slice_value (self, raw);
  return read_integer (&raw, self->size, self->is_signed, number);
}

static GVariant *
describe_value (const SiftPerfField *field, SiftCursor bytes)
{
  GVariantBuilder list = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("ax"));
  gint64 number;

  if (field->is_text)
    return g_variant_new_take_string (sift_cursor_dup_text (&bytes));
  if (!field->is_array && read_integer (&bytes, field->size, field->is_signed, &number))
    {
      /* JSON's readers mangle numbers from 2^63 up. */
      if (field->is_pointer || (number < 0 && !field->is_signed))
        return g_variant_new_printf ("0x%" G_GINT64_MODIFIER "x", (guint64) number);
      return g_variant_new_int64 (number);
    }
  if (!field->is_array || (field->item_size != 2 && field->item_size != 4 && field->item_size != 8))
    return g_variant_new_take_string (sift_format_hex (bytes.at, sift_cursor_remaining (&bytes)));

  while (read_integer (&bytes, field->item_size, field->is_signed, &number))
    g_variant_builder_add (&list, "x", number);
  return g_variant_builder_end (&list);
}

GVariant *
sift_tracepoint_format_describe (const SiftTracepointFormat *self, SiftCursor raw)
{
  GVariantBuilder facts = SIFT_FACTS_INIT;

  for (guint i = 0; i < self->fields->len; i++)
    {
      const SiftPerfField *field = sift_array_at (self->fields, SiftPerfField, i);
      SiftCursor bytes = slice_value (field, raw);

      if (!bytes.overrun && !g_str_has_prefix (field->name, "common_"))
        sift_facts_add (&facts, field->name, describe_value (field, bytes));
    }
  return g_variant_builder_end (&facts);
}
