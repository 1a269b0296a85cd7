#include "util/sift-layout.h"

#include "util/sift-facts.h"
#include "util/sift-text.h"

const char *
sift_layout_skip (const char *layout)
{
  guint depth = 0;

  do
    {
      depth += *layout == '[' || *layout == '{';
      depth -= *layout == ']' || *layout == '}';
      layout++;
    }
  while (depth > 0);
  return layout;
}

char *
sift_layout_take_name (const char **layout)
{
  const char *start = *layout + (**layout == ' ');
  const char *colon = strchr (start, ':');

  *layout = colon + 1;
  return g_strndup (start, (gsize) (colon - start));
}

SiftCursor
sift_layout_read_bytes (SiftCursor *cursor)
{
  guint32 length = sift_cursor_u32 (cursor);

  return sift_cursor_slice (cursor, length != G_MAXUINT32 ? length : 0, 1);
}

static GVariant *
read_value (const char *layout, SiftCursor *cursor)
{
  GVariantBuilder members = SIFT_FACTS_INIT;
  SiftCursor bytes;

  switch (*layout)
    {
    case 'u':
      return g_variant_new_int64 (sift_cursor_u32 (cursor));
    case 'i':
      return g_variant_new_int64 ((gint32) sift_cursor_u32 (cursor));
    case 't':
      return g_variant_new_int64 ((gint64) sift_cursor_u64 (cursor));
    case 's':
    case 'h':
      bytes = sift_layout_read_bytes (cursor);
      return g_variant_new_take_string (*layout == 's'
                                            ? sift_cursor_dup_text (&bytes)
                                            : sift_format_hex (bytes.at, sift_cursor_remaining (&bytes)));
    case '[':
      return sift_layout_read_items (layout + 1, cursor, sift_cursor_u32 (cursor));
    default:
      sift_layout_read (&members, layout + 1, cursor);
      return g_variant_builder_end (&members);
    }
}

GVariant *
sift_layout_read_items (const char *item_layout, SiftCursor *cursor, guint64 n_items)
{
  const char *type = *item_layout == '{' ? "aa{sv}" : strchr ("sh", *item_layout) != NULL ? "as" : "ax";
  GVariantBuilder items = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE (type));

  for (guint64 i = 0; i < n_items && !cursor->overrun; i++)
    g_variant_builder_add_value (&items, read_value (item_layout, cursor));
  return g_variant_builder_end (&items);
}

void
sift_layout_read (GVariantBuilder *facts, const char *layout, SiftCursor *cursor)
{
  for (; *layout != '\0' && *layout != '}'; layout = sift_layout_skip (layout))
    {
      g_autofree char *name = sift_layout_take_name (&layout);
      g_autoptr (GVariant) value = g_variant_ref_sink (read_value (layout, cursor));

      if (!cursor->overrun && strcmp (name, "-") != 0)
        sift_facts_add (facts, name, value);
    }
}
