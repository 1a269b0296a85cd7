#include "config.h"

#include "app/timeline/sift-track-menu.h"

#include <glib/gi18n-lib.h>

/* Adds *@section, unless it is empty, and starts the next. */
static void
end_section (GMenu *menu, GMenu **section)
{
  if (g_menu_model_get_n_items (G_MENU_MODEL (*section)) > 0)
    g_menu_append_section (menu, NULL, G_MENU_MODEL (*section));
  g_object_unref (*section);
  *section = g_menu_new ();
}

/* @format may have a %s for @id. */
static void
add_item (GMenu *section, const char *format, const char *id, const char *action, guint32 target)
{
  g_autofree char *label = g_strdup_printf (format, id);
  g_autoptr (GMenuItem) item = g_menu_item_new (label, NULL);

  g_menu_item_set_action_and_target (item, action, "u", target);
  g_menu_append_item (section, item);
}

static gboolean
is_filtered_out (SiftSession *session, SiftTask task)
{
  const SiftSlice *slice = sift_session_get_slice (session);

  return slice != NULL && !sift_cost_is_some (sift_task_get_cost (task, slice->timeless->costs));
}

static void
add_task_filters (GMenu *section, SiftSession *session, SiftTask task)
{
  g_autofree char *id = sift_task_dup_id (task, sift_session_get_overview (session)->index);
  g_autoptr (SiftFilter) only = sift_ticks_keep_only (sift_session_get_ticks (session), task);
  gboolean is_process = sift_task_is_process (task);

  if (sift_filter_equal (only, sift_session_get_filter (session)))
    return;
  add_item (section, is_process ? _ ("Filter In On Process #%s") : _ ("Filter In On Thread #%s"), id,
            is_process ? "session.only-process" : "session.only-thread", task.id);
  if (!is_filtered_out (session, task))
    add_item (section, is_process ? _ ("Exclude Process #%s") : _ ("Exclude Thread #%s"), id,
              is_process ? "session.exclude-process" : "session.exclude-thread", task.id);
}

static void
add_cpu_filters (GMenu *section, SiftSession *session, guint32 cpu)
{
  g_autofree guint8 *admits = sift_filter_sift (sift_session_get_filter (session),
                                                sift_session_get_overview (session)->index, SIFT_SCOPE_CPU);
  g_autofree char *id = g_strdup_printf ("%u", cpu);

  add_item (section, _ ("Filter In On CPU #%s"), id, "session.only-cpu", cpu);
  if (admits[cpu])
    add_item (section, _ ("Exclude CPU #%s"), id, "session.exclude-cpu", cpu);
}

static void
add_zooms (GMenu *section, SiftSession *session, guint32 thread, const char *thread_id)
{
  if (sift_session_get_ranges (session)->len > 0)
    g_menu_append (section, _ ("Zoom In On Selection"), "session.zoom-in-on-selection");
  if (thread != SIFT_NONE)
    add_item (section, _ ("Zoom In On Thread #%s By Time"), thread_id, "session.zoom-in-on-thread", thread);
  if (sift_zoom_is_zoomed (sift_session_get_zoom (session)))
    {
      g_menu_append (section, _ ("Zoom Out"), "session.zoom-out");
      g_menu_append (section, _ ("Reset Zoom"), "session.reset-zoom");
    }
}

static void
add_resets (GMenu *section, SiftSession *session)
{
  gboolean is_filtered = sift_filter_get_n_terms (sift_session_get_filter (session)) > 0;

  if (is_filtered)
    {
      g_menu_append (section, _ ("Filter Out"), "session.undo");
      g_menu_append (section, _ ("Reset Filter"), "session.reset-filter");
    }
  if (is_filtered || sift_zoom_is_zoomed (sift_session_get_zoom (session)))
    g_menu_append (section, _ ("Reset Zoom And Filter"), "session.reset-zoom-and-filter");
}

GMenuModel *
sift_track_menu_new (SiftSession *session, const SiftTrack *track)
{
  const SiftIndex *index = sift_session_get_overview (session)->index;
  guint32 thread = track != NULL ? track->thread : SIFT_NONE;
  guint32 process = track != NULL && sift_track_is_task (track)
                        ? sift_task_get_process (sift_track_get_task (track), index)
                        : SIFT_NONE;
  g_autofree char *thread_id =
      thread != SIFT_NONE ? sift_task_dup_id (sift_task_for_thread (thread), index) : NULL;
  GMenu *menu = g_menu_new ();
  g_autoptr (GMenu) section = g_menu_new ();

  add_zooms (section, session, thread, thread_id);
  end_section (menu, &section);

  if (sift_session_get_ranges (session)->len > 0)
    g_menu_append (section, _ ("Filter In On Selection"), "session.filter-in-on-selection");
  if (thread != SIFT_NONE)
    add_item (section, _ ("Filter By Time Of Thread #%s"), thread_id, "session.filter-by-time-of-thread",
              thread);
  if (track != NULL && track->kind == SIFT_TRACK_THREAD)
    add_task_filters (section, session, sift_task_for_thread (thread));
  if (process != SIFT_NONE)
    add_task_filters (section, session, sift_task_for_process (process));
  if (track != NULL && track->kind == SIFT_TRACK_CPU)
    add_cpu_filters (section, session, track->id);
  end_section (menu, &section);

  if (sift_filter_get_n_terms (sift_session_get_filter (session)) > 0)
    g_menu_append (section, _ ("Use Selection as _Baseline"), "session.use-as-baseline");
  end_section (menu, &section);

  add_resets (section, session);
  end_section (menu, &section);

  if (process != SIFT_NONE)
    {
      add_item (section, "%s", _ ("Export This Process…"), "win.export-process", process);
      add_item (section, "%s", _ ("Open in New Window"), "win.open-process", process);
    }
  end_section (menu, &section);
  return G_MENU_MODEL (menu);
}
