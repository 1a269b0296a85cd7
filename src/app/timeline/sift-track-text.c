#include "config.h"

#include "app/timeline/sift-track-text.h"

#include <glib/gi18n-lib.h>

#include "util/sift-text.h"

#define ALL_TIME ((SiftSpan){ 0, G_MAXUINT64 })

void
sift_markup_add_line (GString *markup, const char *format, ...)
{
  g_autofree char *line = NULL;
  va_list arguments;

  va_start (arguments, format);
  line = g_markup_vprintf_escaped (format, arguments);
  va_end (arguments);
  if (markup->len > 0)
    g_string_append_c (markup, '\n');
  g_string_append (markup, line);
}

/* Takes @amount. @format has a %s for it, and one for the share. */
static void
add_part (GString *text, const char *format, char *amount, double part, double whole)
{
  g_autofree char *share = sift_format_share (whole > 0 ? part / whole : 0);

  sift_markup_add_line (text, format, amount, share);
  g_free (amount);
}

static void
add_costs (GString *text, const SiftTrack *track, const SiftLayer *whole)
{
  const SiftIndex *index = whole->selection->index;
  SiftLoad load = sift_activity_sum (whole->samples, sift_track_get_lane (track), ALL_TIME);
  double cost = sift_load_get_total (load);
  g_autofree char *event = sift_dup_printable (sift_index_get_event_name (index, whole->event));
  g_autofree char *amount = sift_index_format_cost (index, whole->event, (guint64) cost);
  guint32 n_samples, n_all;

  sift_activity_get_rows (whole->samples, sift_track_get_lane (track), ALL_TIME, &n_samples);
  sift_activity_get_rows (whole->samples, (SiftLane){ SIFT_LANE_ALL }, ALL_TIME, &n_all);
  add_part (text, _ ("Samples: %s (%s of all)"), sift_format_count (n_samples), n_samples, n_all);
  /* Translators: an event, its cost, and a percentage */
  add_part (text, _ ("%s (%s of all)"), g_strdup_printf (_ ("%s: %s"), event, amount), cost,
            (double) whole->costs->total.cost);
  if (load.cost[SIFT_TONE_KERNEL] > 0)
    add_part (text, _ ("In the kernel: %s (%s)"),
              sift_index_format_cost (index, whole->event, (guint64) load.cost[SIFT_TONE_KERNEL]),
              load.cost[SIFT_TONE_KERNEL], cost);
  if (load.cost[SIFT_TONE_IDLE] > 0)
    add_part (text, _ ("Idle: %s (%s)"),
              sift_index_format_cost (index, whole->event, (guint64) load.cost[SIFT_TONE_IDLE]),
              load.cost[SIFT_TONE_IDLE], cost);
}

static void
add_waits_as_cost (GString *text, const SiftTrack *track, const SiftLayer *whole)
{
  g_autofree char *event = sift_index_dup_event_title (whole->selection->index, whole->event);
  guint32 n_waits = sift_layer_count (whole, sift_track_get_lane (track));
  SiftWaited waited;
  guint64 cost_ns =
      sift_inactivity_sums_fill (whole->waited, sift_track_get_lane (track), ALL_TIME, &waited, 1);
  g_autofree char *amount = sift_format_duration (cost_ns);

  add_part (text, _ ("Waits: %s (%s of all)"), sift_format_count (n_waits), n_waits,
            sift_layer_count (whole, (SiftLane){ SIFT_LANE_ALL }));
  add_part (text, _ ("%s (%s of all)"), g_strdup_printf (_ ("%s: %s"), event, amount), (double) cost_ns,
            (double) whole->costs->total.cost);
}

static SiftSpan
get_recorded_lifetime (SiftTask task, const SiftIndex *index)
{
  return sift_span_clamp (sift_task_get_lifetime (task, index), (SiftSpan){ index->start_ns, index->end_ns });
}

static void
add_waits (GString *text, const guint32 *threads, guint32 n_threads, const SiftLayer *whole)
{
  static const char *const formats[SIFT_N_WAIT_KINDS] = {
    [SIFT_WAIT_BLOCKED] = N_ ("Blocked: %s (%s)"),
    [SIFT_WAIT_PREEMPTED] = N_ ("Preempted: %s (%s)"),
    [SIFT_WAIT_UNTOLD] = N_ ("Off the CPU: %s (%s)"),
  };
  SiftWaited sum = { 0 };
  guint64 alive_ns = 0;
  guint64 running_ns = 0;

  for (guint32 i = 0; i < n_threads; i++)
    {
      SiftSpan life = get_recorded_lifetime (sift_task_for_thread (threads[i]), whole->selection->index);
      guint64 off_cpu_ns = whole->costs->of_thread[threads[i]].off_cpu_ns;
      SiftWaited waited;

      /* Of a thread that never ran or switched, nothing is known. */
      if (!sift_cost_is_some (whole->costs->of_thread[threads[i]]))
        continue;
      sift_inactivity_fill (whole->waits, threads[i], ALL_TIME, &waited, 1);
      for (SiftWaitKind kind = 0; kind < SIFT_N_WAIT_KINDS; kind++)
        sum.ns[kind] += waited.ns[kind];
      alive_ns += sift_span_get_length (life);
      running_ns += sift_span_get_length (life) - MIN (off_cpu_ns, sift_span_get_length (life));
    }
  add_part (text, _ ("On the CPU: %s (%s)"), sift_format_duration (running_ns), (double) running_ns,
            (double) alive_ns);
  for (SiftWaitKind kind = 0; kind < SIFT_N_WAIT_KINDS; kind++)
    if (sum.ns[kind] > 0)
      add_part (text, _ (formats[kind]), sift_format_duration (sum.ns[kind]), (double) sum.ns[kind],
                (double) alive_ns);
}

