#include "config.h"

#include "app/source/sift-source-view.h"

#include <glib/gi18n-lib.h>

#include "app/preferences/sift-preferences.h"
#include "app/preferences/sift-settings.h"
#include "app/results/sift-trail-buttons.h"
#include "app/source/sift-code-pane.h"
#include "app/source/sift-editor.h"
#include "app/source/sift-function-picker.h"
#include "app/widgets/sift-widgets.h"

#define SHOW_INSTRUCTIONS_KEY "show-instructions"

struct _SiftSourceView
{
  SiftResultView parent_instance;
  const SiftExhibit *exhibit; /* NULL unless the panes show one */
  SiftCodePane *leader;       /* whose cursor the other follows */
  SiftTrail *trail;           /* of SiftFunctionKeys */
  gboolean must_read_again;
  GtkSourceSearchSettings *search_settings;

  GtkBox *toolbar;
  GtkWidget *trail_buttons;
  SiftFunctionPicker *picker;
  GtkLabel *summary;
  GtkToggleButton *code_button;
  GtkEditable *search;
  SiftCodePane *source_pane;
  SiftCodePane *code_pane;
  GtkLabel *status;
  GMenuModel *menu;
};

G_DEFINE_FINAL_TYPE (SiftSourceView, sift_source_view, SIFT_TYPE_RESULT_VIEW)

static SiftSpotlight *
get_spotlight (SiftSourceView *self)
{
  return sift_result_view_get_spotlight (SIFT_RESULT_VIEW (self));
}

static SiftCodePane *
get_follower (SiftSourceView *self)
{
  return self->leader == self->source_pane ? self->code_pane : self->source_pane;
}

static SiftCodePane *
move_cursor (SiftSourceView *self, SiftCodeSpot spot)
{
  SiftCodePane *pane =
      spot.page == sift_exhibit_get_code_page (self->exhibit) ? self->code_pane : self->source_pane;

  if (sift_code_pane_get_spot (pane).page != spot.page)
    sift_code_pane_show (pane, self->exhibit, spot.page);
  sift_code_pane_go_to (pane, spot.row);
  return pane;
}

static void
describe_cursor (SiftSourceView *self)
{
  SiftCodeSpot spot = sift_code_pane_get_spot (self->leader);
  const SiftCodePage *page = sift_exhibit_get_page (self->exhibit, spot.page);
  guint32 line = spot.row < page->rows->len ? sift_code_page_get_row (page, spot.row)->line : SIFT_NONE;
  g_autofree char *status = sift_exhibit_describe_spot (self->exhibit, spot);

  sift_code_pane_highlight (self->leader, line, TRUE);
  sift_code_pane_highlight (get_follower (self), line, FALSE);
  gtk_label_set_label (self->status, status);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "source.follow",
                                 sift_exhibit_find_jump (self->exhibit, spot).row != SIFT_NONE ||
                                     sift_exhibit_find_callee (self->exhibit, spot) != NULL);
}

static void
on_moved (SiftSourceView *self, SiftCodePane *pane)
{
  SiftCodeSpot mate = sift_exhibit_find_mate (self->exhibit, sift_code_pane_get_spot (pane));

  self->leader = pane;
  if (mate.row != SIFT_NONE)
    move_cursor (self, mate);
  describe_cursor (self);
}

static void
go_to (SiftSourceView *self, SiftCodeSpot spot)
{
  if (spot.row != SIFT_NONE)
    on_moved (self, move_cursor (self, spot));
  else
    gtk_widget_error_bell (GTK_WIDGET (self));
}

static void
arrange_panes (SiftSourceView *self)
{
  const SiftListing *listing = self->exhibit != NULL ? self->exhibit->book->listing : NULL;
  gboolean has_source = listing != NULL && listing->files->len > 0;
  gboolean has_code = listing != NULL && listing->instructions->len > 0;

  gtk_widget_set_sensitive (GTK_WIDGET (self->code_button), has_source && has_code);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "source.edit", has_source);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "source.heat", listing != NULL);
  if (listing == NULL)
    return;
  gtk_widget_set_visible (GTK_WIDGET (self->source_pane), has_source);
  gtk_widget_set_visible (GTK_WIDGET (self->code_pane),
                          has_code && (!has_source || gtk_toggle_button_get_active (self->code_button)));
  if (!gtk_widget_get_visible (GTK_WIDGET (self->leader)))
    self->leader = get_follower (self);
}

static void
on_code_toggled (SiftSourceView *self)
{
  arrange_panes (self);
  if (self->exhibit != NULL)
    on_moved (self, self->leader);
}

