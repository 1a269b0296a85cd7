#include "config.h"

#include "app/record/sift-record-dialog.h"

#include <glib/gi18n-lib.h>

#include "app/record/sift-record-form.h"
#include "app/record/sift-record-history.h"
#include "app/record/sift-record-monitor.h"
#include "app/session/sift-work.h"
#include "app/widgets/sift-compat.h"
#include "app/widgets/sift-widgets.h"
#include "record/sift-record-advice.h"

#define TICK_MS 200
#define LEAST_WIDE_WIDTH 780

struct _SiftRecordDialog
{
  AdwWindow parent_instance;
  SiftRecorder *recorder; /* NULL until the form is filled, and once the dialog is closed */
  gboolean compares;
  SiftPerfAbilities abilities;
  gboolean has_probed;
  GCancellable *probing;
  gboolean starts_after_probing;
  char *line; /* the command line, or NULL */
  guint tick_id;

  GtkStack *pages;
  GtkLabel *problem;
  GtkWidget *advice;
  GtkLabel *advice_sentence;
  GtkWidget *remedy_box;
  GtkLabel *remedy;
  GtkWidget *check_button;
  SiftRecordForm *form;
  GtkLabel *command;
  AdwWindowTitle *run_title;
  GtkLabel *trouble;
  SiftRecordMonitor *monitor;
  GtkWidget *back_button;
  GtkWidget *close_button;
  GtkWidget *discard_button;
  GtkWidget *open_button;
  GtkWidget *stop_button;
  GtkWidget *force_button;
};

G_DEFINE_FINAL_TYPE (SiftRecordDialog, sift_record_dialog, ADW_TYPE_WINDOW)

static void
enable (SiftRecordDialog *self, const char *action, gboolean is_enabled)
{
  gtk_widget_action_set_enabled (GTK_WIDGET (self), action, is_enabled);
}

static gboolean
shows_form (SiftRecordDialog *self)
{
  return strcmp (gtk_stack_get_visible_child_name (self->pages), "form") == 0;
}

static void
show_advice (SiftRecordDialog *self, const SiftAdvice *advice)
{
  gtk_widget_set_visible (self->advice, advice != NULL);
  if (advice == NULL)
    return;
  sift_widget_set_css_class (self->advice, "obstacle", advice->is_obstacle);
  gtk_label_set_label (self->advice_sentence, advice->sentence);
  sift_label_show_or_hide (self->remedy, advice->command);
  gtk_widget_set_visible (self->remedy_box, advice->command != NULL);
  gtk_widget_set_visible (self->check_button, self->abilities.state != SIFT_PERF_OUT_OF_REACH);
}

/* Word joiners keep lines from ending amid a flag, so the label's text must never be copied. */
static void
show_command (SiftRecordDialog *self, const char *text)
{
  g_autoptr (GString) joined = g_string_new (text);

  g_string_replace (joined, "-", "-\u2060", 0);
  gtk_label_set_label (self->command, joined->str);
  sift_set_accessible_name (self->command, text);
}

/* What is wrong stands in place of the command line, so that nothing moves while the user types. */
static void
update_form (SiftRecordDialog *self)
{
  g_autoptr (SiftRecordChoices) choices = sift_record_form_dup_choices (self->form);
  g_autoptr (SiftAdvice) advice = sift_advice_new (choices, &self->abilities);
  g_autoptr (GError) error = NULL;
  g_autoptr (SiftRecordPlan) plan = sift_record_plan_new (choices, &self->abilities, &error);
  gboolean is_wrong = error != NULL && !g_error_matches (error, G_IO_ERROR, G_IO_ERROR_PENDING);
  gboolean has_line = plan != NULL && self->has_probed;

  g_free (self->line);
  self->line = has_line ? sift_record_plan_dup_command_line (plan) : NULL;
  show_command (self, has_line        ? self->line
                      : error != NULL ? error->message
                                      : _ ("Asking perf what it can do…"));
  sift_widget_set_css_class (GTK_WIDGET (self->command), "monospace", has_line);
  sift_widget_set_css_class (GTK_WIDGET (self->command), "dim-label", !has_line && !is_wrong);
  sift_widget_set_css_class (GTK_WIDGET (self->command), "error", is_wrong);
  show_advice (self, advice);
  enable (self, "record.copy", has_line);
  enable (self, "record.start",
          shows_form (self) && plan != NULL && (advice == NULL || !advice->is_obstacle));
  enable (self, "record.review", sift_recorder_get_run (self->recorder) != NULL);
}

static void
on_form_changed (SiftRecordDialog *self)
{
  if (self->recorder == NULL)
    return;
  self->starts_after_probing = FALSE;
  update_form (self);
}

static void
start (SiftRecordDialog *self)
{
  gtk_widget_activate_action (GTK_WIDGET (self), "record.start", NULL);
}

