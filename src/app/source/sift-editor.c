#include "config.h"

#include "app/source/sift-editor.h"

#include <glib/gi18n-lib.h>

#include "app/preferences/sift-preferences.h"
#include "app/preferences/sift-settings.h"
#include "app/session/sift-analysis.h"
#include "app/source/sift-editor-command.h"
#include "app/widgets/sift-compat.h"
#include "util/sift-sandbox.h"
#include "util/sift-text.h"

#define SEEKING_KEY "sift-editor-seeking"

typedef struct
{
  SiftFunctionKey *function;
  SiftSymbolPaths *paths;
  guint32 line;
} Question;

typedef struct
{
  SiftSourceFile *file; /* or NULL */
  guint32 line;
} Answer;

static void
complain (GtkWidget *widget, const char *text)
{
  g_autofree char *printable = sift_dup_printable (text);

  if (gtk_widget_get_realized (widget))
    sift_compat_alert (GTK_WINDOW (gtk_widget_get_root (widget)), _ ("Cannot Open the Editor"), printable);
}

static void
complain_of_launch (GtkWidget *widget, const char *reason)
{
  g_autofree char *text = g_strdup_printf (_ ("%s; set the editor’s command in the preferences"), reason);

  complain (widget, text);
}

/* Not the default program for the file itself: a recording can name any file as a source, and the default for
 * a .jar runs it. */
static void
launch_default (GtkWidget *widget, const char *path)
{
  g_autoptr (GdkAppLaunchContext) context =
      gdk_display_get_app_launch_context (gtk_widget_get_display (widget));
  g_autoptr (GAppInfo) editor = g_app_info_get_default_for_type ("text/x-csrc", FALSE);
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autofree char *uri = g_file_get_uri (file);
  g_autofree char *type = g_content_type_guess (path, NULL, 0, NULL);
  g_autoptr (GError) error = NULL;

  /* A sandbox knows no programs, so the portal chooses one. */
  if (sift_is_sandboxed () && g_str_has_prefix (type, "text/"))
    g_app_info_launch_default_for_uri_async (uri, G_APP_LAUNCH_CONTEXT (context), NULL, NULL, NULL);
  else if (editor == NULL)
    complain_of_launch (widget, _ ("The desktop has no program for source files"));
  else if (!g_app_info_launch (editor, &(GList){ file }, G_APP_LAUNCH_CONTEXT (context), &error))
    complain_of_launch (widget, error->message);
}

void
sift_editor_open_file (GtkWidget *widget, const SiftSourceFile *file, guint32 line)
{
  GSettings *settings = sift_settings_get_shared ();
  g_autofree char *command =
      settings != NULL ? g_settings_get_string (settings, SIFT_EDITOR_KEY) : g_strdup ("");
  g_autofree char *path = file->found_path != NULL ? sift_dup_absolute_path (file->found_path) : NULL;
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) arguments = NULL;

  if (path == NULL)
    complain (widget, file->trouble);
  else if (*g_strstrip (command) == '\0')
    launch_default (widget, path);
  else if ((arguments = sift_editor_command_expand (command, path, line, &error)) == NULL ||
           !g_spawn_async (NULL, arguments, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, &error))
    complain_of_launch (widget, error->message);
}

static gpointer
seek (SiftAnalysisInput *input, gpointer data, GCancellable *cancellable)
{
  Question *question = data;
  const char *path = sift_editor_find_file (question->function, input->index, input->stacks, &question->line);

  return g_memdup2 (
      &(Answer){ path != NULL ? sift_source_file_read (path, question->paths) : NULL, question->line },
      sizeof (Answer));
}

static void
free_question (gpointer data)
{
  Question *self = data;

  g_free (self->function);
  sift_symbol_paths_free (self->paths);
  g_free (self);
}

static void
free_answer (gpointer data)
{
  g_clear_pointer (&((Answer *) data)->file, sift_source_file_free);
  g_free (data);
}

static void
on_sought (GObject *source, GAsyncResult *result, gpointer widget)
{
  Answer *answer = sift_analyze_finish (result);

  if (answer == NULL)
    return;
  if (answer->file != NULL)
    sift_editor_open_file (widget, answer->file, answer->line);
  else
    complain (widget, _ ("This function has no known source file; build its binary with -g, or install its "
                         "debug symbols"));
  free_answer (answer);
}

static void
stop_seeking (gpointer cancellable)
{
  g_cancellable_cancel (cancellable);
  g_object_unref (cancellable);
}

void
sift_editor_open_function (GtkWidget *widget, SiftSession *session, GVariant *target)
{
  static const SiftAnalyzer analyzer = { seek, free_question, free_answer };
  GCancellable *cancellable;
  SiftFunctionKey function;
  Question question;

  if (sift_session_get_stacks (session) == NULL)
    return;
  g_variant_get (target, "(&sm&su)", &function.name, &function.binary, &question.line);
  question.function = sift_function_key_dup (&function);
  question.paths = sift_symbol_paths_copy (sift_session_get_options (session)->paths);
  g_object_set_data_full (G_OBJECT (widget), SEEKING_KEY, cancellable = g_cancellable_new (), stop_seeking);
  sift_analyze_async (session, &analyzer, g_memdup2 (&question, sizeof question), cancellable, on_sought,
                      widget);
}
