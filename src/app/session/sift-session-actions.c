#include "app/session/sift-session-actions.h"

#define SESSION_KEY "sift-session"

static void
take_filter (SiftSession *session, SiftFilter *filter)
{
  sift_session_set_filter (session, filter);
  g_object_unref (filter);
}

static void
on_undo (GSimpleAction *action, GVariant *parameter, gpointer session)
{
  sift_session_step (session, -1);
}

static void
on_redo (GSimpleAction *action, GVariant *parameter, gpointer session)
{
  sift_session_step (session, 1);
}

static void
on_reset_filter (GSimpleAction *action, GVariant *parameter, gpointer session)
{
  take_filter (session, sift_filter_new ());
}

static void
on_zoom_in (GSimpleAction *action, GVariant *parameter, gpointer session)
{
  sift_zoom_scale (sift_session_get_zoom (session), 2, 0.5);
}

static void
on_zoom_out (GSimpleAction *action, GVariant *parameter, gpointer session)
{
  sift_zoom_out (sift_session_get_zoom (session));
}

static void
on_reset_zoom (GSimpleAction *action, GVariant *parameter, gpointer session)
{
  sift_zoom_reset (sift_session_get_zoom (session));
}

static void
on_reset_both (GSimpleAction *action, GVariant *parameter, gpointer session)
{
  on_reset_filter (action, parameter, session);
  on_reset_zoom (action, parameter, session);
}

static void
on_zoom_in_on_selection (GSimpleAction *action, GVariant *parameter, gpointer session)
{
  const GArray *ranges = sift_session_get_ranges (session);

  sift_zoom_in_on (sift_session_get_zoom (session),
                   (SiftSpan){ g_array_index (ranges, SiftSpan, 0).start_ns,
                               g_array_index (ranges, SiftSpan, ranges->len - 1).end_ns });
}

static SiftSpan
get_lifetime (SiftSession *session, GVariant *thread)
{
  const SiftOverview *overview = sift_session_get_overview (session);

  return sift_span_clamp (
      sift_task_get_lifetime (sift_task_for_thread (g_variant_get_uint32 (thread)), overview->index),
      sift_overview_get_span (overview));
}

static void
on_zoom_in_on_thread (GSimpleAction *action, GVariant *thread, gpointer session)
{
  sift_zoom_in_on (sift_session_get_zoom (session), get_lifetime (session, thread));
}

static void
on_filter_by_time_of_thread (GSimpleAction *action, GVariant *thread, gpointer session)
{
  SiftSpan lifetime = get_lifetime (session, thread);

  sift_session_set_time_range (session, &lifetime);
  sift_zoom_in_on (sift_session_get_zoom (session), lifetime);
}

static SiftTask
get_task (GSimpleAction *action, GVariant *id)
{
  return g_str_has_suffix (g_action_get_name (G_ACTION (action)), "process")
             ? sift_task_for_process (g_variant_get_uint32 (id))
             : sift_task_for_thread (g_variant_get_uint32 (id));
}

static void
on_only_task (GSimpleAction *action, GVariant *id, gpointer session)
{
  take_filter (session, sift_ticks_keep_only (sift_session_get_ticks (session), get_task (action, id)));
}

static void
on_exclude_task (GSimpleAction *action, GVariant *id, gpointer session)
{
  take_filter (session, sift_ticks_exclude (sift_session_get_ticks (session), get_task (action, id)));
}

static void
on_cpu (GSimpleAction *action, GVariant *cpu, gpointer session)
{
  gboolean is_only = g_str_has_prefix (g_action_get_name (G_ACTION (action)), "only");
  g_autoptr (SiftFilter) filter = sift_filter_copy (sift_session_get_filter (session));
  g_autofree char *number = g_strdup_printf ("%u", g_variant_get_uint32 (cpu));

  if (is_only)
    {
      sift_filter_remove_key (filter, SIFT_KEY_CPU);
      sift_filter_remove_key (filter, SIFT_KEY_SOCKET);
    }
  if (sift_filter_add (filter, SIFT_KEY_CPU, is_only ? SIFT_KEEP : SIFT_EXCLUDE, number, NULL))
    sift_session_set_filter (session, filter);
}

static void
on_event (GSimpleAction *action, GVariant *event, gpointer session)
{
  sift_session_set_event (session, g_variant_get_uint32 (event));
}

static void
on_clear_function (GSimpleAction *action, GVariant *parameter, gpointer session)
{
  sift_spotlight_set_function (sift_session_get_spotlight (session), NULL);
}

static void
on_use_as_baseline (GSimpleAction *action, GVariant *parameter, gpointer session)
{
  SiftFilter *filter = sift_session_get_filter (session);

  sift_baseline_set_selection (sift_session_get_baseline (session), filter, filter);
}

