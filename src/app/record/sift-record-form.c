#include "config.h"

#include "app/record/sift-record-form.h"

#include <glib/gi18n-lib.h>

#include "app/export/sift-choice-row.h"
#include "app/record/sift-process-picker.h"
#include "app/record/sift-record-history.h"
#include "app/widgets/sift-compat.h"
#include "app/widgets/sift-widgets.h"
#include "record/sift-event-list.h"
#include "util/sift-shell.h"
#include "util/sift-text.h"

/* On the dialog: the entry that the open file chooser is to fill. */
#define CHOOSING_KEY "sift-choosing-for"

static const char *const target_pages[SIFT_N_TARGETS] = { "command", "processes", "machine" };

static const struct
{
  const char *name;
  gboolean needs_pmu;
} usual_events[] = {
  { "cycles", TRUE }, { "instructions", TRUE }, { "cache-misses", TRUE }, { "branch-misses", TRUE },
  { "cpu-clock" },    { "page-faults" },        { "context-switches" },
};

struct _SiftRecordForm
{
  GtkBox parent_instance;
  GSimpleActionGroup *event_actions; /* one for each usual event */
  const char *default_event;         /* NULL until it is known */

  GtkStack *targets;
  GtkEditable *command_row;
  GtkEditable *working_row;
  GtkWidget *recent_group;
  GtkListBox *recent_list;
  SiftProcessPicker *picker;
  GtkWidget *pids_list;
  GtkEditable *pids_row;
  AdwComboRow *stacks_row;
  GtkEditable *events_row;
  GtkMenuButton *events_button;
  GtkEditable *rate_row;
  GtkSwitch *off_cpu_switch;
  AdwActionRow *compress_row;
  GtkSwitch *compress_switch;
  GtkEditable *flags_row;
  GtkEditable *save_row;
};

static guint changed_signal, activate_signal;

G_DEFINE_FINAL_TYPE (SiftRecordForm, sift_record_form, GTK_TYPE_BOX)

static SiftChoice
get_stack_choice (const SiftOverview *overview, guint method)
{
  const SiftChoice choices[SIFT_N_STACK_METHODS + 1] = {
    { "DWARF", _ ("Works with any program; as deep as fits into 8 kB"), TRUE },
    { _ ("Deep DWARF"), _ ("32 kB of each stack, for when they are cut"), TRUE },
    { _ ("Frame Pointers"), _ ("Small and quick, if all code is built with them"), TRUE },
    { "LBR", _ ("Up to 32 frames, on Intel CPUs"), TRUE },
    { _ ("No Stacks"), _ ("Only the function that was running"), TRUE },
  };

  return choices[method];
}

static void
on_changed (SiftRecordForm *self)
{
  g_signal_emit (self, changed_signal, 0);
}

static void
on_activated (SiftRecordForm *self)
{
  g_signal_emit (self, activate_signal, 0);
}

static void
on_events_changed (SiftRecordForm *self)
{
  g_auto (GStrv) events = sift_event_list_split (gtk_editable_get_text (self->events_row));

  for (gsize i = 0; i < G_N_ELEMENTS (usual_events); i++)
    g_simple_action_set_state (
        G_SIMPLE_ACTION (
            g_action_map_lookup_action (G_ACTION_MAP (self->event_actions), usual_events[i].name)),
        g_variant_new_boolean (g_strv_contains ((const char *const *) events, usual_events[i].name)));
  on_changed (self);
}

static void
on_event_toggled (SiftRecordForm *self, GVariant *state, GAction *action)
{
  g_autofree char *events =
      sift_event_list_toggle (gtk_editable_get_text (self->events_row), g_action_get_name (action));

  gtk_editable_set_text (self->events_row, events);
}

