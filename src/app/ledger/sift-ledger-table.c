#include "app/ledger/sift-ledger-table.h"

#include "app/ledger/sift-ledger-cells.h"
#include "app/results/sift-result-menus.h"
#include "app/session/sift-work.h"
#include "app/table/sift-table-view.h"

/* What a worker writes a ledger of, and then that ledger. */
typedef struct
{
  SiftAnalysisInput *input;
  SiftBook *book;
  SiftLedgerWish wish;
  GCancellable *cancellable;
  SiftLedger *ledger;
} Page;

struct _SiftLedgerTable
{
  AdwBin parent_instance;
  SiftSpotlight *spotlight;
  SiftTableView *table;
  const char *title;
  SiftLedgerFlags flags;

  SiftAnalysisInput *input; /* these two are the latest, which the page may still lag behind */
  SiftBook *book;
  SiftLedgerWish wish;
  guint64 chosen;   /* a line's id, or 0 */
  gboolean scrolls; /* to the chosen line or the top, with the next page */
  gboolean chooses_match;

  GCancellable *writing;
  Page *page;
  SiftLedgerColumns columns;
};

static guint activated_signal;

G_DEFINE_FINAL_TYPE (SiftLedgerTable, sift_ledger_table, ADW_TYPE_BIN)

static void
clear_page (gpointer data)
{
  Page *page = data;

  g_clear_pointer (&page->ledger, sift_ledger_free);
  g_object_unref (page->cancellable);
  g_hash_table_unref (page->wish.folds);
  sift_book_unref (page->book);
  sift_analysis_input_unref (page->input);
}

static void
unref_page (gpointer page)
{
  g_atomic_rc_box_release_full (page, clear_page);
}

static gpointer
write_page (gpointer data, GError **error)
{
  Page *page = data;

  page->ledger = sift_ledger_new (page->book, &page->wish, page->cancellable);
  return g_cancellable_set_error_if_cancelled (page->cancellable, error) ? NULL
                                                                         : g_atomic_rc_box_acquire (page);
}

static const SiftLedgerLine *
get_line (SiftLedgerTable *self, guint32 row)
{
  return sift_ledger_get_line (self->page->ledger, row);
}

static guint32
find_chosen (SiftLedgerTable *self)
{
  const SiftFunctionKey *wanted = sift_spotlight_get_function (self->spotlight);
  SiftFunctionKey function;

  if (!(self->flags & SIFT_LEDGER_FOLLOWS_SPOTLIGHT))
    return sift_ledger_find (self->page->ledger, self->chosen);
  for (guint32 row = 0; wanted != NULL && row < self->page->ledger->lines->len; row++)
    if (sift_entry_get_function (get_line (self, row)->entry, &function) &&
        sift_function_key_matches (wanted, &function))
      return row;
  return SIFT_NONE;
}

static void
on_choose (gpointer owner, guint32 row)
{
  SiftLedgerTable *self = owner;
  SiftFunctionKey function;

  self->chosen = get_line (self, row)->id;
  if (!(self->flags & SIFT_LEDGER_IS_DETAIL))
    sift_spotlight_set_function (
        self->spotlight, sift_entry_get_function (get_line (self, row)->entry, &function) ? &function : NULL);
}

static void
follow_hot_path (SiftLedgerTable *self)
{
  const GArray *path = self->page->ledger->hot_path;

  self->wish.hot_from = 0;
  for (guint i = 0; i + 1 < path->len; i++)
    sift_ledger_folds_set (self->wish.folds, get_line (self, g_array_index (path, guint32, i))->id, TRUE);
  if (path->len > 0)
    on_choose (self, g_array_index (path, guint32, path->len - 1));
  self->scrolls |= path->len > 0;
}

static void
choose_first_match (SiftLedgerTable *self)
{
  for (guint32 row = 0; self->chooses_match && row < self->page->ledger->lines->len; row++)
    if (get_line (self, row)->entry->is_match || self->flags & SIFT_LEDGER_IS_FLAT)
      {
        on_choose (self, row);
        self->scrolls = TRUE;
        break;
      }
  self->chooses_match = FALSE;
}

static void
show_columns (SiftLedgerTable *self)
{
  const SiftBook *book = self->page->book;
  const SiftLedgerOrder *order = &self->page->wish.order;
  g_autoptr (GStringChunk) titles = g_string_chunk_new (64);
  g_autoptr (GArray) columns = NULL;

  self->columns = (SiftLedgerColumns){ book, (self->flags & SIFT_LEDGER_HAS_BINARIES) != 0,
                                       self->flags & SIFT_LEDGER_IS_DETAIL ? 1 : book->events->len,
                                       (self->flags & SIFT_LEDGER_STARTS_BY_SELF) != 0 };
  columns = sift_ledger_columns_list (&self->columns, self->title, titles);
  sift_table_view_set_columns (self->table, (gconstpointer) columns->data, columns->len);
  sift_table_view_show_order (self->table, sift_ledger_columns_find (&self->columns, order),
                              (order->column >= SIFT_LEDGER_BY_SELF) != order->is_reversed);
}

