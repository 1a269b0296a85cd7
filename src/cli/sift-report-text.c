#include "config.h"

#include "cli/sift-report-text.h"

#include <glib/gi18n-lib.h>

#include "analysis/sift-shorten.h"
#include "cli/sift-table.h"
#include "util/sift-text.h"

#define INDENT 2
#define HOT_SHARE 0.05
#define WARM_SHARE 0.005
#define LEAST_EVENT_WIDTH 10

/* One event's table. */
typedef struct
{
  const SiftReportOptions *options;
  const SiftIndex *index;
  const SiftReportEvent *event;
  gboolean counts_branches;
  GHashTable *namesakes; /* the name of a file to its path, or to NULL if several paths have it */
  SiftTable *table;
} Sheet;

static void
find_namesakes (Sheet *sheet, const SiftReportRow *row)
{
  for (guint i = row->first_key; i < row->end_key; i++)
    {
      const SiftKeyValue *value = row->values[i];
      gpointer path;

      if (!value->is_known || value->path == NULL)
        continue;
      if (!g_hash_table_lookup_extended (sheet->namesakes, value->name, NULL, &path))
        g_hash_table_insert (sheet->namesakes, (gpointer) value->name, (gpointer) value->path);
      else if (path != NULL && strcmp (path, value->path) != 0)
        g_hash_table_insert (sheet->namesakes, (gpointer) value->name, NULL);
    }
  for (guint i = 0; i < row->n_children; i++)
    find_namesakes (sheet, row->children[i]);
}

static char *
format_value (const Sheet *sheet, const SiftKeyInfo *key, SiftKeyValue value)
{
  g_autofree char *text = NULL;

  if (value.is_known && value.path != NULL && g_hash_table_lookup (sheet->namesakes, value.name) == NULL)
    value.name = value.path;
  text = value.is_known ? sift_key_value_to_string (&value) : g_strdup (_ ("[unknown]"));
  /* With no column of its own, a number must say what it is. */
  if (sheet->options->is_hierarchy && !sift_key_type_is_name (key->type))
    return g_strconcat (_ (key->title), " ", text, NULL);
  return g_steal_pointer (&text);
}

static char *
format_period (const Sheet *sheet, guint64 period)
{
  return sheet->counts_branches ? sift_format_count (period)
                                : sift_index_format_cost (sheet->index, sheet->event->event, period);
}

static const char *
name_what_is_counted (const Sheet *sheet)
{
  if (sheet->counts_branches)
    return _ ("Branches");
  return sheet->event->event < sheet->index->events->len ? _ ("Samples") : _ ("Waits");
}

static void
add_cost (const Sheet *sheet, guint64 period)
{
  double share = sift_report_event_get_share (sheet->event, period);
  SiftStyle style = period > 0 ? SIFT_STYLE_PLAIN : SIFT_STYLE_FAINT;
  SiftStyle heat = share >= HOT_SHARE ? SIFT_STYLE_HOT : SIFT_STYLE_WARM;

  sift_table_take_cell (sheet->table,
                        (SiftCell){ sift_format_share (share), share >= WARM_SHARE ? heat : style });
  sift_table_take_cell (sheet->table, (SiftCell){ format_period (sheet, period), style });
}

static void
add_value (const Sheet *sheet, const SiftReportRow *row, guint place)
{
  const SiftKeyInfo *key = sift_report_get_key (sheet->options->keys, place);
  SiftStyle style = row->n_children > 0 && place == 0 ? SIFT_STYLE_STRONG : SIFT_STYLE_PLAIN;

  sift_table_take_cell (sheet->table, (SiftCell){
                                          .text = format_value (sheet, key, *row->values[place]),
                                          .style = row->values[place]->is_known ? style : SIFT_STYLE_FAINT,
                                          .indent = row->first_key * INDENT,
                                          .is_function = key->type == SIFT_KEY_TYPE_FUNCTION,
                                      });
}

static void
add_children (const Sheet *sheet, const SiftReportRow *parent)
{
  for (guint i = 0; i < parent->n_children; i++)
    {
      const SiftReportRow *row = parent->children[i];

      if (sheet->options->has_inclusive)
        add_cost (sheet, row->inclusive);
      add_cost (sheet, row->period);
      if (!sheet->counts_branches)
        sift_table_take_cell (sheet->table,
                              (SiftCell){ sift_format_count (row->n_samples),
                                          row->n_samples > 0 ? SIFT_STYLE_PLAIN : SIFT_STYLE_FAINT });
      for (guint place = row->first_key; place < row->end_key; place++)
        add_value (sheet, row, place);
      add_children (sheet, row);
    }
}

static void
add_column (GString *kinds, GPtrArray *titles, char kind, const char *title)
{
  g_string_append_c (kinds, kind);
  g_ptr_array_add (titles, g_strdup (title));
}