static void
add_usual_events (SiftRecordForm *self)
{
  g_autoptr (GMenu) menu = g_menu_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (usual_events); i++)
    {
      g_autoptr (GSimpleAction) action =
          g_simple_action_new_stateful (usual_events[i].name, NULL, g_variant_new_boolean (FALSE));
      g_autofree char *name = g_strconcat ("event.", usual_events[i].name, NULL);

      g_signal_connect_object (action, "change-state", G_CALLBACK (on_event_toggled), self,
                               G_CONNECT_SWAPPED);
      g_action_map_add_action (G_ACTION_MAP (self->event_actions), G_ACTION (action));
      g_menu_append (menu, usual_events[i].name, name);
    }
  gtk_widget_insert_action_group (GTK_WIDGET (self), "event", G_ACTION_GROUP (self->event_actions));
  gtk_menu_button_set_menu_model (self->events_button, G_MENU_MODEL (menu));
  sift_compat_mend_menu (GTK_WIDGET (gtk_menu_button_get_popover (self->events_button)));
  sift_compat_name_menu_button (GTK_WIDGET (self->events_button), _ ("Usual Events"));
}

static void
on_chosen (GtkWindow *dialog, GListModel *files)
{
  GtkEditable *row = g_object_get_data (G_OBJECT (dialog), CHOOSING_KEY);
  SiftRecordForm *self = SIFT_RECORD_FORM (gtk_widget_get_ancestor (GTK_WIDGET (row), SIFT_TYPE_RECORD_FORM));
  g_autoptr (GFile) file = g_list_model_get_item (files, 0);
  g_autofree char *text = g_file_get_parse_name (file);
  g_autoptr (GString) word = g_string_new (NULL);

  sift_shell_add_word (word, text);
  gtk_editable_set_text (row, row == self->command_row ? word->str + 1 : text);
  gtk_widget_grab_focus (GTK_WIDGET (row));
  gtk_editable_set_position (row, -1);
}

static void
on_choose (SiftRecordForm *self, GtkWidget *button)
{
  GtkWindow *dialog = GTK_WINDOW (gtk_widget_get_root (button));
  GtkEditable *row = GTK_EDITABLE (gtk_widget_get_ancestor (button, ADW_TYPE_ENTRY_ROW));

  g_object_set_data (G_OBJECT (dialog), CHOOSING_KEY, row);
  if (row == self->command_row)
    sift_compat_choose_file (dialog, gtk_widget_get_tooltip_text (button), on_chosen);
  else
    sift_compat_choose_folder (dialog, gtk_widget_get_tooltip_text (button), on_chosen);
}

static void
on_recall (GtkWidget *widget, const char *action, GVariant *recent)
{
  SiftRecordForm *self = SIFT_RECORD_FORM (widget);
  const char *command, *folder;

  g_variant_get (recent, "(&s&s)", &command, &folder);
  gtk_editable_set_text (self->command_row, command);
  gtk_editable_set_text (self->working_row, folder);
  sift_record_form_focus_target (self);
}

void
sift_record_form_list_recent (SiftRecordForm *self)
{
  g_autoptr (GVariant) recent = sift_record_history_dup_commands ();
  const char *command, *folder;
  GVariantIter each;

  sift_list_box_remove_all (self->recent_list);
  gtk_widget_set_visible (self->recent_group, g_variant_iter_init (&each, recent) > 0);
  while (g_variant_iter_next (&each, "(&s&s)", &command, &folder))
    {
      g_autofree char *printable = sift_dup_printable (command);
      g_autofree char *place = sift_dup_printable (folder);
      GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", printable, "xalign", 0.0, "ellipsize",
                                       PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", 1, NULL);
      GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", label, "tooltip-text", place, NULL);

      sift_set_accessible_name (row, printable);
      gtk_actionable_set_action_target (GTK_ACTIONABLE (row), "(ss)", command, folder);
      gtk_actionable_set_action_name (GTK_ACTIONABLE (row), "form.recall");
      gtk_list_box_append (self->recent_list, row);
    }
}

static void
show_default_event (SiftRecordForm *self)
{
  if (self->default_event != NULL && *gtk_editable_get_text (self->events_row) == '\0')
    gtk_editable_set_text (self->events_row, self->default_event);
}

