/* A session of the test recording, and what the timeline makes of it. */

#include "app/session/sift-session-actions.h"
#include "app/timeline/sift-glow.h"
#include "app/timeline/sift-spot-rows.h"
#include "app/timeline/sift-track-list.h"
#include "app/timeline/sift-track-menu.h"
#include "app/timeline/sift-track-text.h"
#include "model/sift-filter-flags.h"
#include "sift-test-recording.h"

static const SiftTrack main_thread = { SIFT_TRACK_THREAD, 0, 0 };

static SiftLayer *
new_layer (void)
{
  g_autoptr (SiftRecording) recording = sift_test_recording_new ();
  g_autoptr (SiftSelection) everything = sift_selection_new (recording, NULL);

  return sift_layer_new (everything, 0);
}

static void
assert_has (char *text, const char *part)
{
  if (strstr (text, part) == NULL)
    g_error ("“%s” is not in “%s”", part, text);
  g_free (text);
}

static char *
describe_spot (const SiftTrack *track, guint64 start_ns, guint64 end_ns)
{
  g_autoptr (SiftLayer) layer = new_layer ();

  return sift_spot_describe (&(SiftSpot){ track, { start_ns, end_ns }, { start_ns - 5, end_ns + 5 } }, layer,
                             NULL);
}

static void
test_spots_tell_what_is_there (void)
{
  assert_has (describe_spot (&main_thread, 1000, 1700), "2 samples: 7 in all, the largest 6");
  assert_has (describe_spot (&main_thread, 1000, 1700), "2 waits: 340 ns in all, the longest 190 ns");
  assert_has (describe_spot (&main_thread, 1100, 1101), "Blocked for 190 ns");
  assert_has (describe_spot (&main_thread, 1100, 1101), "Woken by grep (#20), 10 ns before it ran");
  assert_has (describe_spot (&main_thread, 1400, 1401), "Preempted for 150 ns");
  assert_has (describe_spot (&main_thread, 1503, 1504), "In app (#10), on CPU #1");
  assert_has (describe_spot (&main_thread, 1000, 1020), "The sample’s stack");
  assert_has (describe_spot (&main_thread, 1600, 1601), "No sample here");
  assert_has (describe_spot (&(SiftTrack){ SIFT_TRACK_CPU, 1, SIFT_NONE }, 1100, 1100), "In starting (#11)");
}

static void
test_waits_can_be_the_cost (void)
{
  static const char *const expected[SIFT_N_WAIT_KINDS] = { "Blocked: 190 ns", "Preempted: 150 ns",
                                                           "Off CPU: 340 ns" };
  g_autoptr (SiftRecording) recording = sift_test_recording_new ();
  g_autoptr (SiftSelection) everything = sift_selection_new (recording, NULL);
  g_autoptr (GArray) ranges = g_array_append_vals (sift_array_new (SiftSpan), &(SiftSpan){ 1000, 1700 }, 1);
  const SiftTrack process = { SIFT_TRACK_PROCESS, 0, SIFT_NONE };

  for (SiftWaitKind kind = 0; kind < SIFT_N_WAIT_KINDS; kind++)
    {
      g_autoptr (SiftLayer) layer =
          sift_layer_new (everything, sift_index_get_wait_event (everything->index, kind));
      g_autofree char *share = g_strconcat (expected[kind], " (100", NULL);

      assert_has (sift_track_describe (&process, layer), share);
      assert_has (sift_ranges_describe (ranges, everything->index, layer->event, layer->costs),
                  expected[kind]);
      assert_has (sift_spot_describe (&(SiftSpot){ &process, { 1400, 1410 }, { 1400, 1410 } }, layer, NULL),
                  kind == SIFT_WAIT_BLOCKED ? "No wait here" : "1.0 threads on average, in 1 wait");
    }
}

static void
test_a_loss_after_the_last_sample_is_told_there (void)
{
  g_autoptr (SiftLayer) layer = new_layer ();

  sift_array_add (layer->selection->index->losses, &(SiftLoss){ 9000, 4, SIFT_NONE });
  assert_has (sift_spot_describe (&(SiftSpot){ NULL, { 1700, 1700 }, { 1695, 1700 } }, layer, NULL),
              "4 events lost");
}

