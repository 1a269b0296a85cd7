#include "config.h"

#include "app/source/sift-code-pane.h"

#include <glib/gi18n-lib.h>

#include "app/source/sift-code-margin.h"
#include "app/widgets/sift-compat.h"
#include "app/widgets/sift-widgets.h"
#include "util/sift-text.h"

#define MOST_TRIES 1000 /* frames */
#define MATE_OPACITY 0.13f
#define CURSOR_OPACITY 0.27f

struct _SiftCodePane
{
  GtkBox parent_instance;
  const SiftExhibit *exhibit;
  guint32 page;
  char *text;
  gboolean is_steered; /* the cursor moves by our own doing */
  guint32 told_row;
  guint revealing;
  guint n_tries;
  gboolean is_new; /* the cursor belongs in the middle, even if it is in sight */

  GtkSourceBuffer *buffer;
  GtkSourceSearchContext *search;
  GtkTextTag *inks[SIFT_N_INKS];
  GtkTextTag *mate_tag;
  GtkTextTag *cursor_tag;
  SiftCodeMargin *margins[SIFT_N_MARGINS];

  GtkLabel *note;
  GtkWidget *header;
  GtkWidget *inclusive_title;
  GtkWidget *self_title;
  GtkLabel *title;
  GtkMenuButton *files_button;
  GtkTextView *view;
};

static guint moved_signal;

G_DEFINE_FINAL_TYPE (SiftCodePane, sift_code_pane, GTK_TYPE_BOX)

static GtkTextBuffer *
get_buffer (SiftCodePane *self)
{
  return GTK_TEXT_BUFFER (self->buffer);
}

static GtkTextIter
get_row_start (SiftCodePane *self, guint32 row)
{
  GtkTextIter iter;

  gtk_text_buffer_get_iter_at_line (get_buffer (self), &iter, (int) row);
  return iter;
}

SiftCodeSpot
sift_code_pane_get_spot (SiftCodePane *self)
{
  GtkTextIter iter;

  gtk_text_buffer_get_iter_at_mark (get_buffer (self), &iter, gtk_text_buffer_get_insert (get_buffer (self)));
  return (SiftCodeSpot){ self->page, (guint32) gtk_text_iter_get_line (&iter) };
}

static void
tell_move (SiftCodePane *self)
{
  self->told_row = sift_code_pane_get_spot (self).row;
  if (!self->is_steered && self->exhibit != NULL)
    g_signal_emit (self, moved_signal, 0);
}

static void
on_cursor_moved (SiftCodePane *self)
{
  if (sift_code_pane_get_spot (self).row != self->told_row)
    tell_move (self);
}

/* The menu is about the row under the pointer, and so is a click in the margin. */
static void
on_pressed (SiftCodePane *self, int n_presses, double x, double y, GtkGestureSingle *gesture)
{
  gboolean is_in_margin =
      x < gtk_widget_get_width (gtk_text_view_get_gutter (self->view, GTK_TEXT_WINDOW_LEFT));
  gboolean wants_menu = gtk_gesture_single_get_current_button (gesture) == GDK_BUTTON_SECONDARY;
  GtkTextIter iter;
  int buffer_y;

  if (!is_in_margin && (!wants_menu || gtk_text_buffer_get_has_selection (get_buffer (self))))
    return;
  gtk_text_view_window_to_buffer_coords (self->view, GTK_TEXT_WINDOW_WIDGET, 0, (int) y, NULL, &buffer_y);
  gtk_text_view_get_line_at_y (self->view, &iter, buffer_y, NULL);
  gtk_text_buffer_place_cursor (get_buffer (self), &iter);
  gtk_widget_grab_focus (GTK_WIDGET (self->view));
}

