#include "config.h"

#include "app/record/sift-record-monitor.h"

#include <glib/gi18n-lib.h>

#include "app/widgets/sift-widgets.h"
#include "util/sift-text.h"

struct _SiftRecordMonitor
{
  GtkBox parent_instance;
  SiftRecordRun *run;
  GString *shown;    /* what the buffer holds */
  guint64 n_dropped; /* the bytes of output before that */
  gboolean follows;  /* the view stays at the end */

  GtkWidget *light;
  GtkLabel *elapsed;
  GtkLabel *size;
  GtkLabel *path;
  GtkTextView *output;
  GtkWidget *no_output;
  GtkAdjustment *scroll; /* the view's */
  GtkAdjustment *bar;
  guint bar_id;
};

G_DEFINE_FINAL_TYPE (SiftRecordMonitor, sift_record_monitor, GTK_TYPE_BOX)

static char *
format_clock (guint64 ns)
{
  guint seconds = (guint) (ns / SIFT_NS_PER_SECOND);

  return seconds < 3600 ? g_strdup_printf ("%u:%02u", seconds / 60, seconds % 60)
                        : g_strdup_printf ("%u:%02u:%02u", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

static void
delete_shown (SiftRecordMonitor *self, gsize start, gsize end)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (self->output);
  GtkTextIter first, last;

  if (start == end)
    return;
  gtk_text_buffer_get_iter_at_offset (buffer, &first, (int) g_utf8_strlen (self->shown->str, (gssize) start));
  gtk_text_buffer_get_iter_at_offset (buffer, &last, (int) g_utf8_strlen (self->shown->str, (gssize) end));
  gtk_text_buffer_delete (buffer, &first, &last);
  g_string_erase (self->shown, (gssize) start, (gssize) (end - start));
}

/* Only what has changed, so that a selection stays, and little is laid out again. */
static void
show_output (SiftRecordMonitor *self)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (self->output);
  guint64 n_dropped;
  const char *text = sift_record_run_read_output (self->run, &n_dropped);
  const char *shown;
  gsize n_same = 0;
  GtkTextIter end;

  /* Whole lines are dropped and only the last is rewritten, so this cuts between lines or takes all. */
  if (n_dropped > self->n_dropped)
    {
      gsize length = MIN (n_dropped - self->n_dropped, self->shown->len);

      delete_shown (self, 0, length > 0 && self->shown->str[length - 1] == '\n' ? length : self->shown->len);
    }
  self->n_dropped = n_dropped;

  shown = self->shown->str;
  while (shown[n_same] != '\0' && shown[n_same] == text[n_same])
    n_same++;
  while (n_same > 0 && (text[n_same] & 0xc0) == 0x80)
    n_same--;
  delete_shown (self, n_same, self->shown->len);
  gtk_text_buffer_get_end_iter (buffer, &end);
  gtk_text_buffer_insert (buffer, &end, text + n_same, -1);
  g_string_append (self->shown, text + n_same);
  gtk_widget_set_visible (self->no_output, self->shown->len == 0);
}

void
sift_record_monitor_show (SiftRecordMonitor *self, SiftRecordRun *run)
{
  gboolean has_file = sift_record_run_has_file (run);
  guint64 ns = sift_record_run_get_elapsed_ns (run);
  gboolean was_brief = sift_record_run_get_state (run) == SIFT_RUN_ENDED && ns < 60 * SIFT_NS_PER_SECOND;
  g_autofree char *elapsed = was_brief ? sift_format_duration (ns) : format_clock (ns);
  g_autofree char *size = g_format_size (sift_record_run_measure_file (run));
  g_autofree char *path = sift_dup_folder_label (sift_record_run_get_plan (run)->path);

  if (g_set_object (&self->run, run))
    {
      delete_shown (self, 0, self->shown->len);
      self->n_dropped = 0;
      self->follows = TRUE;
    }
  gtk_widget_set_visible (self->light, sift_record_run_get_state (run) == SIFT_RUN_RECORDING);
  gtk_label_set_label (self->elapsed, elapsed);
  gtk_label_set_label (self->size, has_file ? size : "—");
  gtk_label_set_label (self->path, has_file ? path : _ ("No file was kept"));
  show_output (self);
}

void
sift_record_monitor_focus_output (SiftRecordMonitor *self)
{
  gtk_widget_grab_focus (GTK_WIDGET (self->output));
}

static void
on_bar_moved (SiftRecordMonitor *self)
{
  self->follows = FALSE;
  gtk_adjustment_set_value (self->scroll, gtk_adjustment_get_value (self->bar));
}

