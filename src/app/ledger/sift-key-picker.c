/* Every entry of its menus is the one action "picker.keys", with the whole list that it leads to. */

#include "config.h"

#include "app/ledger/sift-key-picker.h"

#include <glib/gi18n-lib.h>

#include "app/widgets/sift-compat.h"
#include "app/widgets/sift-widgets.h"

enum
{
  PROP_KEYS = 1,
};

static const struct
{
  const char *title;
  const char *keys;
} presets[] = {
  { N_ ("By Process"), "process,dso,symbol" },   { N_ ("By Thread"), "comm,dso,symbol" },
  { N_ ("By Binary"), "dso,symbol,srcline" },    { N_ ("By File"), "srcfile,srcline" },
  { N_ ("By CPU"), "cpu,process,comm" },         { N_ ("By Socket"), "socket,cpu,process" },
  { N_ ("By Branch"), "symbol_from,symbol_to" },
};

struct _SiftKeyPicker
{
  GtkBox parent_instance;
  const SiftIndex *index;
  GArray *keys;
  guint rebuild_id;

  GtkMenuButton *presets;
  GtkBox *levels;
  GtkMenuButton *more;
};

G_DEFINE_FINAL_TYPE (SiftKeyPicker, sift_key_picker, GTK_TYPE_BOX)

static gboolean
is_offered (SiftKeyPicker *self, SiftKey key)
{
  const SiftKeyInfo *info = sift_key_get_info (key);

  if (sift_scope_is_of_branch (info->scope))
    return self->index->branches->len > 0;
  if (key == SIFT_KEY_SOCKET)
    return self->index->has_cpus && info->get (self->index, NULL, 0).is_known;
  return info->name != NULL && (key != SIFT_KEY_CPU || self->index->has_cpus);
}

/* Returns whether it has passed over none. */
static gboolean
parse (SiftKeyPicker *self, const char *list, GArray *keys)
{
  gboolean is_whole = list != NULL && sift_keys_parse (list, keys, NULL);

  for (guint i = keys->len; i-- > 0;)
    if (!is_offered (self, g_array_index (keys, SiftKey, i)))
      {
        g_array_remove_index (keys, i);
        is_whole = FALSE;
      }
  return is_whole;
}

static char *
spell (const GArray *keys)
{
  GString *list = g_string_new (NULL);

  for (guint i = 0; i < keys->len; i++)
    g_string_append_printf (list, i > 0 ? ",%s" : "%s",
                            sift_key_get_info (g_array_index (keys, SiftKey, i))->name);
  return g_string_free (list, FALSE);
}

/* An entry that takes away the key at @from and puts @key at @to. Either may be SIFT_NONE. */
static void
offer (SiftKeyPicker *self, GMenu *menu, const char *label, guint from, SiftKey key, guint to)
{
  g_autoptr (GArray) keys = g_array_copy (self->keys);
  g_autoptr (GMenuItem) item = g_menu_item_new (label, NULL);
  g_autofree char *list = NULL;

  if (from != SIFT_NONE)
    g_array_remove_index (keys, from);
  if (to != SIFT_NONE)
    g_array_insert_val (keys, to, key);
  list = spell (keys);
  g_menu_item_set_action_and_target (item, "picker.keys", "s", list);
  g_menu_append_item (menu, item);
}

static GMenu *
offer_unused (SiftKeyPicker *self, guint from, guint to)
{
  gboolean is_used[SIFT_N_KEYS] = { 0 };
  GMenu *menu = g_menu_new ();

  for (guint i = 0; i < self->keys->len; i++)
    is_used[g_array_index (self->keys, SiftKey, i)] = TRUE;
  for (SiftKey key = 0; key < SIFT_N_KEYS; key++)
    if (!is_used[key] && is_offered (self, key))
      offer (self, menu, _ (sift_key_get_info (key)->title), from, key, to);
  return menu;
}

static void
set_menu (GtkMenuButton *button, GMenu *menu)
{
  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (menu));
  sift_compat_mend_menu (GTK_WIDGET (gtk_menu_button_get_popover (button)));
  gtk_widget_set_sensitive (GTK_WIDGET (button), g_menu_model_get_n_items (G_MENU_MODEL (menu)) > 0);
}