static void
take_colors (SiftCodePane *self)
{
  static const char *const styles[SIFT_N_INKS] = {
    [SIFT_INK_MNEMONIC] = "def:type", [SIFT_INK_TARGET] = "def:function", [SIFT_INK_REMARK] = "def:comment"
  };
  GtkSourceStyleScheme *scheme = gtk_source_style_scheme_manager_get_scheme (
      gtk_source_style_scheme_manager_get_default (),
      adw_style_manager_get_dark (adw_style_manager_get_default ()) ? "Adwaita-dark" : "Adwaita");
  GdkRGBA accent = sift_compat_get_named_color (GTK_WIDGET (self), "accent_bg_color");
  GdkRGBA mate = sift_fade (accent, MATE_OPACITY);
  GdkRGBA cursor = sift_fade (accent, CURSOR_OPACITY);

  gtk_source_buffer_set_style_scheme (self->buffer, scheme);
  for (SiftCodeInk ink = 0; ink < SIFT_N_INKS && scheme != NULL; ink++)
    if (styles[ink] != NULL)
      gtk_source_style_apply (gtk_source_style_scheme_get_style (scheme, styles[ink]), self->inks[ink]);
  g_object_set (self->inks[SIFT_INK_MNEMONIC], "weight-set", FALSE, NULL);
  g_object_set (self->inks[SIFT_INK_HEADING], "weight", PANGO_WEIGHT_BOLD, NULL);
  g_object_set (self->mate_tag, "paragraph-background-rgba", &mate, NULL);
  g_object_set (self->cursor_tag, "paragraph-background-rgba", &cursor, NULL);
}

static gboolean
sift_code_pane_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (SIFT_CODE_PANE (widget)->view));
}

static void
sift_code_pane_dispose (GObject *object)
{
  SiftCodePane *self = SIFT_CODE_PANE (object);
  g_autoptr (GObject) view = self->view != NULL ? g_object_ref (G_OBJECT (self->view)) : NULL;

  self->exhibit = NULL;
  g_clear_object (&self->search);
  /* A gutter does not free what is still in it. */
  for (SiftMarginKind kind = 0; kind < SIFT_N_MARGINS; kind++)
    if (self->margins[kind] != NULL)
      gtk_source_gutter_remove (
          gtk_source_view_get_gutter (GTK_SOURCE_VIEW (self->view), GTK_TEXT_WINDOW_LEFT),
          GTK_SOURCE_GUTTER_RENDERER (g_steal_pointer (&self->margins[kind])));
  gtk_widget_dispose_template (GTK_WIDGET (self), SIFT_TYPE_CODE_PANE);
  G_OBJECT_CLASS (sift_code_pane_parent_class)->dispose (object);
  /* In GtkSourceView 5.6 a gutter that was drawn and its view keep each other, and the whole text. */
  if (view != NULL)
    g_object_run_dispose (view);
}

static void
sift_code_pane_finalize (GObject *object)
{
  g_object_unref (SIFT_CODE_PANE (object)->buffer);
  g_free (SIFT_CODE_PANE (object)->text);
  G_OBJECT_CLASS (sift_code_pane_parent_class)->finalize (object);
}

static void
sift_code_pane_class_init (SiftCodePaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sift_code_pane_dispose;
  G_OBJECT_CLASS (klass)->finalize = sift_code_pane_finalize;
  widget_class->grab_focus = sift_code_pane_grab_focus;
  moved_signal =
      g_signal_new ("moved", SIFT_TYPE_CODE_PANE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);

  gtk_source_init ();
  gtk_widget_class_set_css_name (widget_class, "codepane");
  gtk_widget_class_set_template_from_resource (widget_class, SIFT_RESOURCE ("source/sift-code-pane.ui"));
  gtk_widget_class_bind_template_child (widget_class, SiftCodePane, note);
  gtk_widget_class_bind_template_child (widget_class, SiftCodePane, header);
  gtk_widget_class_bind_template_child (widget_class, SiftCodePane, inclusive_title);
  gtk_widget_class_bind_template_child (widget_class, SiftCodePane, self_title);
  gtk_widget_class_bind_template_child (widget_class, SiftCodePane, title);
  gtk_widget_class_bind_template_child (widget_class, SiftCodePane, files_button);
  gtk_widget_class_bind_template_child (widget_class, SiftCodePane, view);
  gtk_widget_class_bind_template_callback (widget_class, on_pressed);
  gtk_widget_class_bind_template_callback (widget_class, tell_move);
}

