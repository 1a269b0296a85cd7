#include "config.h"

#include "app/flame/sift-flame-saving.h"

#include <glib/gi18n-lib.h>

#include "app/export/sift-export-plan.h"
#include "app/flame/sift-flame-png.h"
#include "app/session/sift-work.h"
#include "app/widgets/sift-compat.h"
#include "app/widgets/sift-widgets.h"
#include "export/sift-svg-writer.h"
#include "util/sift-text.h"

/* The window keeps the Saving while the chooser is open. */
#define SAVING_KEY "sift-flame-saving"

typedef struct
{
  SiftAnalysisInput *input;
  SiftFlameGraph *graph;
  guint32 widened;
  SiftFlameLook look;
  SiftFunctionKey *function;
  PangoFontDescription *font;
  gboolean is_png;
  char *path;
  GtkWidget *toasts; /* weak, and for the main thread alone */
} Saving;

static void
free_saving (gpointer data)
{
  Saving *self = data;

  g_clear_weak_pointer (&self->toasts);
  sift_flame_graph_unref (self->graph);
  sift_analysis_input_unref (self->input);
  pango_font_description_free (self->font);
  g_free (self->function);
  g_free (self->path);
  g_free (self);
}

static gboolean
write_picture (const Saving *self, SiftOutput *output, const char *title, GError **error)
{
  g_autoptr (SiftFlameRows) rows = NULL;

  if (!self->is_png)
    return sift_svg_write_graph (output, title, self->graph, self->widened, error);
  rows = sift_flame_look_lay_out (&self->look, self->graph->tree, self->widened);
  return sift_flame_write_png (
      output, title, &(SiftFlameScene){ self->look, self->graph, rows, self->function }, self->font, error);
}

static gpointer
save (gpointer data, GError **error)
{
  const Saving *self = data;
  const SiftOverview *overview = self->input->overview;
  const SiftOverview *earlier = self->input->basis != NULL ? self->input->basis->overview : overview;
  g_autofree char *title = g_strjoin (" → ", sift_path_get_name (earlier->path),
                                      earlier != overview ? sift_path_get_name (overview->path) : NULL, NULL);
  g_autoptr (SiftOutput) output =
      sift_output_open_for_both (self->path, sift_import_get_source (earlier->import),
                                 sift_import_get_source (overview->import), 0, error);

  if (output == NULL || !write_picture (self, output, title, error) ||
      !sift_output_commit (output, NULL, error))
    return NULL;
  return data;
}

static AdwToast *
new_toast (const char *path)
{
  g_autofree char *name = sift_dup_printable (sift_path_get_name (path));
  g_autofree char *title = g_markup_printf_escaped (_ ("Saved “%s”"), name);
  AdwToast *toast = adw_toast_new (title);

  sift_toast_offer_folder (toast, path);
  return toast;
}

static void
on_saved (GObject *source, GAsyncResult *result, gpointer data)
{
  Saving *self = data;
  g_autoptr (GError) error = NULL;
  gboolean is_saved = sift_work_finish (result, &error) != NULL;
  GtkRoot *window = self->toasts != NULL ? gtk_widget_get_root (self->toasts) : NULL;

  if (!is_saved)
    {
      g_autofree char *reason = sift_dup_printable (error->message);

      sift_compat_alert (GTK_WINDOW (window), _ ("Cannot Save the Flame Graph"), reason);
    }
  else if (window != NULL)
    sift_show_toast (self->toasts, new_toast (self->path));
  free_saving (self);
  g_application_release (g_application_get_default ());
}

static void
keep (gpointer data)
{
}

static gboolean
is_png (const char *name, gboolean otherwise)
{
  g_autofree char *lower = g_ascii_strdown (name, -1);

  return g_str_has_suffix (lower, ".png") || (otherwise && !g_str_has_suffix (lower, ".svg"));
}

static void
on_chosen (GtkWindow *window, GListModel *files)
{
  g_autoptr (GFile) file = g_list_model_get_item (files, 0);
  Saving *self = g_object_steal_data (G_OBJECT (window), SAVING_KEY);

  if ((self->path = g_file_get_path (file)) == NULL)
    {
      sift_compat_alert (window, _ ("Cannot Save the Flame Graph"),
                         _ ("That place is not on this computer; choose a local folder"));
      free_saving (self);
      return;
    }
  self->is_png = is_png (self->path, self->is_png);
  /* Closing the last window must not leave half a file. */
  g_application_hold (g_application_get_default ());
  sift_work_async (&(SiftWork){ save, keep }, self, NULL, on_saved, self);
}

void
sift_flame_save (SiftFlameCanvas *canvas, SiftAnalysisInput *input, const char *name)
{
  GtkWidget *widget = GTK_WIDGET (canvas);
  GtkWindow *window = GTK_WINDOW (gtk_widget_get_root (widget));
  const SiftFlameScene *scene = sift_flame_canvas_get_scene (canvas);
  g_autofree char *folder = sift_export_suggest_folder (input->overview);
  Saving *self = g_new (Saving, 1);

  *self = (Saving){
    .input = sift_analysis_input_ref (input),
    .graph = sift_flame_graph_ref ((SiftFlameGraph *) scene->graph),
    .widened = scene->rows->widened,
    .look = scene->look,
    .function = scene->function != NULL ? sift_function_key_dup (scene->function) : NULL,
    .font = pango_font_description_copy (
        pango_context_get_font_description (gtk_widget_get_pango_context (widget))),
    .is_png = is_png (name, FALSE),
  };
  g_set_weak_pointer (&self->toasts, gtk_widget_get_ancestor (widget, ADW_TYPE_TOAST_OVERLAY));
  g_object_set_data_full (G_OBJECT (window), SAVING_KEY, self, free_saving);
  sift_compat_choose_target (window, folder, name, on_chosen);
}