static void
test_cpus_are_unknown_without_samples (void)
{
  g_autoptr (SiftLayer) layer = new_layer ();
  g_autofree char *text = sift_track_describe (&(SiftTrack){ SIFT_TRACK_THREAD, 2, 2 }, layer);

  g_assert_null (strstr (text, "CPUs used"));
}

static void
test_tracks_tell_their_shares (void)
{
  g_autoptr (SiftLayer) layer = new_layer ();
  const SiftTrack process = { SIFT_TRACK_PROCESS, 0, SIFT_NONE };

  assert_has (sift_track_describe (&process, layer), "A process with 3 threads");
  assert_has (sift_track_describe (&process, layer), "Samples: 4 (50.0 % of all)");
  assert_has (sift_track_describe (&process, layer), "In the kernel: 6 (37.5 %)");
  assert_has (sift_track_describe (&process, layer), "CPUs used: 2");
  assert_has (sift_track_describe (&main_thread, layer), "Blocked: 190 ns");
  assert_has (sift_track_describe (&(SiftTrack){ SIFT_TRACK_THREAD, 1, 1 }, layer),
              "Earlier names: starting");
}

static void
test_steps_reach_every_sample_and_wait (void)
{
  static const guint64 times[] = { 1000, 1010, 1300, 1500 };
  g_autoptr (SiftLayer) layer = new_layer ();
  guint64 time_ns = 0;

  for (guint i = 0; i < G_N_ELEMENTS (times); i++)
    {
      g_assert_true (sift_track_find_next (&main_thread, layer, 1, &time_ns));
      g_assert_cmpuint (time_ns, ==, times[i]);
    }
  g_assert_false (sift_track_find_next (&main_thread, layer, 1, &time_ns));
  for (guint i = G_N_ELEMENTS (times) - 1; i-- > 0;)
    {
      g_assert_true (sift_track_find_next (&main_thread, layer, -1, &time_ns));
      g_assert_cmpuint (time_ns, ==, times[i]);
    }
  g_assert_false (sift_track_find_next (&main_thread, layer, -1, &time_ns));
}

static void
keep_result (GObject *source, GAsyncResult *result, gpointer slot)
{
  *(GAsyncResult **) slot = g_object_ref (result);
}

static void
settle (SiftSession *session)
{
  while (!sift_session_is_settled (session) || sift_session_get_unwinding_progress (session) != NULL)
    g_main_context_iteration (NULL, TRUE);
}

static SiftSession *
open_example (void)
{
  g_autoptr (SiftOptions) options = sift_options_new ();
  g_autoptr (SiftProgress) progress = sift_progress_new (NULL);
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (SiftOverview) overview = NULL;
  SiftSession *session;

  sift_overview_open_async (g_getenv ("SIFT_EXAMPLE"), options->filter, 0, progress, keep_result, &result);
  while (result == NULL)
    g_main_context_iteration (NULL, TRUE);
  overview = sift_overview_open_finish (result, NULL);
  session = sift_session_new (overview, options->filter, options);
  settle (session);
  return session;
}

static void
assert_filter (SiftSession *session, const char *flags)
{
  g_autofree char *text = sift_filter_to_string (sift_session_get_filter (session));

  g_assert_cmpstr (text, ==, flags);
  settle (session);
  g_assert_true (sift_filter_equal (sift_session_get_slice (session)->selection->filter,
                                    sift_session_get_filter (session)));
}

static void
drag (SiftSession *session, guint64 to_ms, gboolean is_kept)
{
  guint64 start_ns = sift_zoom_get_whole (sift_session_get_zoom (session)).start_ns;

  sift_session_begin_gesture (session);
  for (guint64 ms = 1; ms <= to_ms; ms++)
    sift_session_set_time_range (session, &(SiftSpan){ start_ns, start_ns + ms * 1000000 });
  sift_session_end_gesture (session, is_kept);
}

static void
test_a_drag_is_one_step (void)
{
  SiftSession *session = open_example ();

  g_assert_false (sift_session_can_step (session, -1));
  drag (session, 100, TRUE);
  drag (session, 200, TRUE);
  drag (session, 300, FALSE);
  assert_filter (session, "--time=+0,+0.2");
  sift_session_step (session, -1);
  assert_filter (session, "--time=+0,+0.1");
  sift_session_step (session, -1);
  assert_filter (session, "");
  sift_session_step (session, 1);
  drag (session, 400, TRUE);
  g_assert_false (sift_session_can_step (session, 1));
  sift_session_step (session, -1);
  assert_filter (session, "--time=+0,+0.1");
  g_assert_finalize_object (session);
}