/* The file that is shown, if the function still has it, or else its costliest. */
static guint32
choose_file (const SiftExhibit *exhibit, const char *shown)
{
  const GArray *files = exhibit->annotation->files;

  for (guint32 file = 0; file < files->len; file++)
    if (g_strcmp0 (sift_exhibit_get_page (exhibit, file)->file->path, shown) == 0)
      return file;
  return g_array_index (files, guint32, 0);
}

static const SiftSourceFile *
get_shown_file (SiftSourceView *self)
{
  if (self->exhibit == NULL || self->exhibit->book->listing->files->len == 0)
    return NULL;
  return sift_exhibit_get_page (self->exhibit, sift_code_pane_get_spot (self->source_pane).page)->file;
}

static void
fill_panes (SiftSourceView *self, const SiftExhibit *exhibit)
{
  const SiftListing *listing = exhibit->book->listing;
  const SiftSourceFile *shown = get_shown_file (self);
  guint32 line = sift_spotlight_get_line (get_spotlight (self));
  gboolean stays = line == 0 && self->exhibit != NULL &&
                   sift_function_key_matches (self->exhibit->book->listing->function, listing->function);

  self->exhibit = exhibit;
  stays &= listing->files->len > 0
               ? sift_code_pane_show (self->source_pane, exhibit,
                                      choose_file (exhibit, shown != NULL ? shown->path : NULL))
               : sift_code_pane_show (self->source_pane, NULL, 0);
  stays &= sift_code_pane_show (self->code_pane, exhibit, sift_exhibit_get_code_page (exhibit));
  arrange_panes (self);
  sift_spotlight_set_line (get_spotlight (self), 0);
  if (stays)
    describe_cursor (self);
  else
    go_to (self, sift_exhibit_find_start (exhibit, line));
}

static void
show_heading (SiftSourceView *self, const SiftExhibit *exhibit)
{
  const SiftFunctionKey *function = exhibit->book != NULL
                                        ? exhibit->book->listing->function
                                        : sift_spotlight_get_function (get_spotlight (self));
  g_autofree char *costs = exhibit->book != NULL
                               ? sift_exhibit_describe_costs (exhibit, exhibit->annotation->costs)
                               : g_strdup ("");
  g_autofree char *summary = g_strdup_printf (_ ("In all: %s"), costs);

  sift_function_picker_show (self->picker, exhibit, function);
  gtk_label_set_label (self->summary, summary);
}

static void
remember (SiftSourceView *self, const SiftFunctionKey *function)
{
  const SiftFunctionKey *last = sift_trail_get (self->trail);

  if (last == NULL || !sift_function_key_matches (function, last))
    sift_trail_push (self->trail, sift_function_key_dup (function));
  sift_trail_buttons_update (self->trail_buttons, self->trail);
}

static void
show (SiftResultView *view)
{
  SiftSourceView *self = SIFT_SOURCE_VIEW (view);
  const SiftExhibit *exhibit = sift_result_view_get_result (view);
  const SiftListing *listing = exhibit->book != NULL ? exhibit->book->listing : NULL;
  g_autofree char *notes = exhibit->book != NULL ? sift_exhibit_dup_notes (exhibit, SIFT_NONE) : NULL;

  self->must_read_again = FALSE;
  show_heading (self, exhibit);
  if (exhibit->book != NULL)
    remember (self, listing->function);
  if (exhibit->book != NULL && listing->files->len + listing->instructions->len > 0)
    {
      sift_result_view_set_note (view, notes);
      fill_panes (self, exhibit);
      return;
    }
  self->exhibit = NULL;
  sift_code_pane_show (self->source_pane, NULL, 0);
  sift_code_pane_show (self->code_pane, NULL, 0);
  arrange_panes (self);
  sift_result_view_excuse (view, _ ("No Source or Instructions"),
                           exhibit->book != NULL ? notes : exhibit->why_nothing);
}

static gpointer
ask (SiftResultView *view)
{
  SiftSourceView *self = SIFT_SOURCE_VIEW (view);
  const SiftFunctionKey *function = sift_spotlight_get_function (get_spotlight (self));
  const SiftExhibit *last = sift_result_view_get_result (view);
  GSettings *settings = sift_settings_get_shared ();
  SiftExhibitWish wish = {
    function != NULL ? sift_function_key_dup (function) : NULL,
    sift_symbol_paths_copy (sift_session_get_options (sift_result_view_get_session (view))->paths),
    settings != NULL && g_settings_get_boolean (settings, SIFT_INTEL_SYNTAX_KEY),
    last != NULL && last->book != NULL && !self->must_read_again ? sift_code_book_ref (last->book) : NULL,
  };

  return g_memdup2 (&wish, sizeof wish);
}