static void
on_probed (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autofree SiftPerfAbilities *abilities = sift_work_finish (result, NULL);
  SiftRecordDialog *self = user_data;

  if (abilities == NULL)
    return;
  g_clear_object (&self->probing);
  self->abilities = *abilities;
  self->has_probed = TRUE;
  g_signal_handlers_block_by_func (self->form, on_form_changed, self);
  sift_record_form_offer (self->form, abilities, TRUE);
  g_signal_handlers_unblock_by_func (self->form, on_form_changed, self);
  enable (self, "record.check", TRUE);
  update_form (self);
  if (self->starts_after_probing)
    start (self);
  self->starts_after_probing = FALSE;
}

static gpointer
probe (gpointer input, GError **error)
{
  SiftPerfAbilities abilities = sift_perf_abilities_probe ();

  return g_memdup2 (&abilities, sizeof abilities);
}

static void
start_probing (SiftRecordDialog *self)
{
  enable (self, "record.check", FALSE);
  sift_work_async (&(SiftWork){ probe, g_free, g_free }, NULL, sift_work_renew (&self->probing), on_probed,
                   self);
}

static void
show_form (SiftRecordDialog *self)
{
  gtk_stack_set_visible_child_name (self->pages, "form");
  if (!self->has_probed && self->probing == NULL)
    start_probing (self);
  update_form (self);
  sift_record_form_focus_target (self->form);
}

static gboolean
update_run (gpointer user_data)
{
  SiftRecordDialog *self = user_data;
  SiftRecordRun *run = sift_recorder_get_run (self->recorder);
  SiftRunState state = sift_record_run_get_state (run);
  gboolean is_open_question = sift_recorder_awaits_decision (self->recorder);
  gboolean is_over = state == SIFT_RUN_ENDED && !is_open_question;
  gboolean is_slow = sift_record_run_is_slow_to_end (run);
  const char *titles[] = { _ ("Recording…"), _ ("Finishing…"), _ ("Last Run") };

  adw_window_title_set_title (self->run_title, titles[state]);
  adw_window_title_set_subtitle (self->run_title, sift_record_run_get_plan (run)->subject);
  sift_label_show_or_hide (self->trouble, sift_record_run_get_trouble (run));
  sift_record_monitor_show (self->monitor, run);
  gtk_widget_set_visible (self->back_button, is_over);
  gtk_widget_set_visible (self->close_button, is_over);
  gtk_widget_set_visible (self->discard_button, !is_over);
  gtk_widget_set_visible (self->open_button, is_open_question);
  gtk_widget_set_visible (self->stop_button, state != SIFT_RUN_ENDED && !is_slow);
  gtk_widget_set_visible (self->force_button, is_slow);
  enable (self, "record.stop", state == SIFT_RUN_RECORDING);
  return G_SOURCE_CONTINUE;
}

static void
show_run (SiftRecordDialog *self)
{
  gboolean is_busy = sift_recorder_is_busy (self->recorder);

  g_clear_handle_id (&self->tick_id, g_source_remove);
  if (is_busy)
    self->tick_id = g_timeout_add (TICK_MS, update_run, self);
  gtk_stack_set_visible_child_name (self->pages, "run");
  self->starts_after_probing = FALSE;
  enable (self, "record.start", FALSE);
  update_run (self);
  /* Not on a button, which a repeated Return would press. */
  sift_record_monitor_focus_output (self->monitor);
}

static void
on_recorder_changed (SiftRecordDialog *self)
{
  SiftRecordRun *run = sift_recorder_get_run (self->recorder);

  show_run (self);
  if (!sift_recorder_is_busy (self->recorder) && sift_record_run_get_trouble (run) == NULL)
    show_form (self); /* It was discarded. */
}

static void
remember (const SiftRecordChoices *choices)
{
  gboolean keeps_history;

  g_object_get (gtk_settings_get_default (), "gtk-recent-files-enabled", &keeps_history, NULL);
  sift_record_history_add (choices, keeps_history);
}

static void
run (SiftRecordDialog *self, const SiftRecordChoices *choices)
{
  g_autoptr (GError) error = NULL;

  sift_label_show_or_hide (self->problem, NULL);
  if (sift_recorder_start (self->recorder, choices, &self->abilities, self->compares, &error))
    {
      remember (choices);
      sift_record_form_list_recent (self->form);
      return;
    }
  sift_label_show_or_hide (self->problem, error->message);
  show_form (self);
}

static void
on_start (GtkWidget *widget, const char *action, GVariant *parameter)
{
  SiftRecordDialog *self = SIFT_RECORD_DIALOG (widget);
  g_autoptr (SiftRecordChoices) choices = sift_record_form_dup_choices (self->form);

  if (self->probing != NULL)
    self->starts_after_probing = TRUE;
  else
    run (self, choices);
}