static SiftLayer *
await_glow (SiftGlow *glow)
{
  while (sift_glow_get_layer (glow) == NULL)
    g_main_context_iteration (NULL, TRUE);
  return sift_glow_get_layer (glow);
}

static void
apply (SiftSession *session, const char *flags)
{
  g_autoptr (SiftFilter) filter = sift_test_filter_new (flags);

  sift_session_set_filter (session, filter);
  settle (session);
}

static void
test_what_is_lit_equals_a_filter_by_stack (void)
{
  g_autoptr (SiftSession) session = open_example ();
  g_autoptr (SiftGlow) glow = sift_glow_new (session);
  g_autoptr (SiftLayer) lit = NULL;
  const SiftSelection *filtered;

  sift_spotlight_set_function (sift_session_get_spotlight (session), &(SiftFunctionKey){ "escape_html" });
  lit = sift_layer_ref (await_glow (glow));
  g_assert_cmpuint (lit->selection->n_rows, >, 0);
  drag (session, 100, TRUE);
  settle (session);
  g_assert_true (sift_glow_get_layer (glow) == lit);

  apply (session, "exclude-stack-symbols=escape_html");
  g_assert_cmpuint (await_glow (glow)->selection->n_rows, ==, 0);
  sift_spotlight_set_function (sift_session_get_spotlight (session), NULL);
  g_assert_null (sift_glow_get_layer (glow));

  apply (session, "stack-symbols=escape_html");
  filtered = sift_session_get_slice (session)->selection;
  g_assert_cmpmem (lit->selection->rows, lit->selection->n_rows * sizeof (guint32), filtered->rows,
                   filtered->n_rows * sizeof (guint32));
  g_assert_cmpuint (lit->selection->waits->len, ==, filtered->waits->len);
}

/* @flags may only be about time. */
static void
assert_rows_at (const SiftSpot *spot, const char *flags, guint32 event, const char *expected)
{
  g_autoptr (SiftRecording) recording = sift_test_recording_new ();
  g_autoptr (SiftFilter) filter = sift_test_filter_new (flags);
  g_autoptr (SiftSelection) everything = sift_selection_new (recording, NULL);
  g_autoptr (SiftSelection) selection = sift_selection_new (recording, filter);
  g_autoptr (SiftLayer) layer = sift_layer_new (everything, event);
  g_autoptr (GString) found = g_string_new (NULL);
  g_autoptr (GArray) rows = NULL;

  g_array_index (everything->index->waits, SiftWait, 0).stack_row = 0;
  rows = sift_spot_list_rows (spot, &(SiftSlice){ selection, event, .timeless = layer });
  for (guint i = 0; rows != NULL && i < rows->len; i++)
    g_string_append_printf (found, "%u", g_array_index (rows, guint32, i));
  g_assert_cmpstr (found->str, ==, expected);
}

static void
test_pointing_finds_the_selected_rows (void)
{
  g_autoptr (SiftLayer) layer = new_layer ();
  guint32 blocked = sift_index_get_wait_event (layer->selection->index, SIFT_WAIT_BLOCKED);
  const SiftTrack process = { SIFT_TRACK_PROCESS, 0, SIFT_NONE };
  const SiftSpot in_wait = { &process, { 1100, 1101 }, { 1095, 1105 } };

  assert_rows_at (&(SiftSpot){ &process, { 1000, 1700 }, { 995, 1705 } }, "time=+0,", 0, "0156");
  assert_rows_at (&(SiftSpot){ &process, { 1000, 1700 }, { 995, 1705 } }, "time=+0.00000045,", 0, "56");
  assert_rows_at (&(SiftSpot){ &main_thread, { 1502, 1503 }, { 1497, 1508 } }, "time=+0,", 0, "5");
  assert_rows_at (&(SiftSpot){ NULL, { 1000, 1700 }, { 995, 1705 } }, "time=+0,", 0, "");
  assert_rows_at (&in_wait, "time=+0,", blocked, "0");
  assert_rows_at (&in_wait, "time=+0.00000045,", blocked, "");
  assert_rows_at (&in_wait, "time=+0,", blocked + 1, "");
}