/* While a recording is read, the earlier baseline stays. */
static void
on_stop_comparing (GSimpleAction *action, GVariant *parameter, gpointer session)
{
  SiftBaseline *baseline = sift_session_get_baseline (session);

  (sift_baseline_get_progress (baseline) != NULL ? sift_baseline_stop_loading
                                                 : sift_baseline_clear) (baseline);
}

static void
add_property_action (GActionMap *group, const char *name, gpointer object, const char *property)
{
  g_autoptr (GPropertyAction) action = g_property_action_new (name, object, property);

  g_action_map_add_action (group, G_ACTION (action));
}

static void
enable (GActionMap *group, const char *name, gboolean is_enabled)
{
  g_simple_action_set_enabled (G_SIMPLE_ACTION (g_action_map_lookup_action (group, name)), is_enabled);
}

static void
update (GActionMap *group)
{
  SiftSession *session = g_object_get_data (G_OBJECT (group), SESSION_KEY);
  SiftBaseline *baseline = sift_session_get_baseline (session);
  gboolean is_filtered = sift_filter_get_n_terms (sift_session_get_filter (session)) > 0;
  gboolean is_zoomed = sift_zoom_is_zoomed (sift_session_get_zoom (session));

  g_simple_action_set_state (G_SIMPLE_ACTION (g_action_map_lookup_action (group, "event")),
                             g_variant_new_uint32 (sift_session_get_event (session)));
  enable (group, "stop-comparing",
          sift_baseline_get_basis (baseline) != NULL || sift_baseline_get_progress (baseline) != NULL);
  enable (group, "undo", sift_session_can_step (session, -1));
  enable (group, "redo", sift_session_can_step (session, 1));
  enable (group, "reset-filter", is_filtered);
  enable (group, "zoom-in", sift_zoom_can_zoom_in (sift_session_get_zoom (session)));
  enable (group, "zoom-out", is_zoomed);
  enable (group, "reset-zoom", is_zoomed);
  enable (group, "reset-zoom-and-filter", is_filtered || is_zoomed);
  enable (group, "zoom-in-on-selection", sift_session_get_ranges (session)->len > 0);
  enable (group, "filter-in-on-selection", sift_session_get_ranges (session)->len > 0);
}

GSimpleActionGroup *
sift_session_actions_new (SiftSession *session)
{
  static const GActionEntry entries[] = {
    { "undo", on_undo },
    { "redo", on_redo },
    { "reset-filter", on_reset_filter },
    { "zoom-in", on_zoom_in },
    { "zoom-out", on_zoom_out },
    { "reset-zoom", on_reset_zoom },
    { "reset-zoom-and-filter", on_reset_both },
    { "zoom-in-on-selection", on_zoom_in_on_selection },
    /* In hotspot this filters and zooms. Here the selection is the filter already. */
    { "filter-in-on-selection", on_zoom_in_on_selection },
    { "zoom-in-on-thread", on_zoom_in_on_thread, "u" },
    { "filter-by-time-of-thread", on_filter_by_time_of_thread, "u" },
    { "only-process", on_only_task, "u" },
    { "only-thread", on_only_task, "u" },
    { "exclude-process", on_exclude_task, "u" },
    { "exclude-thread", on_exclude_task, "u" },
    { "only-cpu", on_cpu, "u" },
    { "exclude-cpu", on_cpu, "u" },
    { "clear-function", on_clear_function },
    { "use-as-baseline", on_use_as_baseline },
    { "stop-comparing", on_stop_comparing },
    { "event", NULL, "u", "uint32 0", on_event },
  };
  SiftBaseline *baseline = sift_session_get_baseline (session);
  GActionMap *group = G_ACTION_MAP (g_simple_action_group_new ());

  g_object_set_data_full (G_OBJECT (group), SESSION_KEY, g_object_ref (session), g_object_unref);
  g_action_map_add_action_entries (group, entries, G_N_ELEMENTS (entries), session);
  add_property_action (group, "measure", baseline, "measure");
  add_property_action (group, "ignore-binaries", baseline, "ignores-binaries");
  g_signal_connect_object (baseline, "loading-changed", G_CALLBACK (update), group, G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "filter-changed", G_CALLBACK (update), group, G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "history-changed", G_CALLBACK (update), group, G_CONNECT_SWAPPED);
  g_signal_connect_object (sift_session_get_zoom (session), "changed", G_CALLBACK (update), group,
                           G_CONNECT_SWAPPED);
  update (group);
  return G_SIMPLE_ACTION_GROUP (group);
}
