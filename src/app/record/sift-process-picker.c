#include "config.h"

#include "app/record/sift-process-picker.h"

#include <glib/gi18n-lib.h>

#include "app/session/sift-work.h"
#include "app/widgets/sift-row-pool.h"
#include "app/widgets/sift-widgets.h"
#include "record/sift-live-process.h"

#define POSITION_KEY "sift-position"

struct _SiftProcessPicker
{
  GtkBox parent_instance;
  GArray *processes; /* SiftLiveProcess; NULL at first */
  GPtrArray *shown;  /* into those */
  GArray *picks;
  gboolean lists_foreign;
  gboolean is_binding;
  GCancellable *listing;

  GtkEditable *search;
  SiftRowPool *pool;
  GtkWidget *empty;
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE (SiftProcessPicker, sift_process_picker, GTK_TYPE_BOX)

static guint32
find_pick (SiftProcessPicker *self, SiftProcessId id)
{
  for (guint32 i = 0; i < self->picks->len; i++)
    if (sift_array_at (self->picks, SiftProcessId, i)->pid == id.pid &&
        sift_array_at (self->picks, SiftProcessId, i)->start_ticks == id.start_ticks)
      return i;
  return SIFT_NONE;
}

static guint32
get_position (gpointer row)
{
  return GPOINTER_TO_UINT (g_object_get_data (row, POSITION_KEY));
}

static void
toggle (SiftProcessPicker *self, guint32 position)
{
  const SiftLiveProcess *process = g_ptr_array_index (self->shown, position);
  guint32 pick = find_pick (self, process->id);

  if (pick == SIFT_NONE)
    sift_array_add (self->picks, &process->id);
  else
    g_array_remove_index (self->picks, pick);
  g_signal_emit (self, changed_signal, 0);
}

static void
on_toggled (SiftProcessPicker *self, GtkWidget *row)
{
  if (!self->is_binding && get_position (row) < self->shown->len)
    toggle (self, get_position (row));
}

static GtkWidget *
new_row (gpointer owner)
{
  static const char *const dim[] = { "dim-label", "numeric", NULL };
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 8));
  GtkWidget *row = g_object_new (GTK_TYPE_CHECK_BUTTON, "child", box, NULL);

  gtk_widget_set_hexpand (GTK_WIDGET (box), TRUE);
  gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, NULL));
  gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE, "ellipsize",
                                     PANGO_ELLIPSIZE_END, "max-width-chars", 1, "css-classes", dim, NULL));
  gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "css-classes", dim + 1, NULL));
  gtk_box_append (box,
                  g_object_new (GTK_TYPE_LABEL, "xalign", 1.0, "width-chars", 6, "css-classes", dim, NULL));
  g_signal_connect_swapped (row, "toggled", G_CALLBACK (on_toggled), owner);
  return row;
}

static void
bind_row (gpointer owner, GtkWidget *row, guint32 position)
{
  SiftProcessPicker *self = owner;
  const SiftLiveProcess *process = g_ptr_array_index (self->shown, position);
  g_autofree char *pid = g_strdup_printf ("%d", process->id.pid);
  g_autofree char *name = g_strdup_printf ("%s (%s)", process->name, pid);
  g_autofree char *share = g_strdup_printf ("%.0f %%", 100 * process->cpu_share);
  const char *arguments = process->command_line + strcspn (process->command_line, " ");
  const char *texts[] = { process->name, arguments, process->cpu_share > 0 ? share : "", pid };
  GtkWidget *label = gtk_widget_get_first_child (gtk_check_button_get_child (GTK_CHECK_BUTTON (row)));

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++, label = gtk_widget_get_next_sibling (label))
    gtk_label_set_label (GTK_LABEL (label), texts[i]);
  gtk_widget_set_tooltip_text (row, process->command_line);
  sift_set_accessible_name (row, name);
  g_object_set_data (G_OBJECT (row), POSITION_KEY, GUINT_TO_POINTER (position));
  self->is_binding = TRUE;
  gtk_check_button_set_active (GTK_CHECK_BUTTON (row), find_pick (self, process->id) != SIFT_NONE);
  self->is_binding = FALSE;
}