static void
on_written (GObject *source, GAsyncResult *result, gpointer user_data)
{
  Page *page = sift_work_finish (result, NULL);
  SiftLedgerTable *self = user_data;
  guint32 chosen;

  if (page == NULL)
    return;
  if (self->page != NULL)
    sift_work_discard (self->page, unref_page);
  self->page = page;
  show_columns (self);
  follow_hot_path (self);
  choose_first_match (self);
  chosen = find_chosen (self);
  sift_table_view_refill (self->table, page->ledger->lines->len, chosen);
  if (self->scrolls)
    sift_table_view_reveal (self->table, chosen != SIFT_NONE ? chosen : 0);
  self->scrolls = FALSE;
}

static void
rewrite (SiftLedgerTable *self)
{
  static const SiftWork work = { write_page, unref_page, unref_page };
  Page *page;

  if (self->book == NULL)
    return;
  page = g_atomic_rc_box_new (Page);
  *page = (Page){ sift_analysis_input_ref (self->input), sift_book_ref (self->book), self->wish,
                  g_object_ref (sift_work_renew (&self->writing)) };
  page->wish.folds = sift_ledger_folds_new (self->wish.folds);
  sift_work_async (&work, page, self->writing, on_written, self);
}

static SiftTableCell
dup_cell (gpointer self, guint32 row, guint column)
{
  return sift_ledger_columns_dup_cell (&SIFT_LEDGER_TABLE (self)->columns, get_line (self, row)->entry,
                                       column);
}

static SiftRowShape
get_shape (gpointer owner, guint32 row)
{
  SiftLedgerTable *self = owner;
  const SiftLedgerLine *line = get_line (self, row);

  if (self->flags & SIFT_LEDGER_IS_FLAT)
    return (SiftRowShape){ 0 };
  return (SiftRowShape){ line->depth,
                         !line->entry->has_children ? SIFT_FOLD_LEAF
                         : line->is_open            ? SIFT_FOLD_OPEN
                                                    : SIFT_FOLD_CLOSED,
                         line->entry->is_match };
}

static char *
dup_tooltip (gpointer owner, guint32 row)
{
  SiftLedgerTable *self = owner;
  const SiftAnalysisInput *input = self->page->input;
  const SiftEntry *entry = get_line (self, row)->entry;

  if (self->page->book->scale != NULL && input->basis->stacks != NULL &&
      entry->costs[SIFT_AFTER].inclusive == 0)
    return sift_ledger_columns_describe (&self->columns, entry, input->basis->overview->index,
                                         input->basis->stacks);
  return sift_ledger_columns_describe (&self->columns, entry, input->index, input->stacks);
}

static char *
dup_copy (gpointer self, guint32 row)
{
  return sift_entry_dup_title (get_line (self, row)->entry);
}

static GMenu *
dup_menu (gpointer self, guint32 row)
{
  const SiftEntry *entry = get_line (self, row)->entry;
  SiftFunctionKey function;

  if (entry->key == SIFT_KEY_SYMBOL && sift_entry_get_function (entry, &function))
    return sift_result_menu_new_for_function (&function);
  return sift_result_menu_new_for_value (entry->key, &entry->value);
}

static void
on_fold (gpointer owner, guint32 row, gboolean is_open)
{
  SiftLedgerTable *self = owner;

  sift_ledger_folds_set (self->wish.folds, get_line (self, row)->id, is_open);
  rewrite (self);
}

static void
on_activate (gpointer owner, guint32 row)
{
  SiftLedgerTable *self = owner;

  if (self->flags & SIFT_LEDGER_IS_DETAIL)
    g_signal_emit (self, activated_signal, 0, get_line (self, row)->entry);
  else if (get_line (self, row)->entry->has_children)
    on_fold (self, row, !get_line (self, row)->is_open);
}

static void
on_sort (gpointer owner, guint column)
{
  SiftLedgerTable *self = owner;
  gboolean is_again;

  if (self->page == NULL)
    return;
  is_again =
      sift_ledger_columns_find (&self->columns, &self->wish.order) == column && !self->wish.order.is_reversed;
  self->wish.order = sift_ledger_columns_get_order (&self->columns, column);
  self->wish.order.is_reversed = is_again;
  sift_table_view_reveal (self->table, 0);
  rewrite (self);
}

static void
on_function_changed (SiftLedgerTable *self)
{
  guint32 row = self->page != NULL ? find_chosen (self) : SIFT_NONE;

  self->scrolls = self->page == NULL || !gtk_widget_get_mapped (GTK_WIDGET (self));
  if (self->page == NULL)
    return;
  sift_table_view_refill (self->table, self->page->ledger->lines->len, row);
  sift_table_view_reveal (self->table, row);
}

