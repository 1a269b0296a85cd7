#include "sift-test-recording.h"

static void
add_name (SiftIndex *index, guint32 thread, const char *name)
{
  SiftThreadInfo *info = sift_array_at (index->threads, SiftThreadInfo, thread);
  SiftTaskState state = { .thread = thread };

  info->name = state.name = sift_interner_add_text (index->strings, name, -1);
  state.process_name =
      sift_index_get_thread (index, sift_index_get_process (index, info->process)->main_thread)->name;
  sift_array_add (index->namings, &(SiftNaming){ .state = sift_array_add (index->states, &state) });
}

static guint32
add_thread (SiftIndex *index, gint32 pid, gint32 tid, const char *name)
{
  guint32 thread = index->threads->len;

  if (pid == tid)
    sift_array_add (
        index->processes,
        &(SiftProcessInfo){ .pid = pid, .lifetime = 1, .parent = SIFT_NONE, .main_thread = thread });
  sift_array_add (index->threads, &(SiftThreadInfo){ .tid = tid,
                                                     .lifetime = 1,
                                                     .process = index->processes->len - 1,
                                                     .end_ns = SIFT_TIME_AFTER });
  add_name (index, thread, name);
  return thread;
}

SiftRecording *
sift_test_recording_new (void)
{
  static const guint32 state_of_sample[] = { 0, 1, 4, 5, 6, 0, 2, 4 };
  SiftIndex *index = sift_index_new ();
  SiftRows *rows = &index->rows;

  g_array_set_size (index->events, 1);
  g_array_set_size (index->programs, 1);
  add_thread (index, 10, 10, "app");
  add_name (index, add_thread (index, 10, 11, "starting"), "worker");
  add_thread (index, 10, 12, "idle");
  add_thread (index, 20, 20, "grep");
  add_thread (index, 30, 30, "grep");
  add_thread (index, 40, 40, "ls");

  for (guint64 i = 0; i < G_N_ELEMENTS (state_of_sample); i++)
    {
      guint32 row = sift_rows_add (rows, NULL);

      rows->time_ns[row] = 1000 + 100 * i;
      rows->cost[row] = i + 1;
      rows->state[row] = state_of_sample[i];
      rows->event[row] = 0;
      rows->cpu[row] = i % 2;
      rows->mode[row] = i == 5 ? SIFT_MODE_KERNEL : SIFT_MODE_USER;
    }
  index->has_cpus = TRUE;
  sift_array_add (index->waits, &(SiftWait){ 1010, 1200, 1190, 0, SIFT_NONE, 4, 0, SIFT_WAIT_BLOCKED });
  sift_array_add (index->waits,
                  &(SiftWait){ 1300, 1450, 0, 0, SIFT_NONE, SIFT_NONE, 0, SIFT_WAIT_PREEMPTED });
  sift_index_finish (index);
  return sift_recording_new ("test", index);
}

SiftFilter *
sift_test_filter_new (const char *flags)
{
  g_auto (GStrv) words = g_strsplit (flags, " ", -1);
  SiftFilter *filter = sift_filter_new ();

  for (char **word = words; *word != NULL; word++)
    {
      g_auto (GStrv) sides = g_strsplit (*word, "=", 2);
      gboolean excludes = g_str_has_prefix (sides[0], "exclude-");
      SiftKey key = 0;

      while (strcmp (sift_key_get_info (key)->flag, sides[0] + (excludes ? strlen ("exclude-") : 0)) != 0)
        key++;
      g_assert_true (sift_filter_add (filter, key, excludes ? SIFT_EXCLUDE : SIFT_KEEP, sides[1], NULL));
    }
  return filter;
}