static void
add_margin (SiftCodePane *self, SiftMarginKind kind, GtkWidget *title)
{
  g_autoptr (GtkSizeGroup) widths = gtk_size_group_new (GTK_SIZE_GROUP_HORIZONTAL);

  self->margins[kind] = sift_code_margin_new (kind);
  gtk_source_gutter_insert (gtk_source_view_get_gutter (GTK_SOURCE_VIEW (self->view), GTK_TEXT_WINDOW_LEFT),
                            GTK_SOURCE_GUTTER_RENDERER (self->margins[kind]), (int) kind);
  if (title == NULL)
    return;
  gtk_size_group_add_widget (widths, title);
  gtk_size_group_add_widget (widths, GTK_WIDGET (self->margins[kind]));
}

static void
sift_code_pane_init (SiftCodePane *self)
{
  self->buffer =
      g_object_new (GTK_SOURCE_TYPE_BUFFER, "enable-undo", FALSE, "highlight-matching-brackets", FALSE, NULL);
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_text_view_set_buffer (self->view, get_buffer (self));
  /* Code runs from the left in any language. */
  gtk_widget_set_direction (self->header, GTK_TEXT_DIR_LTR);
  gtk_widget_set_direction (GTK_WIDGET (self->view), GTK_TEXT_DIR_LTR);
  sift_compat_name_menu_button (GTK_WIDGET (self->files_button), _ ("Other Files of This Function"));
  add_margin (self, SIFT_MARGIN_INCLUSIVE, self->inclusive_title);
  add_margin (self, SIFT_MARGIN_SELF, self->self_title);
  add_margin (self, SIFT_MARGIN_PLACE, NULL);

  for (SiftCodeInk ink = 0; ink < SIFT_N_INKS; ink++)
    self->inks[ink] = gtk_text_buffer_create_tag (get_buffer (self), NULL, NULL);
  self->mate_tag = gtk_text_buffer_create_tag (get_buffer (self), NULL, NULL);
  self->cursor_tag = gtk_text_buffer_create_tag (get_buffer (self), NULL, NULL);
  take_colors (self);
  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark", G_CALLBACK (take_colors), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->buffer, "cursor-moved", G_CALLBACK (on_cursor_moved), self,
                           G_CONNECT_SWAPPED);
}

void
sift_code_pane_set_up (SiftCodePane *self,
                       const char *name,
                       GtkSourceSearchSettings *search,
                       GMenuModel *menu)
{
  sift_set_accessible_name (self->view, name);
  self->search = gtk_source_search_context_new (self->buffer, search);
  gtk_text_view_set_extra_menu (self->view, menu);
}

/* Headers of C++ are called "vector", or end in ".h" like those of C. */
static GtkSourceLanguage *
guess_language (const SiftSourceFile *file)
{
  GtkSourceLanguageManager *languages = gtk_source_language_manager_get_default ();
  const char *name = sift_path_get_name (file->path);

  if (strchr (name, '.') == NULL || g_str_has_suffix (name, ".h") || g_str_has_suffix (name, ".tcc"))
    return gtk_source_language_manager_get_language (languages, "cpp");
  return gtk_source_language_manager_guess_language (languages, name, NULL);
}