static void
attach (SiftResultView *view)
{
  g_signal_connect_object (sift_result_view_get_spotlight (view), "function-changed",
                           G_CALLBACK (sift_result_view_invalidate), view, G_CONNECT_SWAPPED);
  if (sift_settings_get_shared () != NULL)
    g_signal_connect_object (sift_settings_get_shared (), "changed::" SIFT_INTEL_SYNTAX_KEY,
                             G_CALLBACK (sift_result_view_invalidate), view, G_CONNECT_SWAPPED);
}

static void
step (gpointer owner, int direction)
{
  SiftSourceView *self = owner;

  if (!sift_trail_can_step (self->trail, direction))
    return;
  sift_trail_step (self->trail, direction);
  sift_spotlight_set_function (get_spotlight (self), sift_trail_get (self->trail));
  sift_trail_buttons_update (self->trail_buttons, self->trail);
}

static void
find (SiftSourceView *self, int direction)
{
  const char *text = gtk_editable_get_text (self->search);
  SiftCodePane *pane = NULL;

  gtk_source_search_settings_set_search_text (self->search_settings, text);
  if (self->exhibit != NULL && *text != '\0')
    pane = sift_code_pane_find (self->leader, direction)          ? self->leader
           : sift_code_pane_find (get_follower (self), direction) ? get_follower (self)
                                                                  : NULL;
  if (pane != NULL)
    on_moved (self, pane);
  sift_widget_set_css_class (GTK_WIDGET (self->search), "error", pane == NULL && *text != '\0');
}

static void
on_search_changed (SiftSourceView *self)
{
  find (self, 0);
}

static void
on_next_match (SiftSourceView *self)
{
  find (self, 1);
}

static void
on_search_stopped (SiftSourceView *self)
{
  gtk_editable_set_text (self->search, "");
  gtk_widget_grab_focus (GTK_WIDGET (self->leader));
}

static void
search (SiftResultView *view)
{
  gtk_widget_grab_focus (GTK_WIDGET (SIFT_SOURCE_VIEW (view)->search));
}

static void
on_find (GtkWidget *widget, const char *action, GVariant *direction)
{
  find (SIFT_SOURCE_VIEW (widget), g_variant_get_int32 (direction));
}

static void
on_step (GtkWidget *widget, const char *action, GVariant *direction)
{
  step (widget, g_variant_get_int32 (direction));
}

static void
on_pick (GtkWidget *widget, const char *action, GVariant *parameter)
{
  sift_function_picker_pop_up (SIFT_SOURCE_VIEW (widget)->picker);
}

static void
on_heat (GtkWidget *widget, const char *action, GVariant *direction)
{
  SiftSourceView *self = SIFT_SOURCE_VIEW (widget);

  go_to (self, sift_exhibit_step_by_heat (self->exhibit, sift_code_pane_get_spot (self->leader),
                                          g_variant_get_int32 (direction)));
}

static void
on_file (GtkWidget *widget, const char *action, GVariant *file)
{
  SiftSourceView *self = SIFT_SOURCE_VIEW (widget);

  if (self->exhibit != NULL && g_variant_get_uint32 (file) < self->exhibit->book->listing->files->len)
    go_to (self, sift_exhibit_find_hottest (self->exhibit, g_variant_get_uint32 (file)));
}

static void
on_follow (GtkWidget *widget, const char *action, GVariant *parameter)
{
  SiftSourceView *self = SIFT_SOURCE_VIEW (widget);
  SiftCodeSpot spot = sift_code_pane_get_spot (self->leader);
  const SiftFunctionKey *callee;

  if (self->exhibit == NULL)
    return;
  if (sift_exhibit_find_jump (self->exhibit, spot).row != SIFT_NONE)
    go_to (self, sift_exhibit_find_jump (self->exhibit, spot));
  else if ((callee = sift_exhibit_find_callee (self->exhibit, spot)) != NULL)
    sift_spotlight_set_function (get_spotlight (self), callee);
}

static void
on_callers (GtkWidget *widget, const char *action, GVariant *parameter)
{
  const SiftExhibit *exhibit = SIFT_SOURCE_VIEW (widget)->exhibit;

  if (exhibit != NULL)
    gtk_widget_activate_action (widget, "results.view-callers", "(sms)",
                                exhibit->book->listing->function->name,
                                exhibit->book->listing->function->binary);
}

static void
on_edit (GtkWidget *widget, const char *action, GVariant *parameter)
{
  SiftSourceView *self = SIFT_SOURCE_VIEW (widget);
  SiftCodeSpot spot = sift_code_pane_get_spot (self->source_pane);
  const SiftCodePage *page = sift_exhibit_get_page (self->exhibit, spot.page);

  sift_editor_open_file (widget, page->file, (guint32) sift_code_page_get_row (page, spot.row)->place);
}