static void
add_cpus (GString *text, const SiftTrack *track, const SiftLayer *whole)
{
  const SiftActivity *activities[] = { whole->samples, whole->tracepoints };
  g_autofree guint8 *is_used = g_new0 (guint8, SIFT_CPU_UNKNOWN + 1);
  guint count = 0;

  for (guint i = 0; i < G_N_ELEMENTS (activities); i++)
    {
      guint32 n_rows;
      const guint32 *rows =
          sift_activity_get_rows (activities[i], sift_track_get_lane (track), ALL_TIME, &n_rows);

      for (guint32 j = 0; j < n_rows; j++)
        is_used[whole->selection->index->rows.cpu[rows[j]]] = TRUE;
    }
  for (guint cpu = 0; cpu < SIFT_CPU_UNKNOWN; cpu++)
    count += is_used[cpu];
  if (count > 0)
    sift_markup_add_line (text, _ ("CPUs used: %u"), count);
}

static void
add_task (GString *text, const SiftTrack *track, const SiftLayer *whole)
{
  const SiftIndex *index = whole->selection->index;
  SiftTask task = sift_track_get_task (track);
  guint32 process = sift_task_get_process (task, index);
  guint32 n_threads = sift_task_is_process (task) ? sift_index_get_process (index, process)->n_threads : 1;
  guint64 life_ns = sift_span_get_length (get_recorded_lifetime (task, index));
  g_autofree char *owner = sift_track_dup_title (&(SiftTrack){ SIFT_TRACK_PROCESS, process }, index);
  g_autofree char *earlier_names = sift_task_dup_earlier_names (task, index);

  if (sift_task_is_process (task))
    sift_markup_add_line (text, ngettext ("A process with %u thread", "A process with %u threads", n_threads),
                          n_threads);
  else
    sift_markup_add_line (text, _ ("A thread of %s"), owner);
  if (*earlier_names != '\0')
    sift_markup_add_line (text, _ ("Earlier names: %s"), earlier_names);
  add_part (text, _ ("Lifetime: %s (%s of the recording)"), sift_format_duration (life_ns), (double) life_ns,
            (double) (index->end_ns - index->start_ns));
  /* The idle task has no waits, though it is not always running. */
  if (index->waits->len > 0 && sift_index_get_process (index, process)->pid != 0)
    add_waits (text, sift_task_is_process (task) ? sift_index_get_threads_of (index, process) : &task.id,
               n_threads, whole);
  if (index->has_cpus && whole->waited == NULL)
    add_cpus (text, track, whole);
}

char *
sift_track_describe (const SiftTrack *track, const SiftLayer *whole)
{
  g_autofree char *title = sift_track_dup_title (track, whole->selection->index);
  GString *text = g_string_new (NULL);

  sift_markup_add_line (text, "<b>%s</b>", title);
  if (sift_track_is_task (track))
    add_task (text, track, whole);
  if (whole->waited != NULL)
    add_waits_as_cost (text, track, whole);
  else
    add_costs (text, track, whole);
  return g_string_free (text, FALSE);
}

char *
sift_ranges_describe (const GArray *ranges, const SiftIndex *index, guint32 event, const SiftTaskCosts *costs)
{
  g_autoptr (GPtrArray) parts = g_ptr_array_new_null_terminated (0, g_free, TRUE);
  g_autofree char *samples = sift_format_samples (costs->total.n_samples);
  g_autofree char *cost = sift_index_format_cost (index, event, costs->total.cost);
  g_autofree char *name = sift_index_dup_event_title (index, event);
  gboolean is_of_waits = event >= index->events->len;
  guint32 n_threads = is_of_waits ? costs->n_active_threads : costs->n_sampled_threads;
  guint32 n_processes = is_of_waits ? costs->n_active_processes : costs->n_sampled_processes;
  g_autofree char *rate = NULL;
  guint64 length_ns = 0;

  for (guint i = 0; i < ranges->len; i++)
    length_ns += sift_span_get_length (g_array_index (ranges, SiftSpan, i));
  rate = sift_format_count (costs->total.n_samples * SIFT_NS_PER_SECOND / MAX (length_ns, 1));

  g_ptr_array_add (parts, sift_format_duration (length_ns));
  if (is_of_waits)
    /* Translators: a number of threads */
    g_ptr_array_add (parts, g_strdup_printf (_ ("%.1f waiting on average"),
                                             (double) costs->total.cost / (double) MAX (length_ns, 1)));
  else
    /* Translators: as in "1,200 samples (600/s)" */
    g_ptr_array_add (parts, g_strdup_printf (_ ("%s (%s/s)"), samples, rate));
  g_ptr_array_add (parts, g_strdup_printf (ngettext ("%u thread", "%u threads", n_threads), n_threads));
  g_ptr_array_add (parts,
                   g_strdup_printf (ngettext ("%u process", "%u processes", n_processes), n_processes));
  g_ptr_array_add (parts, g_strdup_printf (_ ("%s: %s"), name, cost));
  return g_strjoinv (" · ", (char **) parts->pdata);
}