static char *
list_labels (GMenuModel *menu)
{
  GString *labels = g_string_new (NULL);

  for (int i = 0; i < g_menu_model_get_n_items (menu); i++)
    {
      g_autoptr (GMenuModel) section = g_menu_model_get_item_link (menu, i, G_MENU_LINK_SECTION);

      for (int j = 0; j < g_menu_model_get_n_items (section); j++)
        {
          g_autofree char *label = NULL;

          g_menu_model_get_item_attribute (section, j, G_MENU_ATTRIBUTE_LABEL, "s", &label);
          g_string_append_printf (labels, "%s|", g_strcanon (label, G_CSET_a_2_z G_CSET_A_2_Z " #", '_'));
        }
    }
  g_object_unref (menu);
  while (g_string_replace (labels, "__", "_", 0) > 0)
    ;
  return g_string_free (labels, FALSE);
}

static void
test_menu_has_what_applies (void)
{
  g_autoptr (SiftSession) session = open_example ();
  g_autoptr (SiftTrackList) list = sift_track_list_new (session);
  g_autoptr (GSimpleActionGroup) actions = sift_session_actions_new (session);
  g_autofree char *plain = list_labels (sift_track_menu_new (session, NULL));
  g_autofree char *filtered = NULL;
  SiftTrack thread;
  guint32 position = 0;

  g_assert_cmpstr (plain, ==, "");
  while (sift_track_list_get (list, position)->kind != SIFT_TRACK_THREAD)
    position++;
  thread = *sift_track_list_get (list, position);
  assert_has (
      list_labels (sift_track_menu_new (session, &thread)),
      "Zoom In On Thread #_ By Time|Filter By Time Of Thread #_|Filter In On Thread #_|Exclude Thread #_|"
      "Filter In On Process #_|Exclude Process #_|Export This Process_|Open in New Window|");

  g_action_group_activate_action (G_ACTION_GROUP (actions), "only-thread", g_variant_new_uint32 (thread.id));
  drag (session, 100, TRUE);
  g_action_group_activate_action (G_ACTION_GROUP (actions), "zoom-in-on-selection", NULL);
  settle (session);
  g_assert_cmpuint (sift_span_get_length (sift_zoom_get_view (sift_session_get_zoom (session))), ==,
                    100000000);
  g_assert_cmpuint (sift_session_get_slice (session)->timeless->costs->n_sampled_threads, ==, 1);
  filtered = list_labels (sift_track_menu_new (session, NULL));
  g_assert_cmpstr (filtered, ==,
                   "Zoom In On Selection|Zoom Out|Reset Zoom|Filter In On Selection|Use Selection as "
                   "_Baseline|Filter Out|Reset "
                   "Filter|Reset Zoom And Filter|");
  g_action_group_activate_action (G_ACTION_GROUP (actions), "reset-zoom-and-filter", NULL);
  assert_filter (session, "");
  g_assert_false (sift_zoom_is_zoomed (sift_session_get_zoom (session)));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/timeline/spots-tell-what-is-there", test_spots_tell_what_is_there);
  g_test_add_func ("/timeline/tracks-tell-their-shares", test_tracks_tell_their_shares);
  g_test_add_func ("/timeline/a-loss-after-the-last-sample-is-told-there",
                   test_a_loss_after_the_last_sample_is_told_there);
  g_test_add_func ("/timeline/cpus-are-unknown-without-samples", test_cpus_are_unknown_without_samples);
  g_test_add_func ("/timeline/steps-reach-every-sample-and-wait", test_steps_reach_every_sample_and_wait);
  g_test_add_func ("/timeline/menu-has-what-applies", test_menu_has_what_applies);
  g_test_add_func ("/session/a-drag-is-one-step", test_a_drag_is_one_step);
  g_test_add_func ("/timeline/waits-can-be-the-cost", test_waits_can_be_the_cost);
  g_test_add_func ("/timeline/what-is-lit-equals-a-filter-by-stack",
                   test_what_is_lit_equals_a_filter_by_stack);
  g_test_add_func ("/timeline/pointing-finds-the-selected-rows", test_pointing_finds_the_selected_rows);
  return g_test_run ();
}
