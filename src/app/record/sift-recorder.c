#include "app/record/sift-recorder.h"

struct _SiftRecorder
{
  GObject parent_instance;
  SiftRecordRun *run;
  SiftRecordChoices *choices;
  SiftPerfAbilities abilities;
  gboolean compares;
  gboolean is_left;
  gboolean is_decided;

  SiftRecordChoices *opened_choices;
  char *opened_path;
};

static guint changed_signal, recorded_signal, kept_signal;

G_DEFINE_FINAL_TYPE (SiftRecorder, sift_recorder, G_TYPE_OBJECT)

static const char *
get_path (SiftRecorder *self)
{
  return sift_record_run_get_plan (self->run)->path;
}

static void
on_ended (SiftRecordRun *run, gpointer user_data)
{
  g_autoptr (SiftRecorder) self = user_data;

  if (self->is_left)
    sift_recorder_leave (self);
  else if (sift_record_run_get_trouble (run) == NULL)
    sift_recorder_open (self);
  g_signal_emit (self, changed_signal, 0);
  if (g_application_get_default () != NULL)
    g_application_release (g_application_get_default ());
}

gboolean
sift_recorder_start (SiftRecorder *self,
                     const SiftRecordChoices *choices,
                     const SiftPerfAbilities *abilities,
                     gboolean compares,
                     GError **error)
{
  SiftRecordPlan *plan;
  SiftRecordRun *run;

  g_return_val_if_fail (!sift_recorder_is_busy (self), FALSE);
  plan = sift_record_plan_new (choices, abilities, error);
  run = plan != NULL ? sift_record_run_start (plan, error) : NULL;
  if (run == NULL)
    return FALSE;

  g_clear_object (&self->run);
  g_clear_pointer (&self->choices, sift_record_choices_free);
  self->run = run;
  self->choices = sift_record_choices_copy (choices);
  self->abilities = *abilities;
  self->compares = compares;
  self->is_left = self->is_decided = FALSE;
  if (g_application_get_default () != NULL)
    g_application_hold (g_application_get_default ());
  g_signal_connect (run, "ended", G_CALLBACK (on_ended), g_object_ref (self));
  g_signal_emit (self, changed_signal, 0);
  return TRUE;
}

gboolean
sift_recorder_is_busy (SiftRecorder *self)
{
  return self->run != NULL && sift_record_run_get_state (self->run) != SIFT_RUN_ENDED;
}

SiftRecordRun *
sift_recorder_get_run (SiftRecorder *self)
{
  return self->run;
}

gboolean
sift_recorder_awaits_decision (SiftRecorder *self)
{
  return self->run != NULL && !sift_recorder_is_busy (self) && !self->is_decided &&
         sift_record_run_has_file (self->run);
}

void
sift_recorder_open (SiftRecorder *self)
{
  g_autofree char *baseline = NULL;

  if (!sift_recorder_awaits_decision (self))
    return;
  self->is_decided = TRUE;
  baseline = g_steal_pointer (&self->opened_path);
  self->opened_path = g_strdup (get_path (self));
  g_clear_pointer (&self->opened_choices, sift_record_choices_free);
  self->opened_choices = g_steal_pointer (&self->choices);
  /* If the user has deleted the baseline, this run may have its name. */
  if (baseline != NULL && (!self->compares || !g_file_test (baseline, G_FILE_TEST_EXISTS) ||
                           strcmp (baseline, self->opened_path) == 0))
    g_clear_pointer (&baseline, g_free);
  g_signal_emit (self, recorded_signal, 0, self->opened_path, baseline);
}

void
sift_recorder_discard (SiftRecorder *self)
{
  if (self->run == NULL || self->is_decided)
    return;
  sift_record_run_discard (self->run);
  g_signal_emit (self, changed_signal, 0);
}

void
sift_recorder_leave (SiftRecorder *self)
{
  self->is_left = TRUE;
  if (sift_recorder_is_busy (self))
    sift_record_run_leave (self->run);
  else if (sift_recorder_awaits_decision (self))
    {
      self->is_decided = TRUE;
      g_signal_emit (self, kept_signal, 0, get_path (self));
    }
}

const SiftRecordChoices *
sift_recorder_get_choices_to_repeat (SiftRecorder *self)
{
  return self->opened_choices;
}

const SiftPerfAbilities *
sift_recorder_get_abilities (SiftRecorder *self)
{
  return &self->abilities;
}

static void
sift_recorder_finalize (GObject *object)
{
  SiftRecorder *self = SIFT_RECORDER (object);

  g_clear_object (&self->run);
  g_clear_pointer (&self->choices, sift_record_choices_free);
  g_clear_pointer (&self->opened_choices, sift_record_choices_free);
  g_free (self->opened_path);
  G_OBJECT_CLASS (sift_recorder_parent_class)->finalize (object);
}

static void
sift_recorder_class_init (SiftRecorderClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sift_recorder_finalize;
  changed_signal =
      g_signal_new ("changed", SIFT_TYPE_RECORDER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  recorded_signal = g_signal_new ("recorded", SIFT_TYPE_RECORDER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                  G_TYPE_NONE, 2, G_TYPE_STRING, G_TYPE_STRING);
  kept_signal = g_signal_new ("kept", SIFT_TYPE_RECORDER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                              1, G_TYPE_STRING);
}

static void
sift_recorder_init (SiftRecorder *self)
{
}