/* The ticked ones come first, where they can be found again. */
static void
show_matches (SiftProcessPicker *self)
{
  g_autofree char *text = g_utf8_strdown (gtk_editable_get_text (self->search), -1);
  g_auto (GStrv) words = g_strsplit (text, " ", -1);
  int n_picked = 0;

  g_ptr_array_set_size (self->shown, 0);
  for (guint i = 0; self->processes != NULL && i < self->processes->len; i++)
    {
      SiftLiveProcess *process = sift_array_at (self->processes, SiftLiveProcess, i);

      if (sift_live_process_matches (process, words))
        g_ptr_array_insert (self->shown, find_pick (self, process->id) != SIFT_NONE ? n_picked++ : -1,
                            process);
    }
  sift_row_pool_refill (self->pool, self->shown->len);
  sift_row_pool_scroll_to_top (self->pool, 0);
  gtk_widget_set_visible (self->empty, self->processes != NULL && self->shown->len == 0);
}

static void
drop_ended_picks (SiftProcessPicker *self)
{
  for (guint i = self->picks->len; i-- > 0;)
    {
      g_autofree char *name = sift_process_id_dup_name (*sift_array_at (self->picks, SiftProcessId, i));

      if (name != NULL)
        continue;
      g_array_remove_index (self->picks, i);
      g_signal_emit (self, changed_signal, 0);
    }
}

static void
on_listed (GObject *source, GAsyncResult *result, gpointer user_data)
{
  GArray *processes = sift_work_finish (result, NULL);
  SiftProcessPicker *self = user_data;

  if (processes == NULL)
    return;
  g_clear_pointer (&self->processes, g_array_unref);
  self->processes = processes;
  show_matches (self);
  drop_ended_picks (self);
}

static gpointer
list_processes (gpointer lists_foreign, GError **error)
{
  return sift_list_live_processes (*(gboolean *) lists_foreign);
}

static void
refresh (SiftProcessPicker *self)
{
  sift_work_async (&(SiftWork){ list_processes, g_free, (GDestroyNotify) g_array_unref },
                   g_memdup2 (&self->lists_foreign, sizeof self->lists_foreign),
                   sift_work_renew (&self->listing), on_listed, self);
}

static void
on_search_activated (SiftProcessPicker *self)
{
  if (self->shown->len == 0)
    return;
  if (find_pick (self, ((SiftLiveProcess *) g_ptr_array_index (self->shown, 0))->id) == SIFT_NONE)
    toggle (self, 0);
  show_matches (self);
}

static gboolean
on_search_key (SiftProcessPicker *self, guint keyval)
{
  if (keyval == GDK_KEY_Escape && *gtk_editable_get_text (self->search) != '\0')
    gtk_editable_set_text (self->search, "");
  else if (keyval == GDK_KEY_Escape)
    gtk_widget_activate_action (GTK_WIDGET (self), "window.close", NULL);
  else if (keyval == GDK_KEY_Down && self->shown->len > 0)
    sift_row_pool_focus (self->pool, 0);
  else
    return FALSE;
  return TRUE;
}

/* Arrows move within the list, and Tab leaves it. */
static gboolean
on_list_key (SiftProcessPicker *self, guint keyval)
{
  GtkWidget *row = gtk_widget_get_focus_child (GTK_WIDGET (self->pool));
  guint32 position = row != NULL ? get_position (row) : 0;
  guint32 next = sift_row_pool_follow_key (self->pool, position, keyval);

  if (keyval == GDK_KEY_ISO_Left_Tab || (keyval == GDK_KEY_Up && position == 0))
    sift_process_picker_focus_search (self);
  else if (keyval == GDK_KEY_Tab)
    {
      gtk_widget_set_can_focus (GTK_WIDGET (self->pool), FALSE);
      gtk_widget_child_focus (GTK_WIDGET (gtk_widget_get_root (GTK_WIDGET (self))), GTK_DIR_TAB_FORWARD);
      gtk_widget_set_can_focus (GTK_WIDGET (self->pool), TRUE);
    }
  else if (next != SIFT_NONE)
    sift_row_pool_focus (self->pool, next);
  else
    return FALSE;
  return TRUE;
}