static void
on_copy (GtkWidget *widget, const char *action, GVariant *parameter)
{
  SiftRecordDialog *self = SIFT_RECORD_DIALOG (widget);
  g_autoptr (SiftRecordChoices) choices = sift_record_form_dup_choices (self->form);

  if (strcmp (action, "record.copy-remedy") == 0)
    {
      sift_copy_command_line (GTK_WIDGET (self->pages), gtk_label_get_text (self->remedy));
      return;
    }
  /* The last copy may have been run by now, and have taken the file's name. */
  if (shows_form (self))
    update_form (self);
  if (self->line == NULL)
    return;
  sift_copy_command_line (GTK_WIDGET (self->pages), self->line);
  remember (choices);
}

static void
discard (GtkWindow *window)
{
  SiftRecordDialog *self = SIFT_RECORD_DIALOG (window);

  sift_recorder_discard (self->recorder);
  if (!sift_recorder_is_busy (self->recorder))
    show_form (self);
}

static void
on_action (GtkWidget *widget, const char *action, GVariant *parameter)
{
  SiftRecordDialog *self = SIFT_RECORD_DIALOG (widget);
  SiftRecordRun *latest = sift_recorder_get_run (self->recorder);
  gboolean is_busy = sift_recorder_is_busy (self->recorder);
  const char *name = action + strlen ("record.");

  if (strcmp (name, "check") == 0)
    start_probing (self);
  else if (strcmp (name, "review") == 0 && latest != NULL)
    show_run (self);
  else if (strcmp (name, "back") == 0 && !is_busy)
    show_form (self);
  else if (strcmp (name, "open") == 0)
    sift_recorder_open (self->recorder);
  else if (strcmp (name, "discard") == 0 && is_busy)
    sift_compat_ask (GTK_WINDOW (self), _ ("Discard the Recording?"),
                     _ ("It will be stopped, and its file deleted."), _ ("_Keep Recording"), _ ("_Discard"),
                     discard);
  else if (strcmp (name, "discard") == 0)
    discard (GTK_WINDOW (self));
  else if (is_busy)
    {
      (strcmp (name, "force") == 0 ? sift_record_run_force : sift_record_run_stop) (latest);
      update_run (self);
    }
}

static void
on_width_changed (SiftRecordDialog *self)
{
  int width;

  g_object_get (self, "default-width", &width, NULL);
  if (self->form != NULL)
    sift_record_form_set_narrow (self->form, width < LEAST_WIDE_WIDTH);
}

static void
stop (GtkWindow *window)
{
  gtk_widget_activate_action (GTK_WIDGET (window), "record.stop", NULL);
}

static gboolean
sift_record_dialog_close_request (GtkWindow *window)
{
  SiftRecordDialog *self = SIFT_RECORD_DIALOG (window);

  if (self->recorder == NULL || !sift_recorder_is_busy (self->recorder))
    return GTK_WINDOW_CLASS (sift_record_dialog_parent_class)->close_request (window);
  if (sift_record_run_get_state (sift_recorder_get_run (self->recorder)) == SIFT_RUN_RECORDING)
    sift_record_ask_to_stop (window, _ ("_Stop"), stop);
  return TRUE;
}

/* Here and not in dispose, which a reference can put off. */
static void
sift_record_dialog_unrealize (GtkWidget *widget)
{
  SiftRecordDialog *self = SIFT_RECORD_DIALOG (widget);
  g_autoptr (SiftRecorder) recorder = g_steal_pointer (&self->recorder);

  sift_work_stop (&self->probing);
  g_clear_handle_id (&self->tick_id, g_source_remove);
  if (recorder != NULL)
    {
      g_signal_handlers_disconnect_by_data (recorder, self);
      sift_recorder_leave (recorder);
    }
  GTK_WIDGET_CLASS (sift_record_dialog_parent_class)->unrealize (widget);
  /* GTK would keep pointing at the parent, which may now go first. */
  gtk_window_set_transient_for (GTK_WINDOW (widget), NULL);
}

static void
sift_record_dialog_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), SIFT_TYPE_RECORD_DIALOG);
  G_OBJECT_CLASS (sift_record_dialog_parent_class)->dispose (object);
  g_clear_pointer (&SIFT_RECORD_DIALOG (object)->line, g_free);
}