static void
move_bar (gpointer user_data)
{
  SiftRecordMonitor *self = user_data;
  double page = gtk_adjustment_get_page_size (self->scroll);

  /* The view may have put itself back since. */
  if (self->follows)
    gtk_adjustment_set_value (self->scroll, gtk_adjustment_get_upper (self->scroll));
  g_signal_handlers_block_by_func (self->bar, on_bar_moved, self);
  gtk_adjustment_configure (self->bar, gtk_adjustment_get_value (self->scroll), 0,
                            gtk_adjustment_get_upper (self->scroll), page / 10, page, page);
  g_signal_handlers_unblock_by_func (self->bar, on_bar_moved, self);
  self->bar_id = 0;
}

/* Not at once: a text view changes its adjustment amid a frame, which leaves a scrollbar without a place. */
static void
move_bar_soon (SiftRecordMonitor *self)
{
  if (self->bar_id == 0 && self->bar != NULL)
    self->bar_id = g_idle_add_once (move_bar, self);
}

static void
follow (SiftRecordMonitor *self)
{
  move_bar_soon (self);
  if (self->follows && self->scroll != NULL)
    gtk_adjustment_set_value (self->scroll, gtk_adjustment_get_upper (self->scroll));
}

/* Scrolling up stops following. The view also moves by itself, so only the user's own ways count. */
static gboolean
on_wheel (SiftRecordMonitor *self, double dx, double dy)
{
  self->follows &= dy >= 0 || gtk_adjustment_get_value (self->scroll) == 0;
  return FALSE;
}

static gboolean
on_key (SiftRecordMonitor *self, guint keyval)
{
  return on_wheel (self, 0,
                   keyval == GDK_KEY_Up || keyval == GDK_KEY_Page_Up || keyval == GDK_KEY_Home ? -1 : 0);
}

static void
on_pressed (SiftRecordMonitor *self)
{
  on_wheel (self, 0, -1);
}

static void
on_edge_reached (SiftRecordMonitor *self, GtkPositionType edge)
{
  self->follows |= edge == GTK_POS_BOTTOM;
}

static void
sift_record_monitor_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), SIFT_TYPE_RECORD_MONITOR);
  g_clear_handle_id (&SIFT_RECORD_MONITOR (object)->bar_id, g_source_remove);
  g_clear_object (&SIFT_RECORD_MONITOR (object)->run);
  G_OBJECT_CLASS (sift_record_monitor_parent_class)->dispose (object);
}

static void
sift_record_monitor_finalize (GObject *object)
{
  g_string_free (SIFT_RECORD_MONITOR (object)->shown, TRUE);
  G_OBJECT_CLASS (sift_record_monitor_parent_class)->finalize (object);
}

static void
sift_record_monitor_class_init (SiftRecordMonitorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sift_record_monitor_dispose;
  G_OBJECT_CLASS (klass)->finalize = sift_record_monitor_finalize;

  gtk_widget_class_set_css_name (widget_class, "recordmonitor");
  gtk_widget_class_set_template_from_resource (widget_class, SIFT_RESOURCE ("record/sift-record-monitor.ui"));
  gtk_widget_class_bind_template_child (widget_class, SiftRecordMonitor, light);
  gtk_widget_class_bind_template_child (widget_class, SiftRecordMonitor, elapsed);
  gtk_widget_class_bind_template_child (widget_class, SiftRecordMonitor, size);
  gtk_widget_class_bind_template_child (widget_class, SiftRecordMonitor, path);
  gtk_widget_class_bind_template_child (widget_class, SiftRecordMonitor, output);
  gtk_widget_class_bind_template_child (widget_class, SiftRecordMonitor, no_output);
  gtk_widget_class_bind_template_child (widget_class, SiftRecordMonitor, scroll);
  gtk_widget_class_bind_template_child (widget_class, SiftRecordMonitor, bar);
  gtk_widget_class_bind_template_callback (widget_class, move_bar_soon);
  gtk_widget_class_bind_template_callback (widget_class, on_bar_moved);
  gtk_widget_class_bind_template_callback (widget_class, follow);
  gtk_widget_class_bind_template_callback (widget_class, on_wheel);
  gtk_widget_class_bind_template_callback (widget_class, on_key);
  gtk_widget_class_bind_template_callback (widget_class, on_pressed);
  gtk_widget_class_bind_template_callback (widget_class, on_edge_reached);
}

static void
sift_record_monitor_init (SiftRecordMonitor *self)
{
  self->shown = g_string_new (NULL);
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_text_buffer_set_enable_undo (gtk_text_view_get_buffer (self->output), FALSE);
}