static GtkWidget *
new_level (SiftKeyPicker *self, guint place)
{
  SiftKey key = g_array_index (self->keys, SiftKey, place);
  const char *title = _ (sift_key_get_info (key)->title);
  g_autofree char *name = g_strdup_printf (_ ("Level %u: %s"), place + 1, title);
  g_autoptr (GMenu) menu = g_menu_new ();
  g_autoptr (GMenu) others = offer_unused (self, place, place);
  GtkWidget *button = g_object_new (
      GTK_TYPE_MENU_BUTTON, "tooltip-text", name, "child",
      g_object_new (GTK_TYPE_LABEL, "label", title, "ellipsize", PANGO_ELLIPSIZE_END, NULL), NULL);

  if (place > 0)
    offer (self, menu, _ ("Move Up"), place, key, place - 1);
  if (place + 1 < self->keys->len)
    offer (self, menu, _ ("Move Down"), place, key, place + 1);
  if (self->keys->len > 1)
    offer (self, menu, _ ("Remove"), place, key, SIFT_NONE);
  g_menu_append_section (menu, _ ("Change To"), G_MENU_MODEL (others));
  set_menu (GTK_MENU_BUTTON (button), menu);
  sift_compat_name_menu_button (button, name);
  return button;
}

static void
rebuild (gpointer data)
{
  SiftKeyPicker *self = data;
  g_autoptr (GMenu) more = offer_unused (self, SIFT_NONE, self->keys->len);

  self->rebuild_id = 0;
  if (gtk_widget_get_focus_child (GTK_WIDGET (self->levels)) != NULL)
    gtk_widget_grab_focus (GTK_WIDGET (self->presets));
  sift_box_remove_all (self->levels);
  for (guint i = 0; i < self->keys->len; i++)
    {
      if (i > 0)
        gtk_box_append (self->levels,
                        g_object_new (GTK_TYPE_IMAGE, "icon-name", "pan-end-symbolic", "accessible-role",
                                      GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL));
      gtk_box_append (self->levels, new_level (self, i));
    }
  set_menu (self->more, more);
}

static void
sift_key_picker_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  g_value_take_string (value, spell (SIFT_KEY_PICKER (object)->keys));
}

static void
sift_key_picker_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  SiftKeyPicker *self = SIFT_KEY_PICKER (object);

  parse (self, g_value_get_string (value), g_array_set_size (self->keys, 0));
  if (self->keys->len == 0)
    parse (self, presets[0].keys, self->keys);
  /* Not at once: the menu that asked for this is still at work. */
  if (self->rebuild_id == 0)
    self->rebuild_id = g_idle_add_once (rebuild, self);
}

static void
on_keys (GtkWidget *widget, const char *action, GVariant *keys)
{
  g_object_set (widget, "keys", g_variant_get_string (keys, NULL), NULL);
}

static void
sift_key_picker_dispose (GObject *object)
{
  g_clear_handle_id (&SIFT_KEY_PICKER (object)->rebuild_id, g_source_remove);
  G_OBJECT_CLASS (sift_key_picker_parent_class)->dispose (object);
}

static void
sift_key_picker_finalize (GObject *object)
{
  g_array_unref (SIFT_KEY_PICKER (object)->keys);
  G_OBJECT_CLASS (sift_key_picker_parent_class)->finalize (object);
}

static void
sift_key_picker_class_init (SiftKeyPickerClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = sift_key_picker_get_property;
  object_class->set_property = sift_key_picker_set_property;
  object_class->dispose = sift_key_picker_dispose;
  object_class->finalize = sift_key_picker_finalize;
  g_object_class_install_property (
      object_class, PROP_KEYS,
      g_param_spec_string ("keys", NULL, NULL, NULL, G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "keypicker");
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "picker.keys", "s", on_keys);
}

static void
sift_key_picker_init (SiftKeyPicker *self)
{
  self->keys = sift_array_new (SiftKey);
  self->presets = g_object_new (GTK_TYPE_MENU_BUTTON, "label", _ ("Presets"), "has-frame", FALSE, NULL);
  self->levels = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0));
  self->more = g_object_new (GTK_TYPE_MENU_BUTTON, "icon-name", "list-add-symbolic", "has-frame", FALSE,
                             "tooltip-text", _ ("Add a Level"), NULL);
  sift_compat_name_menu_button (GTK_WIDGET (self->presets), _ ("Presets"));
  sift_compat_name_menu_button (GTK_WIDGET (self->more), _ ("Add a Level"));
  gtk_box_set_spacing (GTK_BOX (self), 4);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->presets));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->levels));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->more));
}

SiftKeyPicker *
sift_key_picker_new (const SiftIndex *index)
{
  SiftKeyPicker *self = g_object_new (SIFT_TYPE_KEY_PICKER, NULL);
  g_autoptr (GMenu) menu = g_menu_new ();

  self->index = index;
  for (gsize i = 0; i < G_N_ELEMENTS (presets); i++)
    {
      g_autofree char *action = g_strconcat ("picker.keys::", presets[i].keys, NULL);

      if (parse (self, presets[i].keys, g_array_set_size (self->keys, 0)))
        g_menu_append (menu, _ (presets[i].title), action);
    }
  set_menu (self->presets, menu);
  g_object_set (self, "keys", presets[0].keys, NULL);
  return self;
}

GArray *
sift_key_picker_dup_keys (SiftKeyPicker *self)
{
  return g_array_copy (self->keys);
}