static void
add_key_columns (const Sheet *sheet, GString *kinds, GPtrArray *titles)
{
  g_autoptr (GString) levels = g_string_new (NULL);

  for (guint i = 0; i < sheet->options->keys->len; i++)
    {
      const SiftKeyInfo *key = sift_report_get_key (sheet->options->keys, i);

      if (sheet->options->is_hierarchy)
        g_string_append_printf (levels, "%s%s", i > 0 ? " / " : "", _ (key->title));
      else
        add_column (kinds, titles, sift_key_type_is_name (key->type) ? 'l' : 'r', _ (key->title));
    }
  if (sheet->options->is_hierarchy)
    add_column (kinds, titles, 'l', levels->str);
}

/* A time carries its unit. A count has it in the title. */
static const char *
name_cost (const Sheet *sheet)
{
  if (sheet->counts_branches)
    return _ ("Branches");
  return sift_index_event_is_time (sheet->index, sheet->event->event) ? _ ("Cost") : _ ("Events");
}

static SiftTable *
new_table (const Sheet *sheet)
{
  g_autoptr (GString) kinds = g_string_new (NULL);
  g_autoptr (GPtrArray) titles = g_ptr_array_new ();
  SiftTable *table;

  if (sheet->options->has_inclusive)
    {
      add_column (kinds, titles, 'r', _ ("Inclusive"));
      add_column (kinds, titles, 'o', name_cost (sheet));
    }
  add_column (kinds, titles, 'r', sheet->options->has_inclusive ? _ ("Self") : _ ("Share"));
  add_column (kinds, titles, 'o', name_cost (sheet));
  if (!sheet->counts_branches)
    add_column (kinds, titles, 'o', name_what_is_counted (sheet));
  add_key_columns (sheet, kinds, titles);

  table = sift_table_new (kinds->str);
  for (guint i = 0; i < titles->len; i++)
    sift_table_take_cell (table, (SiftCell){ titles->pdata[i], SIFT_STYLE_STRONG });
  return table;
}

static char *
format_total (const Sheet *sheet)
{
  guint64 total = sheet->event->total_period;
  g_autofree char *whole = format_period (sheet, total);
  g_autofree char *selected = format_period (sheet, sheet->event->root->period);
  g_autofree char *amount =
      sheet->options->is_absolute ? g_strdup_printf (_ ("%s of %s"), selected, whole) : g_strdup (whole);

  if (sheet->counts_branches)
    return g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%s branch", "%s branches", total), amount);
  if (sift_index_event_is_time (sheet->index, sheet->event->event))
    return g_steal_pointer (&amount);
  return g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%s event", "%s events", total), amount);
}

/* If it is too long, the count gets a line of its own, and then the event's name is cut. */
static void
append_heading (const Sheet *sheet, GString *out, const SiftTerminal *terminal)
{
  guint room = terminal->width > 0 ? terminal->width : G_MAXINT;
  g_autofree char *total = format_total (sheet);
  g_autofree char *count = sift_format_count (sheet->event->root->n_samples);
  g_autofree char *note = g_strdup_printf ("(%s: %s)", name_what_is_counted (sheet), count);
  g_autofree char *whole_name =
      sift_dup_printable (sift_index_get_event_name (sheet->index, sheet->event->event));
  guint used = sift_count_cells (": ") + sift_count_cells (total);
  g_autofree char *name = sift_shorten_name (whole_name, MAX (room, used + LEAST_EVENT_WIDTH) - used);

  sift_terminal_append (terminal, out, SIFT_STYLE_STRONG, name);
  g_string_append_printf (out, ": %s", total);
  used += sift_count_cells (name);
  if (!sheet->counts_branches)
    g_string_append_printf (out, "%c%s", used + sift_count_cells (note) < room ? ' ' : '\n', note);
  g_string_append_c (out, '\n');
}

char *
sift_report_to_text (const SiftReport *report,
                     const SiftReportOptions *options,
                     const SiftIndex *index,
                     const SiftTerminal *terminal)
{
  GString *out = g_string_new (NULL);

  for (guint i = 0; i < sift_report_get_n_events (report); i++)
    {
      g_autoptr (GHashTable) namesakes = g_hash_table_new (g_str_hash, g_str_equal);
      Sheet sheet = { options, index, sift_report_get_event (report, i),
                      sift_report_counts_branches (options->keys), namesakes };
      g_autoptr (SiftTable) table = new_table (&sheet);

      sheet.table = table;
      find_namesakes (&sheet, sheet.event->root);
      add_children (&sheet, sheet.event->root);
      if (i > 0)
        g_string_append_c (out, '\n');
      append_heading (&sheet, out, terminal);
      sift_table_append_to (table, out, terminal);
    }
  return g_string_free (out, FALSE);
}