void
sift_record_form_show (SiftRecordForm *self, const SiftRecordChoices *choices)
{
  g_autofree char *here = g_get_current_dir ();
  g_autofree char *here_label = sift_dup_folder_label (here);

  sift_process_picker_set_picks (self->picker, choices->processes);
  gtk_stack_set_visible_child_name (self->targets, target_pages[choices->target]);
  gtk_editable_set_text (self->command_row, choices->command);
  gtk_editable_set_text (self->working_row,
                         *choices->working_folder != '\0' ? choices->working_folder : here_label);
  adw_combo_row_set_selected (self->stacks_row, choices->stacks);
  gtk_editable_set_text (self->events_row, choices->events);
  gtk_editable_set_text (self->rate_row, choices->rate);
  gtk_switch_set_active (self->off_cpu_switch, choices->wants_off_cpu);
  gtk_switch_set_active (self->compress_switch, choices->wants_compression);
  gtk_editable_set_text (self->flags_row, choices->more_flags);
  gtk_editable_set_text (self->save_row, choices->save_folder);
  show_default_event (self);
  sift_record_form_list_recent (self);
}

SiftRecordChoices *
sift_record_form_dup_choices (SiftRecordForm *self)
{
  const char *events = gtk_editable_get_text (self->events_row);
  SiftRecordChoices lent = {
    .command = (char *) gtk_editable_get_text (self->command_row),
    .working_folder = (char *) gtk_editable_get_text (self->working_row),
    .processes = sift_process_picker_get_picks (self->picker),
    .typed_pids = (char *) gtk_editable_get_text (self->pids_row),
    .stacks = adw_combo_row_get_selected (self->stacks_row),
    .events = g_strcmp0 (events, self->default_event) == 0 ? "" : (char *) events,
    .rate = (char *) gtk_editable_get_text (self->rate_row),
    .wants_off_cpu = gtk_switch_get_active (self->off_cpu_switch),
    .wants_compression = gtk_switch_get_active (self->compress_switch),
    .more_flags = (char *) gtk_editable_get_text (self->flags_row),
    .save_folder = (char *) gtk_editable_get_text (self->save_row),
  };

  for (guint i = 0; i < SIFT_N_TARGETS; i++)
    if (g_strcmp0 (gtk_stack_get_visible_child_name (self->targets), target_pages[i]) == 0)
      lent.target = i;
  return sift_record_choices_copy (&lent);
}

void
sift_record_form_offer (SiftRecordForm *self, const SiftPerfAbilities *abilities, gboolean are_known)
{
  gboolean sees_processes = abilities->state != SIFT_PERF_OUT_OF_REACH;

  gtk_widget_set_visible (GTK_WIDGET (self->picker), sees_processes);
  gtk_widget_set_visible (self->pids_list, !sees_processes);
  sift_process_picker_set_lists_foreign (self->picker, abilities->may_see_foreign);
  gtk_widget_set_sensitive (GTK_WIDGET (self->compress_row), abilities->has_zstd);
  gtk_widget_set_visible (GTK_WIDGET (self->compress_switch), abilities->has_zstd);
  adw_action_row_set_subtitle (self->compress_row, abilities->has_zstd
                                                       ? _ ("Makes the file much smaller")
                                                       : _ ("This perf was built without zstd"));
  for (gsize i = 0; i < G_N_ELEMENTS (usual_events); i++)
    g_simple_action_set_enabled (G_SIMPLE_ACTION (g_action_map_lookup_action (
                                     G_ACTION_MAP (self->event_actions), usual_events[i].name)),
                                 abilities->has_pmu || !usual_events[i].needs_pmu);
  if (!are_known)
    return;

  if (g_strcmp0 (gtk_editable_get_text (self->events_row), self->default_event) == 0)
    gtk_editable_set_text (self->events_row, "");
  self->default_event = sift_perf_abilities_get_default_event (abilities);
  show_default_event (self);
}