/* Its files may have been edited meanwhile, and another line may be asked for. */
static void
sift_source_view_unmap (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (sift_source_view_parent_class)->unmap (widget);
  SIFT_SOURCE_VIEW (widget)->must_read_again = TRUE;
  sift_result_view_invalidate (SIFT_RESULT_VIEW (widget));
}

static void
sift_source_view_finalize (GObject *object)
{
  sift_trail_free (SIFT_SOURCE_VIEW (object)->trail);
  g_object_unref (SIFT_SOURCE_VIEW (object)->search_settings);
  G_OBJECT_CLASS (sift_source_view_parent_class)->finalize (object);
}

static void
sift_source_view_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), SIFT_TYPE_SOURCE_VIEW);
  G_OBJECT_CLASS (sift_source_view_parent_class)->dispose (object);
}

static void
bind_template (GtkWidgetClass *klass)
{
  g_type_ensure (SIFT_TYPE_CODE_PANE);
  g_type_ensure (SIFT_TYPE_FUNCTION_PICKER);
  gtk_widget_class_set_template_from_resource (klass, SIFT_RESOURCE ("source/sift-source-view.ui"));
  gtk_widget_class_bind_template_child (klass, SiftSourceView, toolbar);
  gtk_widget_class_bind_template_child (klass, SiftSourceView, picker);
  gtk_widget_class_bind_template_child (klass, SiftSourceView, summary);
  gtk_widget_class_bind_template_child (klass, SiftSourceView, code_button);
  gtk_widget_class_bind_template_child (klass, SiftSourceView, search);
  gtk_widget_class_bind_template_child (klass, SiftSourceView, source_pane);
  gtk_widget_class_bind_template_child (klass, SiftSourceView, code_pane);
  gtk_widget_class_bind_template_child (klass, SiftSourceView, status);
  gtk_widget_class_bind_template_child (klass, SiftSourceView, menu);
  gtk_widget_class_bind_template_callback (klass, on_code_toggled);
  gtk_widget_class_bind_template_callback (klass, on_moved);
  gtk_widget_class_bind_template_callback (klass, on_next_match);
  gtk_widget_class_bind_template_callback (klass, on_search_changed);
  gtk_widget_class_bind_template_callback (klass, on_search_stopped);
}

static void
sift_source_view_class_init (SiftSourceViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  SiftResultViewClass *view_class = SIFT_RESULT_VIEW_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sift_source_view_dispose;
  G_OBJECT_CLASS (klass)->finalize = sift_source_view_finalize;
  widget_class->unmap = sift_source_view_unmap;
  view_class->analyzer = sift_exhibit_analyzer;
  view_class->needs_event = TRUE;
  view_class->attach = attach;
  view_class->ask = ask;
  view_class->show = show;
  view_class->search = search;

  bind_template (widget_class);
  gtk_widget_class_install_action (widget_class, "source.callers", NULL, on_callers);
  gtk_widget_class_install_action (widget_class, "source.edit", NULL, on_edit);
  gtk_widget_class_install_action (widget_class, "source.file", "u", on_file);
  gtk_widget_class_install_action (widget_class, "source.find", "i", on_find);
  gtk_widget_class_install_action (widget_class, "source.follow", NULL, on_follow);
  gtk_widget_class_install_action (widget_class, "source.heat", "i", on_heat);
  gtk_widget_class_install_action (widget_class, "source.pick", NULL, on_pick);
  gtk_widget_class_install_action (widget_class, "source.step", "i", on_step);
}

static void
sift_source_view_init (SiftSourceView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->leader = self->source_pane;
  self->trail = sift_trail_new (g_free);
  self->trail_buttons = sift_trail_buttons_new (GTK_WIDGET (self), step);
  gtk_box_prepend (self->toolbar, self->trail_buttons);
  self->search_settings = g_object_new (GTK_SOURCE_TYPE_SEARCH_SETTINGS, "wrap-around", TRUE, NULL);
  sift_code_pane_set_up (self->source_pane, _ ("Source Lines"), self->search_settings, self->menu);
  sift_code_pane_set_up (self->code_pane, _ ("Machine Code"), self->search_settings, self->menu);
  arrange_panes (self);
  if (sift_settings_get_shared () != NULL)
    g_settings_bind (sift_settings_get_shared (), SHOW_INSTRUCTIONS_KEY, self->code_button, "active",
                     G_SETTINGS_BIND_DEFAULT | G_SETTINGS_BIND_NO_SENSITIVITY);
}