static void
set_text (SiftCodePane *self, const SiftCodePage *page)
{
  g_free (self->text);
  self->text = g_strdup (page->text->str);
  self->is_new = TRUE;
  self->is_steered = TRUE;
  gtk_source_buffer_set_language (self->buffer, page->file != NULL && page->file->found_path != NULL
                                                    ? guess_language (page->file)
                                                    : NULL);
  gtk_text_buffer_set_text (get_buffer (self), self->text, -1);
  for (guint i = 0; i < page->spans->len; i++)
    {
      const SiftCodeSpan *span = sift_array_at (page->spans, SiftCodeSpan, i);
      GtkTextIter start, end;

      gtk_text_buffer_get_iter_at_line_index (get_buffer (self), &start, (int) span->row, (int) span->start);
      gtk_text_buffer_get_iter_at_line_index (get_buffer (self), &end, (int) span->row, (int) span->end);
      gtk_text_buffer_apply_tag (get_buffer (self), self->inks[span->ink], &start, &end);
    }
  sift_code_pane_go_to (self, 0);
}

static void
list_files (SiftCodePane *self)
{
  const GArray *files = self->exhibit->annotation->files;
  g_autoptr (GMenu) menu = g_menu_new ();
  g_autofree char *label =
      g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%u file", "%u files", files->len), files->len);

  gtk_widget_set_visible (GTK_WIDGET (self->files_button),
                          files->len > 1 && self->page != sift_exhibit_get_code_page (self->exhibit));
  if (!gtk_widget_get_visible (GTK_WIDGET (self->files_button)))
    return;
  for (guint i = 0; i < files->len; i++)
    {
      guint32 file = g_array_index (files, guint32, i);
      g_autofree char *path = sift_dup_folder_label (sift_exhibit_get_page (self->exhibit, file)->file->path);
      g_autoptr (GString) escaped = g_string_new (path);
      g_autoptr (GMenuItem) item = NULL;

      g_string_replace (escaped, "_", "__", 0);
      item = g_menu_item_new (escaped->str, NULL);
      g_menu_item_set_action_and_target (item, "source.file", "u", file);
      g_menu_append_item (menu, item);
    }
  gtk_menu_button_set_label (self->files_button, label);
  gtk_menu_button_set_menu_model (self->files_button, G_MENU_MODEL (menu));
  sift_compat_mend_menu (GTK_WIDGET (gtk_menu_button_get_popover (self->files_button)));
}

static void
show_header (SiftCodePane *self, const SiftCodePage *page)
{
  g_autofree char *note = sift_exhibit_dup_notes (self->exhibit, self->page);
  g_autofree char *title =
      sift_dup_folder_label (page->file == NULL               ? self->exhibit->book->listing->function->binary
                             : page->file->found_path != NULL ? page->file->found_path
                                                              : page->file->path);

  sift_label_show_or_hide (self->note, note);
  gtk_label_set_label (self->title, title);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->title), title);
  list_files (self);
}

gboolean
sift_code_pane_show (SiftCodePane *self, const SiftExhibit *exhibit, guint32 page)
{
  const SiftCodePage *shown = exhibit != NULL ? sift_exhibit_get_page (exhibit, page) : NULL;

  self->exhibit = exhibit;
  self->page = page;
  for (SiftMarginKind kind = 0; kind < SIFT_N_MARGINS; kind++)
    sift_code_margin_show (self->margins[kind], exhibit, page);
  if (shown == NULL)
    return TRUE;
  show_header (self, shown);
  if (g_strcmp0 (self->text, shown->text->str) == 0)
    return TRUE;
  set_text (self, shown);
  return FALSE;
}

/* A text view learns the heights of its lines bit by bit, from the top. Its own scrolling glides towards
 * where the line seemed to be at first, so this keeps the cursor in sight until the last line is measured. */
