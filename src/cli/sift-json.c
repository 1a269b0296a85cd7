#include "cli/sift-json.h"

#include "cli/sift-command.h"

static void
break_line (SiftJson *json)
{
  g_string_append_c (json->out, '\n');
  for (guint i = 0; i < 2 * json->depth; i++)
    g_string_append_c (json->out, ' ');
}

static void
start_item (SiftJson *json, const char *name)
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

void
sift_json_enter (SiftJson *json, const char *name, char bracket)
{
  start_item (json, name);
  g_string_append_c (json->out, bracket);
  json->depth++;
  json->is_first = TRUE;
}

void
sift_json_leave (SiftJson *json, char bracket)
{
  json->depth--;
  if (!json->is_first)
    break_line (json);
  g_string_append_c (json->out, bracket);
  json->is_first = FALSE;
}

void
sift_json_add_number (SiftJson *json, const char *name, guint64 number)
{
  char digits[24];

  start_item (json, name);
  g_snprintf (digits, sizeof digits, "%" G_GUINT64_FORMAT, number);
  g_string_append (json->out, digits);
}

void
sift_json_add_literal (SiftJson *json, const char *name, const char *literal)
{
  start_item (json, name);
  g_string_append (json->out, literal != NULL ? literal : "null");
}

void
sift_json_add_text (SiftJson *json, const char *name, const char *text)
{
  sift_json_add_literal (json, name, text != NULL ? "\"" : NULL);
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

void
sift_json_add_value (SiftJson *json, const SiftKeyInfo *key, const SiftKeyValue *value)
{
  g_autofree char *text = sift_key_value_to_string (value);
  g_autofree char *path_member = key->has_path ? g_strconcat (key->name, "_path", NULL) : NULL;

  (sift_key_type_is_name (key->type) ? sift_json_add_text : sift_json_add_literal) (json, key->name, text);
  if (path_member != NULL)
    sift_json_add_text (json, path_member, value->is_known ? value->path : NULL);
}

void
sift_json_add_fraction (SiftJson *json, const char *name, double number)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  sift_json_add_literal (json, name, g_ascii_formatd (digits, sizeof digits, "%.15g", number));
}

SiftJson
sift_json_begin (void)
{
  return (SiftJson){ g_string_new ("{"), 1, TRUE };
}

char *
sift_json_finish (SiftJson *json, GVariant *facts)
{
  g_autofree char *rest = sift_command_make_json (facts, TRUE);

  g_string_append_printf (json->out, ",%s\n", rest + strlen ("{"));
  return g_string_free (json->out, FALSE);
}