void
sift_record_form_focus_target (SiftRecordForm *self)
{
  const char *page = gtk_stack_get_visible_child_name (self->targets);

  if (strcmp (page, target_pages[SIFT_TARGET_COMMAND]) == 0)
    gtk_widget_grab_focus (GTK_WIDGET (self->command_row));
  else if (strcmp (page, target_pages[SIFT_TARGET_MACHINE]) == 0)
    gtk_widget_grab_focus (GTK_WIDGET (self->stacks_row));
  else if (gtk_widget_get_visible (self->pids_list))
    gtk_widget_grab_focus (GTK_WIDGET (self->pids_row));
  else
    sift_process_picker_focus_search (self->picker);
}

static void
on_target_changed (SiftRecordForm *self)
{
  if (!gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;
  on_changed (self);
  if (g_strcmp0 (gtk_stack_get_visible_child_name (self->targets), target_pages[SIFT_TARGET_MACHINE]) != 0)
    sift_record_form_focus_target (self);
}

void
sift_record_form_set_narrow (SiftRecordForm *self, gboolean is_narrow)
{
  gtk_orientable_set_orientation (GTK_ORIENTABLE (self),
                                  is_narrow ? GTK_ORIENTATION_VERTICAL : GTK_ORIENTATION_HORIZONTAL);
  gtk_box_set_homogeneous (GTK_BOX (self), !is_narrow);
}

static void
sift_record_form_dispose (GObject *object)
{
  gtk_widget_dispose_template (GTK_WIDGET (object), SIFT_TYPE_RECORD_FORM);
  G_OBJECT_CLASS (sift_record_form_parent_class)->dispose (object);
  g_clear_object (&SIFT_RECORD_FORM (object)->event_actions);
}

static void
sift_record_form_class_init (SiftRecordFormClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sift_record_form_dispose;
  changed_signal =
      g_signal_new ("changed", SIFT_TYPE_RECORD_FORM, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  activate_signal = g_signal_new ("activate", SIFT_TYPE_RECORD_FORM, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                  G_TYPE_NONE, 0);

  g_type_ensure (SIFT_TYPE_PROCESS_PICKER);
  gtk_widget_class_set_css_name (widget_class, "recordform");
  gtk_widget_class_set_template_from_resource (widget_class, SIFT_RESOURCE ("record/sift-record-form.ui"));
  gtk_widget_class_bind_template_child (widget_class, SiftRecordForm, targets);
  gtk_widget_class_bind_template_child (widget_class, SiftRecordForm, command_row);
  gtk_widget_class_bind_template_child (widget_class, SiftRecordForm, working_row);
  gtk_widget_class_bind_template_child (widget_class, SiftRecordForm, recent_group);
  gtk_widget_class_bind_template_child (widget_class, SiftRecordForm, recent_list);
  gtk_widget_class_bind_template_child (widget_class, SiftRecordForm, picker);
  gtk_widget_class_bind_template_child (widget_class, SiftRecordForm, pids_list);
  gtk_widget_class_bind_template_child (widget_class, SiftRecordForm, pids_row);
  gtk_widget_class_bind_template_child (widget_class, SiftRecordForm, stacks_row);
  gtk_widget_class_bind_template_child (widget_class, SiftRecordForm, events_row);
  gtk_widget_class_bind_template_child (widget_class, SiftRecordForm, events_button);
  gtk_widget_class_bind_template_child (widget_class, SiftRecordForm, rate_row);
  gtk_widget_class_bind_template_child (widget_class, SiftRecordForm, off_cpu_switch);
  gtk_widget_class_bind_template_child (widget_class, SiftRecordForm, compress_row);
  gtk_widget_class_bind_template_child (widget_class, SiftRecordForm, compress_switch);
  gtk_widget_class_bind_template_child (widget_class, SiftRecordForm, flags_row);
  gtk_widget_class_bind_template_child (widget_class, SiftRecordForm, save_row);
  gtk_widget_class_bind_template_callback (widget_class, on_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_events_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_target_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_choose);
  gtk_widget_class_install_action (widget_class, "form.recall", "(ss)", on_recall);
}

static void
sift_record_form_init (SiftRecordForm *self)
{
  self->event_actions = g_simple_action_group_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
  sift_compat_hide_idle_pages (self->targets);
  sift_combo_row_offer (self->stacks_row, get_stack_choice, NULL);
  add_usual_events (self);
}
