/* Building and reading a{sv} dictionaries that keep their order and map straight to JSON: every integer is
 * an int64, and every list holds strings, integers or further dictionaries. */

#pragma once

#include "util/sift-common.h"

#define SIFT_FACTS_INIT G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE_VARDICT)
#define SIFT_FACTS_LIST_INIT G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("aa{sv}"))

/* Takes @value if it is floating. */
static inline void
sift_facts_add (GVariantBuilder *facts, const char *key, GVariant *value)
{
  g_variant_builder_add (facts, "{sv}", key, value);
}

static inline void
sift_facts_add_number (GVariantBuilder *facts, const char *key, guint64 number)
{
  sift_facts_add (facts, key, g_variant_new_int64 ((gint64) number));
}

static inline void
sift_facts_add_number_or_null (GVariantBuilder *facts, const char *key, gboolean is_known, guint64 number)
{
  sift_facts_add (facts, key,
                  is_known ? g_variant_new_int64 ((gint64) number)
                           : g_variant_new_maybe (G_VARIANT_TYPE_INT64, NULL));
}

/* @text is valid UTF-8, or NULL for null. */
static inline void
sift_facts_add_text (GVariantBuilder *facts, const char *key, const char *text)
{
  sift_facts_add (facts, key, text != NULL ? g_variant_new_string (text) : g_variant_new ("ms", NULL));
}

/* Takes @text, which is valid UTF-8. */
static inline void
sift_facts_take_text (GVariantBuilder *facts, const char *key, char *text)
{
  sift_facts_add (facts, key, g_variant_new_take_string (text));
}

/* 0 if there is none. */
static inline gint64
sift_facts_get_number (GVariant *facts, const char *key)
{
  gint64 number = 0;

  g_variant_lookup (facts, key, "x", &number);
  return number;
}

/* Empty if there is none. It lives as long as @facts. */
static inline const char *
sift_facts_get_text (GVariant *facts, const char *key)
{
  const char *text = "";

  g_variant_lookup (facts, key, "&s", &text);
  return text;
}

static inline gboolean
sift_facts_has (GVariant *facts, const char *key)
{
  g_autoptr (GVariant) value = g_variant_lookup_value (facts, key, NULL);

  return value != NULL;
}

/* The items of a list, as an array that owns them. It is empty if there is no such list. */
static inline GPtrArray *
sift_facts_dup_list (GVariant *facts, const char *key)
{
  g_autoptr (GVariant) list = g_variant_lookup_value (facts, key, G_VARIANT_TYPE_ARRAY);
  GPtrArray *items = g_ptr_array_new_with_free_func ((GDestroyNotify) g_variant_unref);

  for (gsize i = 0; list != NULL && i < g_variant_n_children (list); i++)
    g_ptr_array_add (items, g_variant_get_child_value (list, i));
  return items;
}
