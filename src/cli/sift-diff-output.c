#include "config.h"

#include "cli/sift-diff-output.h"

#include <glib/gi18n-lib.h>

#include "cli/sift-json.h"
#include "cli/sift-table.h"
#include "util/sift-text.h"

/* Those within noise come last. */
static guint
count_beyond_noise (const SiftDiffEvent *event)
{
  guint count = 0;

  while (count < event->rows->len && !sift_diff_event_get_row (event, count)->change.is_noise)
    count++;
  return count;
}

static guint
count_shown (const SiftDiffOutput *self, const SiftDiffEvent *event)
{
  return self->ignores_noise ? count_beyond_noise (event) : event->rows->len;
}

static const char *
get_event_name (const SiftDiffOutput *self, const SiftDiffEvent *event, SiftSide side)
{
  return sift_index_get_event_name (self->comparison->selections[side]->index, event->scale.events[side]);
}

static char *
format_value (const SiftKeyValue *value)
{
  return value->is_known ? sift_key_value_to_string (value) : g_strdup (_ ("[unknown]"));
}

char *
sift_diff_dup_row_name (const SiftDiff *diff, const SiftDiffRow *row)
{
  GString *name = g_string_new (NULL);

  for (guint place = 0; place < diff->keys->len; place++)
    {
      g_autofree char *text = format_value (row->values[place]);

      g_string_append_printf (name, "%s%s", place > 0 ? " " : "", text);
    }
  return g_string_free (name, FALSE);
}

static SiftTable *
new_table (const GArray *keys)
{
  g_autoptr (GString) kinds = g_string_new ("rrrroo");
  const char *titles[] = { _ ("Change"), "", _ ("Before"), _ ("After"), _ ("Before"), _ ("After") };
  SiftTable *table;

  for (guint i = 0; i < keys->len; i++)
    g_string_append_c (kinds, sift_key_type_is_name (sift_report_get_key (keys, i)->type) ? 'l' : 'r');
  table = sift_table_new (kinds->str);
  for (gsize i = 0; i < G_N_ELEMENTS (titles); i++)
    sift_table_take_cell (table, (SiftCell){ g_strdup (titles[i]), SIFT_STYLE_STRONG });
  for (guint i = 0; i < keys->len; i++)
    sift_table_take_cell (
        table, (SiftCell){ g_strdup (_ (sift_report_get_key (keys, i)->title)), SIFT_STYLE_STRONG });
  return table;
}

static void
add_row (SiftTable *table, const GArray *keys, const SiftDiffRow *row, SiftScale scale)
{
  const SiftChange *change = &row->change;
  const char *remark = sift_change_get_remark (change);
  SiftStyle style = change->is_noise ? SIFT_STYLE_FAINT : SIFT_STYLE_PLAIN;
  SiftStyle heat = change->amount > 0 ? SIFT_STYLE_HOT : SIFT_STYLE_COOL;

  sift_table_take_cell (
      table, (SiftCell){ sift_change_format_amount (change, &scale), change->is_noise ? style : heat });
  sift_table_take_cell (table, (SiftCell){ g_strdup (remark != NULL ? remark : ""), style });
  /* First in the measure that is compared, and then in the other. */
  for (guint i = 0; i < 2; i++, scale.is_absolute = !scale.is_absolute)
    for (SiftSide side = 0; side < SIFT_N_SIDES; side++)
      sift_table_take_cell (table, (SiftCell){ sift_change_format_side (change, &scale, side), style });
  for (guint place = 0; place < keys->len; place++)
    sift_table_take_cell (table, (SiftCell){ format_value (row->values[place]), style,
                                             .is_function = sift_report_get_key (keys, place)->type ==
                                                            SIFT_KEY_TYPE_FUNCTION });
}

static void
append_event (const SiftDiffOutput *self,
              const SiftDiffEvent *event,
              GString *out,
              const SiftTerminal *terminal)
{
  g_autoptr (SiftTable) table = new_table (self->diff->keys);
  g_autofree char *name = sift_dup_printable (get_event_name (self, event, SIFT_AFTER));
  g_autofree char *totals = sift_scale_format_totals (&event->scale);

  sift_terminal_append (terminal, out, SIFT_STYLE_STRONG, name);
  g_string_append_printf (out, ": %s\n", totals);
  if (count_beyond_noise (event) == 0)
    g_string_append_printf (out, "%s\n", sift_scale_describe_calm (&event->scale));
  for (guint i = 0, n_rows = count_shown (self, event); i < n_rows; i++)
    add_row (table, self->diff->keys, sift_diff_event_get_row (event, i), event->scale);
  if (count_shown (self, event) > 0)
    sift_table_append_to (table, out, terminal);
}

char *
sift_diff_to_text (const SiftDiffOutput *self, const SiftTerminal *terminal)
{
  GString *out = g_string_new (NULL);

  for (guint i = 0; i < self->diff->events->len; i++)
    append_event (self, sift_diff_get_event (self->diff, i), i > 0 ? g_string_append_c (out, '\n') : out,
                  terminal);
  return g_string_free (out, FALSE);
}

static void
add_counts (SiftJson *json, const guint64 *n_samples, const guint64 *periods)
{
  sift_json_add_number (json, "before_samples", n_samples[SIFT_BEFORE]);
  sift_json_add_number (json, "after_samples", n_samples[SIFT_AFTER]);
  sift_json_add_number (json, "before_period", periods[SIFT_BEFORE]);
  sift_json_add_number (json, "after_period", periods[SIFT_AFTER]);
}

static void
add_json_row (SiftJson *json, const GArray *keys, const SiftDiffRow *row)
{
  sift_json_enter (json, NULL, '{');
  for (guint place = 0; place < keys->len; place++)
    sift_json_add_value (json, sift_report_get_key (keys, place), row->values[place]);
  sift_json_add_fraction (json, "before", row->change.shares[SIFT_BEFORE]);
  sift_json_add_fraction (json, "after", row->change.shares[SIFT_AFTER]);
  sift_json_add_literal (json, "noise", row->change.is_noise ? "true" : "false");
  add_counts (json, row->n_samples, row->change.costs);
  sift_json_leave (json, '}');
}

char *
sift_diff_to_json (const SiftDiffOutput *self, GVariant *facts)
{
  SiftJson json = sift_json_begin ();

  sift_json_enter (&json, "events", '[');
  for (guint i = 0; i < self->diff->events->len; i++)
    {
      const SiftDiffEvent *event = sift_diff_get_event (self->diff, i);

      sift_json_enter (&json, NULL, '{');
      sift_json_add_text (&json, "name", get_event_name (self, event, SIFT_AFTER));
      sift_json_add_text (&json, "before_name", get_event_name (self, event, SIFT_BEFORE));
      add_counts (&json, event->n_samples, event->scale.totals);
      sift_json_enter (&json, "rows", '[');
      for (guint j = 0, n_rows = count_shown (self, event); j < n_rows; j++)
        add_json_row (&json, self->diff->keys, sift_diff_event_get_row (event, j));
      sift_json_leave (&json, ']');
      sift_json_leave (&json, '}');
    }
  sift_json_leave (&json, ']');
  return sift_json_finish (&json, facts);
}