static gboolean
on_hottest (GtkWidget *widget, GVariant *arguments, gpointer data)
{
  sift_ledger_table_unfold_hottest (SIFT_LEDGER_TABLE (widget));
  return TRUE;
}

static gboolean
sift_ledger_table_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (SIFT_LEDGER_TABLE (widget)->table));
}

static void
sift_ledger_table_dispose (GObject *object)
{
  SiftLedgerTable *self = SIFT_LEDGER_TABLE (object);

  sift_work_stop (&self->writing);
  if (self->spotlight != NULL)
    g_signal_handlers_disconnect_by_data (self->spotlight, self);
  G_OBJECT_CLASS (sift_ledger_table_parent_class)->dispose (object);
}

static void
sift_ledger_table_finalize (GObject *object)
{
  SiftLedgerTable *self = SIFT_LEDGER_TABLE (object);

  g_clear_pointer (&self->page, unref_page);
  g_clear_pointer (&self->book, sift_book_unref);
  g_clear_pointer (&self->input, sift_analysis_input_unref);
  g_hash_table_unref (self->wish.folds);
  g_clear_object (&self->spotlight);
  G_OBJECT_CLASS (sift_ledger_table_parent_class)->finalize (object);
}

static void
sift_ledger_table_class_init (SiftLedgerTableClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sift_ledger_table_dispose;
  G_OBJECT_CLASS (klass)->finalize = sift_ledger_table_finalize;
  widget_class->grab_focus = sift_ledger_table_grab_focus;
  gtk_widget_class_add_binding (widget_class, GDK_KEY_h, 0, on_hottest, NULL);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_asterisk, 0, on_hottest, NULL);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_KP_Multiply, 0, on_hottest, NULL);
  activated_signal = g_signal_new ("activated", SIFT_TYPE_LEDGER_TABLE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                   NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);
}

static void
sift_ledger_table_init (SiftLedgerTable *self)
{
  self->wish.folds = sift_ledger_folds_new (NULL);
  self->table = g_object_new (SIFT_TYPE_TABLE_VIEW, NULL);
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->table));
}

void
sift_ledger_table_attach (SiftLedgerTable *self,
                          SiftSession *session,
                          const char *name,
                          const char *title,
                          SiftLedgerFlags flags)
{
  static const SiftTableFuncs funcs = { dup_cell,  get_shape,   dup_tooltip, dup_copy, dup_menu,
                                        on_choose, on_activate, on_fold,     on_sort };

  self->spotlight = g_object_ref (sift_session_get_spotlight (session));
  self->title = title;
  self->flags = flags;
  self->scrolls = TRUE;
  self->wish.order =
      (SiftLedgerOrder){ flags & SIFT_LEDGER_STARTS_BY_SELF ? SIFT_LEDGER_BY_SELF : SIFT_LEDGER_BY_INCLUSIVE,
                         SIFT_NONE };
  sift_table_view_attach (self->table, name, &funcs, self);
  sift_table_view_set_columns (self->table, &(SiftTableColumn){ title, .n_chars = 1, .expands = TRUE }, 1);
  if (flags & SIFT_LEDGER_FOLLOWS_SPOTLIGHT)
    g_signal_connect_swapped (self->spotlight, "function-changed", G_CALLBACK (on_function_changed), self);
}

void
sift_ledger_table_show (SiftLedgerTable *self,
                        SiftBook *book,
                        SiftAnalysisInput *input,
                        const char *why_empty)
{
  g_clear_pointer (&self->book, sift_book_unref);
  g_clear_pointer (&self->input, sift_analysis_input_unref);
  sift_table_view_set_placeholder (self->table, why_empty);
  if (book == NULL)
    {
      sift_work_stop (&self->writing);
      sift_table_view_refill (self->table, 0, SIFT_NONE);
      g_clear_pointer (&self->page, unref_page);
      return;
    }
  self->book = sift_book_ref (book);
  self->input = sift_analysis_input_ref (input);
  rewrite (self);
}

void
sift_ledger_table_unfold_hottest (SiftLedgerTable *self)
{
  self->wish.hot_from =
      sift_table_view_get_chosen (self->table) != SIFT_NONE ? self->chosen : SIFT_LEDGER_ROOT;
  if (!(self->flags & SIFT_LEDGER_IS_FLAT))
    rewrite (self);
  else
    self->wish.hot_from = 0;
}

void
sift_ledger_table_start_over (SiftLedgerTable *self)
{
  g_hash_table_remove_all (self->wish.folds);
  self->scrolls = TRUE;
}

void
sift_ledger_table_choose_match (SiftLedgerTable *self)
{
  self->chooses_match = TRUE;
  rewrite (self);
}
