#include "perfparser/sift-perfparser-fields.h"

#include "util/sift-facts.h"
#include "util/sift-layout.h"

/* Qt's numbers for the types of its variants. */
typedef enum
{
  KIND_NOTHING = 0,
  KIND_I32 = 2,
  KIND_U32 = 3,
  KIND_I64 = 4,
  KIND_U64 = 5,
  KIND_LIST = 9,
  KIND_BYTES = 12,
} Kind;

typedef struct
{
  const char *name;
  GVariant *value;
} Field;

static Kind
read_kind (SiftCursor *bytes)
{
  Kind kind = sift_cursor_u32 (bytes);

  sift_cursor_u8 (bytes); /* whether it is null */
  return kind;
}

static gint64
read_number (SiftCursor *bytes, Kind kind)
{
  if (kind == KIND_I32)
    return (gint32) sift_cursor_u32 (bytes);
  if (kind == KIND_U32)
    return sift_cursor_u32 (bytes);
  bytes->overrun |= kind != KIND_I64 && kind != KIND_U64;
  return (gint64) sift_cursor_u64 (bytes);
}

/* NULL for a field that hotspot could not read. */
static GVariant *
read_value (SiftCursor *bytes)
{
  GVariantBuilder list = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("ax"));
  Kind kind = read_kind (bytes);
  SiftCursor text;
  gint64 number;

  switch (kind)
    {
    case KIND_NOTHING:
      return NULL;
    case KIND_BYTES:
      text = sift_layout_read_bytes (bytes);
      return g_variant_new_take_string (sift_cursor_dup_text (&text));
    case KIND_LIST:
      for (guint32 n_left = sift_cursor_u32 (bytes); n_left > 0 && !bytes->overrun; n_left--)
        if ((kind = read_kind (bytes)) != KIND_NOTHING)
          g_variant_builder_add (&list, "x", read_number (bytes, kind));
      return g_variant_builder_end (&list);
    default:
      number = read_number (bytes, kind);
      /* JSON's readers mangle numbers from 2^63 up. */
      return kind == KIND_U64 && number < 0
                 ? g_variant_new_printf ("0x%" G_GINT64_MODIFIER "x", (guint64) number)
                 : g_variant_new_int64 (number);
    }
}

static void
clear_field (gpointer field)
{
  g_variant_unref (((Field *) field)->value);
}

static int
compare_fields (gconstpointer a, gconstpointer b)
{
  return strcmp (((const Field *) a)->name, ((const Field *) b)->name);
}

/* NULL unless @bytes are exactly one table. */
static GVariant *
read_table (SiftCursor bytes, SiftPerfparserTextFunc get_text, gconstpointer data)
{
  g_autoptr (GArray) fields = sift_array_new (Field);
  GVariantBuilder facts = SIFT_FACTS_INIT;

  g_array_set_clear_func (fields, clear_field);
  for (guint32 n_left = sift_cursor_u32 (&bytes); n_left > 0 && !bytes.overrun; n_left--)
    {
      const char *name = get_text ((gint32) sift_cursor_u32 (&bytes), data);
      GVariant *value = name != NULL ? read_value (&bytes) : NULL;

      if (name == NULL)
        return NULL;
      if (value != NULL)
        sift_array_add (fields, &(Field){ name, g_variant_ref_sink (value) });
    }
  if (bytes.overrun || sift_cursor_remaining (&bytes) > 0)
    return NULL;

  g_array_sort (fields, compare_fields);
  for (guint i = 0; i < fields->len; i++)
    if (!g_str_has_prefix (g_array_index (fields, Field, i).name, "common_"))
      sift_facts_add (&facts, g_array_index (fields, Field, i).name, g_array_index (fields, Field, i).value);
  return g_variant_builder_end (&facts);
}

GVariant *
sift_perfparser_describe_fields (SiftCursor bytes, SiftPerfparserTextFunc get_text, gconstpointer data)
{
  GVariant *fields = read_table (bytes, get_text, data);

  if (fields != NULL)
    return fields;
  /* hotspot 1.6 puts the tracepoint's id before the table, and as ever only the size tells. */
  sift_cursor_u32 (&bytes);
  return read_table (bytes, get_text, data);
}
