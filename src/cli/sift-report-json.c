#include "cli/sift-report-json.h"

#include "cli/sift-command.h"

typedef struct
{
  GString *out;
  guint depth;
  gboolean is_first; /* nothing is in the innermost object or list yet */
} Json;

static void
break_line (Json *json)
{
  g_string_append_c (json->out, '\n');
  for (guint i = 0; i < 2 * json->depth; i++)
    g_string_append_c (json->out, ' ');
}

/* @name is NULL in a list. */
static void
start_item (Json *json, const char *name)
{
  if (!json->is_first)
    g_string_append_c (json->out, ',');
  json->is_first = FALSE;
  break_line (json);
  if (name != NULL)
    {
      g_string_append (g_string_append_c (json->out, '"'), name);
      g_string_append (json->out, "\" : ");
    }
}

static void
enter (Json *json, const char *name, char bracket)
{
  start_item (json, name);
  g_string_append_c (json->out, bracket);
  json->depth++;
  json->is_first = TRUE;
}

static void
leave (Json *json, char bracket)
{
  json->depth--;
  if (!json->is_first)
    break_line (json);
  g_string_append_c (json->out, bracket);
  json->is_first = FALSE;
}

static void
add_number (Json *json, const char *name, guint64 number)
{
  char digits[24];

  start_item (json, name);
  g_snprintf (digits, sizeof digits, "%" G_GUINT64_FORMAT, number);
  g_string_append (json->out, digits);
}

static void
add_literal (Json *json, const char *name, const char *literal)
{
  start_item (json, name);
  g_string_append (json->out, literal != NULL ? literal : "null");
}

/* @text is valid UTF-8, or NULL. */
static void
add_text (Json *json, const char *name, const char *text)
{
  add_literal (json, name, text != NULL ? "\"" : NULL);
  if (text == NULL)
    return;
  for (; *text != '\0'; text++)
    if (g_ascii_iscntrl (*text))
      g_string_append_printf (json->out, "\\u%04x", (guint) *text);
    else
      {
        if (*text == '"' || *text == '\\')
          g_string_append_c (json->out, '\\');
        g_string_append_c (json->out, *text);
      }
  g_string_append_c (json->out, '"');
}

static void
add_value (Json *json, const SiftKeyInfo *key, const SiftKeyValue *value)
{
  g_autofree char *text = sift_key_value_to_string (value);
  g_autofree char *path_member = key->has_path ? g_strconcat (key->name, "_path", NULL) : NULL;

  (sift_key_type_is_name (key->type) ? add_text : add_literal) (json, key->name, text);
  if (path_member != NULL)
    add_text (json, path_member, value->is_known ? value->path : NULL);
}

static void
add_children (Json *json, const char *name, const SiftReportRow *parent, const SiftReportOptions *options)
{
  enter (json, name, '[');
  for (guint i = 0; i < parent->n_children; i++)
    {
      const SiftReportRow *row = parent->children[i];

      enter (json, NULL, '{');
      for (guint place = row->first_key; place < row->end_key; place++)
        add_value (json, sift_report_get_key (options->keys, place), row->values[place]);
      add_number (json, "samples", row->n_samples);
      add_number (json, "period", row->period);
      if (options->has_inclusive)
        add_number (json, "inclusive", row->inclusive);
      if (row->n_children > 0)
        add_children (json, "children", row, options);
      leave (json, '}');
    }
  leave (json, ']');
}

char *
sift_report_to_json (const SiftReport *report,
                     const SiftReportOptions *options,
                     const SiftIndex *index,
                     GVariant *facts)
{
  g_autofree char *rest = sift_command_make_json (facts, TRUE);
  Json json = { g_string_new ("{"), 1, TRUE };

  enter (&json, "events", '[');
  for (guint i = 0; i < sift_report_get_n_events (report); i++)
    {
      const SiftReportEvent *event = sift_report_get_event (report, i);

      enter (&json, NULL, '{');
      add_text (&json, "name", sift_index_get_event_name (index, event->event));
      add_number (&json, "samples", event->root->n_samples);
      add_number (&json, "period", event->root->period);
      add_number (&json, "total_period", event->total_period);
      add_children (&json, "rows", event->root, options);
      leave (&json, '}');
    }
  leave (&json, ']');
  g_string_append_printf (json.out, ",%s\n", rest + strlen ("{"));
  return g_string_free (json.out, FALSE);
}