static void
sift_record_dialog_class_init (SiftRecordDialogClass *klass)
{
  static const char *const actions[] = { "record.check",   "record.review", "record.back", "record.open",
                                         "record.discard", "record.stop",   "record.force" };
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sift_record_dialog_dispose;
  widget_class->unrealize = sift_record_dialog_unrealize;
  GTK_WINDOW_CLASS (klass)->close_request = sift_record_dialog_close_request;

  g_type_ensure (SIFT_TYPE_RECORD_FORM);
  g_type_ensure (SIFT_TYPE_RECORD_MONITOR);
  gtk_widget_class_set_template_from_resource (widget_class, SIFT_RESOURCE ("record/sift-record-dialog.ui"));
  gtk_widget_class_bind_template_child (widget_class, SiftRecordDialog, pages);
  gtk_widget_class_bind_template_child (widget_class, SiftRecordDialog, problem);
  gtk_widget_class_bind_template_child (widget_class, SiftRecordDialog, advice);
  gtk_widget_class_bind_template_child (widget_class, SiftRecordDialog, advice_sentence);
  gtk_widget_class_bind_template_child (widget_class, SiftRecordDialog, remedy_box);
  gtk_widget_class_bind_template_child (widget_class, SiftRecordDialog, remedy);
  gtk_widget_class_bind_template_child (widget_class, SiftRecordDialog, check_button);
  gtk_widget_class_bind_template_child (widget_class, SiftRecordDialog, form);
  gtk_widget_class_bind_template_child (widget_class, SiftRecordDialog, command);
  gtk_widget_class_bind_template_child (widget_class, SiftRecordDialog, run_title);
  gtk_widget_class_bind_template_child (widget_class, SiftRecordDialog, trouble);
  gtk_widget_class_bind_template_child (widget_class, SiftRecordDialog, monitor);
  gtk_widget_class_bind_template_child (widget_class, SiftRecordDialog, back_button);
  gtk_widget_class_bind_template_child (widget_class, SiftRecordDialog, close_button);
  gtk_widget_class_bind_template_child (widget_class, SiftRecordDialog, discard_button);
  gtk_widget_class_bind_template_child (widget_class, SiftRecordDialog, open_button);
  gtk_widget_class_bind_template_child (widget_class, SiftRecordDialog, stop_button);
  gtk_widget_class_bind_template_child (widget_class, SiftRecordDialog, force_button);
  gtk_widget_class_bind_template_callback (widget_class, on_form_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_width_changed);
  gtk_widget_class_bind_template_callback (widget_class, start);

  gtk_widget_class_install_action (widget_class, "record.start", NULL, on_start);
  gtk_widget_class_install_action (widget_class, "record.copy", NULL, on_copy);
  gtk_widget_class_install_action (widget_class, "record.copy-remedy", NULL, on_copy);
  for (gsize i = 0; i < G_N_ELEMENTS (actions); i++)
    gtk_widget_class_install_action (widget_class, actions[i], NULL, on_action);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_c, GDK_CONTROL_MASK | GDK_SHIFT_MASK,
                                       "record.copy", NULL);
}

static void
sift_record_dialog_init (SiftRecordDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  sift_compat_hide_idle_pages (self->pages);
}

GtkWindow *
sift_record_dialog_new (GtkWindow *parent, SiftRecorder *recorder, SiftRecordPurpose purpose)
{
  SiftRecordDialog *self = g_object_new (SIFT_TYPE_RECORD_DIALOG, "transient-for", parent, "application",
                                         gtk_window_get_application (parent), NULL);
  const SiftRecordChoices *earlier = sift_recorder_get_choices_to_repeat (recorder);
  g_autoptr (SiftRecordChoices) choices =
      purpose == SIFT_RECORD_REPEAT ? sift_record_choices_copy (earlier) : sift_record_history_dup_choices ();

  if (purpose != SIFT_RECORD_REPEAT && earlier != NULL)
    g_array_append_vals (choices->processes, earlier->processes->data, earlier->processes->len);
  self->compares = purpose == SIFT_RECORD_REPEAT;
  self->abilities = self->compares ? *sift_recorder_get_abilities (recorder) : sift_perf_abilities_guess ();
  sift_record_form_show (self->form, choices);
  sift_record_form_offer (self->form, &self->abilities, FALSE);
  enable (self, "record.copy", FALSE);

  self->recorder = g_object_ref (recorder);
  g_signal_connect_swapped (recorder, "changed", G_CALLBACK (on_recorder_changed), self);
  g_signal_connect_swapped (recorder, "recorded", G_CALLBACK (gtk_window_destroy), self);
  if (purpose == SIFT_RECORD_REPEAT)
    run (self, choices);
  else if (purpose == SIFT_RECORD_REVIEW || sift_recorder_is_busy (recorder))
    show_run (self);
  else
    show_form (self);
  return GTK_WINDOW (self);
}

void
sift_record_ask_to_stop (GtkWindow *parent, const char *label, SiftAgreeFunc on_agreed)
{
  sift_compat_ask (parent, _ ("Stop the Recording?"),
                   _ ("What was recorded so far is kept. A command that was launched for it is ended."),
                   _ ("_Keep Recording"), label, on_agreed);
}
