#include "config.h"

#include "app/results/sift-result-menus.h"

#include <glib/gi18n-lib.h>

#include "model/sift-pattern.h"
#include "util/sift-text.h"

static GMenu *
add_section (GMenu *menu)
{
  g_autoptr (GMenu) section = g_menu_new ();

  g_menu_append_section (menu, NULL, G_MENU_MODEL (section));
  return section;
}

static void
add_item (GMenu *section, const char *label, const char *action, GVariant *target)
{
  g_autoptr (GMenuItem) item = g_menu_item_new (label, NULL);

  g_menu_item_set_action_and_target_value (item, action, target);
  g_menu_append_item (section, item);
}

static char *
spell (const SiftKeyValue *value)
{
  if (value->name != NULL)
    return sift_pattern_escape (value->path != NULL ? value->path : value->name);
  return g_strdup_printf ("%" G_GINT64_FORMAT, value->number);
}

GVariant *
sift_result_menu_new_term (SiftKey key, SiftSense sense, const SiftKeyValue *value)
{
  g_autofree char *item = spell (value);

  return g_variant_new ("(uus)", key, sense, item);
}

static gboolean
are_alternatives (SiftKey a, SiftKey b)
{
  if (a == b)
    return !sift_key_get_info (a)->wants_all;
  return sift_key_get_info (a)->picks_tasks && sift_key_get_info (b)->picks_tasks;
}

SiftFilter *
sift_result_menu_apply_term (SiftFilter *filter, GVariant *term)
{
  g_autoptr (SiftFilter) copy = sift_filter_copy (filter);
  const char *item;
  guint32 key, sense;

  g_variant_get (term, "(uu&s)", &key, &sense, &item);
  if (key >= SIFT_N_KEYS || sense > SIFT_EXCLUDE)
    return g_object_ref (filter);
  for (guint i = sift_filter_get_n_terms (copy); i-- > 0 && sense == SIFT_KEEP;)
    if (sift_filter_get_term (copy, i)->sense == SIFT_KEEP &&
        are_alternatives (sift_filter_get_term (copy, i)->key, key))
      sift_filter_remove_term (copy, i);
  sift_filter_tidy (copy);
  return g_object_ref (sift_filter_add (copy, key, sense, item, NULL) ? copy : filter);
}

static void
add_filters (GMenu *menu, const char *title, SiftKey keep_key, SiftKey drop_key, const SiftKeyValue *value)
{
  /* Translators: %s is what a row is of, such as “Symbol”, “Binary” or “Process”. */
  g_autofree char *keep = g_strdup_printf (_ ("Filter In By %s"), title);
  g_autofree char *drop = g_strdup_printf (_ ("Filter Out By %s"), title);
  GMenu *section = add_section (menu);

  add_item (section, keep, "results.filter", sift_result_menu_new_term (keep_key, SIFT_KEEP, value));
  add_item (section, drop, "results.filter", sift_result_menu_new_term (drop_key, SIFT_EXCLUDE, value));
}

static void
add_binary_filters (GMenu *menu, const char *path)
{
  add_filters (menu, _ ("Binary"), SIFT_KEY_STACK_DSO_ALL, SIFT_KEY_STACK_DSO,
               &(SiftKeyValue){ TRUE, path, .path = path });
}

GMenu *
sift_result_menu_new_for_function (const SiftFunctionKey *function)
{
  gboolean has_binary = function->binary != NULL && *function->binary != '\0';
  gboolean has_code = *function->name != '\0' && strcmp (function->name, SIFT_TRUNCATED) != 0;
  g_autoptr (GVariant) target =
      g_variant_ref_sink (g_variant_new ("(sms)", function->name, function->binary));
  GMenu *menu = g_menu_new ();
  GMenu *section = add_section (menu);

  add_item (section, _ ("View Callers"), "results.view-callers", target);
  if (has_code)
    {
      add_item (section, _ ("View Source"), "results.view-source", target);
      add_item (section, _ ("Open in Editor"), "results.open-in-editor",
                g_variant_new ("(smsu)", function->name, function->binary, 0));
    }
  if (*function->name != '\0')
    add_filters (menu, _ ("Symbol"), SIFT_KEY_STACK_SYMBOL_ALL, SIFT_KEY_STACK_SYMBOL,
                 &(SiftKeyValue){ TRUE, function->name });
  if (has_binary)
    add_binary_filters (menu, function->binary);
  section = add_section (menu);
  if (*function->name != '\0')
    add_item (section, _ ("Copy Name"), "results.copy", g_variant_new_string (function->name));
  if (has_binary)
    add_item (section, _ ("Copy Path of Binary"), "results.copy", g_variant_new_string (function->binary));
  return menu;
}

GMenu *
sift_result_menu_new_for_value (SiftKey key, const SiftKeyValue *value)
{
  const SiftKeyInfo *info = sift_key_get_info (key);
  g_autofree char *text = sift_key_value_to_string (value);
  GMenu *menu = g_menu_new ();

  if (text == NULL)
    return menu;
  if (key == SIFT_KEY_DSO)
    add_binary_filters (menu, value->path);
  else if (info->flag != NULL)
    add_filters (menu, _ (info->title), key, key, value);
  add_item (add_section (menu), _ ("Copy"), "results.copy",
            g_variant_new_string (value->path != NULL && value->number == 0 ? value->path : text));
  return menu;
}

GMenu *
sift_result_menu_new_for_grouping (const SiftIndex *index)
{
  GMenu *menu = g_menu_new ();

  g_menu_append (menu, _ ("Not Grouped"), "results.group::none");
  g_menu_append (menu, _ ("By Process"), "results.group::process");
  g_menu_append (menu, _ ("By Thread"), "results.group::thread");
  if (index->has_cpus)
    g_menu_append (menu, _ ("By CPU"), "results.group::cpu");
  return menu;
}
