#include "config.h"

#include "app/source/sift-function-picker.h"

#include <glib/gi18n-lib.h>

#include "analysis/sift-name-search.h"
#include "analysis/sift-shorten.h"
#include "app/widgets/sift-compat.h"
#include "app/widgets/sift-share-bar.h"
#include "app/widgets/sift-widgets.h"
#include "util/sift-text.h"

#define MOST_ROWS 40
#define NAME_CHARS 44
#define BINARY_CHARS 16
#define SHARE_CHARS 7
#define TARGET_KEY "sift-function"

struct _SiftFunctionPicker
{
  AdwBin parent_instance;
  const SiftExhibit *exhibit;

  GtkMenuButton *button;
  GtkLabel *title;
  GtkEditable *search;
  GtkListBox *list;
  GtkLabel *footer;
};

G_DEFINE_FINAL_TYPE (SiftFunctionPicker, sift_function_picker, ADW_TYPE_BIN)

static GtkWidget *
new_row (const SiftFunctionCost *cost, guint64 total)
{
  g_autofree char *title = sift_function_key_dup_title (&cost->function);
  g_autofree char *name = sift_fold_function (title, NAME_CHARS);
  g_autofree char *binary = sift_dup_printable (sift_path_get_name (cost->function.binary));
  g_autofree char *share = sift_format_share (sift_share_of (cost->costs.self, total));
  g_autofree char *spoken = g_strjoin (", ", title, binary, share, NULL);
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12);
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, "tooltip-text", title, NULL);

  gtk_box_append (GTK_BOX (box),
                  g_object_new (GTK_TYPE_LABEL, "label", share, "width-chars", SHARE_CHARS, "xalign", 1.0,
                                "css-classes", (const char *[]){ "numeric", NULL }, NULL));
  gtk_box_append (GTK_BOX (box), g_object_new (GTK_TYPE_LABEL, "label", name, "hexpand", TRUE, "xalign", 0.0,
                                               "ellipsize", PANGO_ELLIPSIZE_END, NULL));
  gtk_box_append (GTK_BOX (box), g_object_new (GTK_TYPE_LABEL, "label", binary, "max-width-chars",
                                               BINARY_CHARS, "ellipsize", PANGO_ELLIPSIZE_END, "css-classes",
                                               (const char *[]){ "dim-label", NULL }, NULL));
  sift_set_accessible_name (row, spoken);
  g_object_set_data_full (G_OBJECT (row), TARGET_KEY, sift_function_key_dup (&cost->function), g_free);
  return row;
}

static gboolean
is_whole_name (const char *text, const char *name)
{
  return *text != '\0' && g_str_has_prefix (name, text) &&
         (name[strlen (text)] == '\0' || name[strlen (text)] == '(');
}

static void
list_matches (SiftFunctionPicker *self)
{
  const char *text = gtk_editable_get_text (self->search);
  g_autoptr (SiftNameSearch) search = sift_name_search_new (text);
  const GArray *functions = self->exhibit != NULL ? self->exhibit->functions : NULL;
  guint n_matches = 0;

  sift_list_box_remove_all (self->list);
  /* Enter takes the first, which for "main" must not be "__libc_start_main". */
  for (int wants_whole = search != NULL; functions != NULL && wants_whole >= 0; wants_whole--)
    for (guint i = 0; i < functions->len && n_matches <= MOST_ROWS; i++)
      {
        const SiftFunctionCost *cost = sift_array_at (functions, SiftFunctionCost, i);

        if (is_whole_name (text, cost->function.name) == wants_whole &&
            (search == NULL || sift_name_search_finds (search, cost->function.name) ||
             sift_name_search_finds (search, sift_path_get_name (cost->function.binary))) &&
            n_matches++ < MOST_ROWS)
          gtk_list_box_append (self->list, new_row (cost, self->exhibit->total));
      }
  gtk_label_set_label (self->footer, n_matches == 0          ? _ ("No selected stack has such a function")
                                     : n_matches > MOST_ROWS ? _ ("By self cost; search to find the others")
                                                             : _ ("By self cost"));
}

/* A popover closes if it grows while it opens. */
static void
prepare_popover (GtkMenuButton *button, gpointer self)
{
  gtk_editable_set_text (SIFT_FUNCTION_PICKER (self)->search, "");
  list_matches (self);
}

static void
pop_down (SiftFunctionPicker *self)
{
  gtk_menu_button_popdown (self->button);
}

static void
on_row_activated (SiftFunctionPicker *self, GtkListBoxRow *row)
{
  const SiftFunctionKey *function = g_object_get_data (G_OBJECT (row), TARGET_KEY);

  pop_down (self);
  gtk_widget_activate_action (GTK_WIDGET (self), "results.view-source", "(sms)", function->name,
                              function->binary);
}

/* Enter can come before the search entry has told of the last letters. */
static void
on_search_done (SiftFunctionPicker *self)
{
  list_matches (self);
  if (gtk_list_box_get_row_at_index (self->list, 0) != NULL)
    on_row_activated (self, gtk_list_box_get_row_at_index (self->list, 0));
}

static void
sift_function_picker_dispose (GObject *object)
{
  SIFT_FUNCTION_PICKER (object)->exhibit = NULL;
  G_OBJECT_CLASS (sift_function_picker_parent_class)->dispose (object);
}

static void
sift_function_picker_class_init (SiftFunctionPickerClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sift_function_picker_dispose;
  gtk_widget_class_set_css_name (widget_class, "functionpicker");
  gtk_widget_class_set_template_from_resource (widget_class,
                                               SIFT_RESOURCE ("source/sift-function-picker.ui"));
  gtk_widget_class_bind_template_child (widget_class, SiftFunctionPicker, button);
  gtk_widget_class_bind_template_child (widget_class, SiftFunctionPicker, title);
  gtk_widget_class_bind_template_child (widget_class, SiftFunctionPicker, search);
  gtk_widget_class_bind_template_child (widget_class, SiftFunctionPicker, list);
  gtk_widget_class_bind_template_child (widget_class, SiftFunctionPicker, footer);
  gtk_widget_class_bind_template_callback (widget_class, list_matches);
  gtk_widget_class_bind_template_callback (widget_class, on_row_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_search_done);
  gtk_widget_class_bind_template_callback (widget_class, pop_down);
}

static void
sift_function_picker_init (SiftFunctionPicker *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_menu_button_set_create_popup_func (self->button, prepare_popover, self, NULL);
  sift_compat_mend_popover (gtk_menu_button_get_popover (self->button));
}

void
sift_function_picker_show (SiftFunctionPicker *self,
                           const SiftExhibit *exhibit,
                           const SiftFunctionKey *function)
{
  g_autofree char *title =
      function != NULL ? sift_function_key_dup_title (function) : g_strdup (C_ ("function", "None"));
  g_autofree char *shorter = sift_fold_function (title, NAME_CHARS);
  g_autofree char *name = g_strdup_printf (_ ("Function: %s"), title);

  self->exhibit = exhibit;
  gtk_label_set_label (self->title, shorter);
  gtk_widget_set_tooltip_text (GTK_WIDGET (gtk_widget_get_first_child (GTK_WIDGET (self->button))), title);
  sift_compat_name_menu_button (GTK_WIDGET (self->button), name);
}

void
sift_function_picker_pop_up (SiftFunctionPicker *self)
{
  gtk_menu_button_popup (self->button);
}