static void
sift_process_picker_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (sift_process_picker_parent_class)->map (widget);
  refresh (SIFT_PROCESS_PICKER (widget));
}

static void
sift_process_picker_unmap (GtkWidget *widget)
{
  sift_work_stop (&SIFT_PROCESS_PICKER (widget)->listing);
  GTK_WIDGET_CLASS (sift_process_picker_parent_class)->unmap (widget);
}

static void
sift_process_picker_dispose (GObject *object)
{
  sift_work_stop (&SIFT_PROCESS_PICKER (object)->listing);
  gtk_widget_dispose_template (GTK_WIDGET (object), SIFT_TYPE_PROCESS_PICKER);
  G_OBJECT_CLASS (sift_process_picker_parent_class)->dispose (object);
}

static void
sift_process_picker_finalize (GObject *object)
{
  SiftProcessPicker *self = SIFT_PROCESS_PICKER (object);

  g_clear_pointer (&self->processes, g_array_unref);
  g_ptr_array_unref (self->shown);
  g_array_unref (self->picks);
  G_OBJECT_CLASS (sift_process_picker_parent_class)->finalize (object);
}

static void
sift_process_picker_class_init (SiftProcessPickerClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sift_process_picker_dispose;
  G_OBJECT_CLASS (klass)->finalize = sift_process_picker_finalize;
  widget_class->map = sift_process_picker_map;
  widget_class->unmap = sift_process_picker_unmap;
  changed_signal = g_signal_new ("changed", SIFT_TYPE_PROCESS_PICKER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 0);

  g_type_ensure (SIFT_TYPE_ROW_POOL);
  gtk_widget_class_set_css_name (widget_class, "processpicker");
  gtk_widget_class_set_template_from_resource (widget_class, SIFT_RESOURCE ("record/sift-process-picker.ui"));
  gtk_widget_class_bind_template_child (widget_class, SiftProcessPicker, search);
  gtk_widget_class_bind_template_child (widget_class, SiftProcessPicker, pool);
  gtk_widget_class_bind_template_child (widget_class, SiftProcessPicker, empty);
  gtk_widget_class_bind_template_callback (widget_class, show_matches);
  gtk_widget_class_bind_template_callback (widget_class, refresh);
  gtk_widget_class_bind_template_callback (widget_class, on_search_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_search_key);
  gtk_widget_class_bind_template_callback (widget_class, on_list_key);
}

static void
sift_process_picker_init (SiftProcessPicker *self)
{
  self->shown = g_ptr_array_new ();
  self->picks = sift_array_new (SiftProcessId);
  gtk_widget_init_template (GTK_WIDGET (self));
  sift_row_pool_attach (self->pool, new_row, bind_row, self);
}

GArray *
sift_process_picker_get_picks (SiftProcessPicker *self)
{
  return self->picks;
}

void
sift_process_picker_set_picks (SiftProcessPicker *self, const GArray *picks)
{
  g_array_append_vals (g_array_set_size (self->picks, 0), picks->data, picks->len);
  show_matches (self);
}

void
sift_process_picker_set_lists_foreign (SiftProcessPicker *self, gboolean lists_foreign)
{
  gboolean is_new = self->lists_foreign != lists_foreign;

  self->lists_foreign = lists_foreign;
  if (is_new && gtk_widget_get_mapped (GTK_WIDGET (self)))
    refresh (self);
}

void
sift_process_picker_focus_search (SiftProcessPicker *self)
{
  gtk_widget_grab_focus (GTK_WIDGET (self->search));
}