static gboolean
reveal_cursor (GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
  SiftCodePane *self = SIFT_CODE_PANE (widget);
  GtkAdjustment *down = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->view));
  GtkAdjustment *across = gtk_scrollable_get_hadjustment (GTK_SCROLLABLE (self->view));
  GdkRectangle seen, cursor;
  GtkTextIter iter;
  int y, height;

  if (gtk_widget_get_height (GTK_WIDGET (self->view)) == 0 && self->n_tries++ < MOST_TRIES)
    return G_SOURCE_CONTINUE;
  /* Or it would measure its lines while it is drawn, when the scrollbars may no longer change. */
  gtk_widget_queue_resize (GTK_WIDGET (self->view));
  gtk_text_buffer_get_iter_at_mark (get_buffer (self), &iter, gtk_text_buffer_get_insert (get_buffer (self)));
  gtk_text_view_get_visible_rect (self->view, &seen);
  gtk_text_view_get_iter_location (self->view, &iter, &cursor);
  if (self->is_new || cursor.y < seen.y || cursor.y + cursor.height > seen.y + seen.height)
    gtk_adjustment_set_value (down, cursor.y - (seen.height - cursor.height) / 2.0);
  if (cursor.x < seen.x || cursor.x > seen.x + seen.width * 3 / 4)
    gtk_adjustment_set_value (across, cursor.x - seen.width / 2.0);

  gtk_text_buffer_get_end_iter (get_buffer (self), &iter);
  gtk_text_view_get_line_yrange (self->view, &iter, &y, &height);
  if ((height == 0 || y + height > gtk_adjustment_get_upper (down)) && self->n_tries++ < MOST_TRIES)
    return G_SOURCE_CONTINUE;
  self->is_new = FALSE;
  self->revealing = 0;
  return G_SOURCE_REMOVE;
}

static void
select_range (SiftCodePane *self, const GtkTextIter *start, const GtkTextIter *end)
{
  self->is_steered = TRUE;
  gtk_text_buffer_select_range (get_buffer (self), start, end);
  self->is_steered = FALSE;
  self->n_tries = 0;
  if (self->revealing == 0)
    self->revealing = gtk_widget_add_tick_callback (GTK_WIDGET (self), reveal_cursor, NULL, NULL);
}

void
sift_code_pane_go_to (SiftCodePane *self, guint32 row)
{
  GtkTextIter iter = get_row_start (self, row);

  select_range (self, &iter, &iter);
}

static void
tag_row (SiftCodePane *self, GtkTextTag *tag, guint32 row)
{
  GtkTextIter start = get_row_start (self, row);
  GtkTextIter end = start;

  gtk_text_iter_forward_line (&end);
  gtk_text_buffer_apply_tag (get_buffer (self), tag, &start, &end);
}

void
sift_code_pane_highlight (SiftCodePane *self, guint32 line, gboolean has_cursor)
{
  const SiftCodePage *page = self->exhibit != NULL ? sift_exhibit_get_page (self->exhibit, self->page) : NULL;
  GtkTextIter start, end;

  gtk_text_buffer_get_bounds (get_buffer (self), &start, &end);
  gtk_text_buffer_remove_tag (get_buffer (self), self->mate_tag, &start, &end);
  gtk_text_buffer_remove_tag (get_buffer (self), self->cursor_tag, &start, &end);
  for (guint32 row = 0; page != NULL && line != SIFT_NONE && row < page->rows->len; row++)
    if (sift_code_page_get_row (page, row)->line == line)
      tag_row (self, self->mate_tag, row);
  if (has_cursor)
    tag_row (self, self->cursor_tag, sift_code_pane_get_spot (self).row);
}

gboolean
sift_code_pane_find (SiftCodePane *self, int direction)
{
  GtkTextIter from, to, start, end;

  gtk_text_buffer_get_selection_bounds (get_buffer (self), &from, &to);
  if (!gtk_widget_get_visible (GTK_WIDGET (self)) ||
      !(direction < 0 ? gtk_source_search_context_backward : gtk_source_search_context_forward) (
          self->search, direction > 0 ? &to : &from, &start, &end, NULL))
    return FALSE;
  select_range (self, &start, &end);
  return TRUE;
}
