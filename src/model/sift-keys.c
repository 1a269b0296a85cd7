#include "config.h"

#include "model/sift-keys.h"

#include <glib/gi18n-lib.h>

static SiftKeyValue
get_process (const SiftIndex *index, const SiftTaskState *state)
{
  const char *program = sift_index_get_program (index, state->program);

  return (SiftKeyValue){ .name = sift_index_get_text (index, state->process_name),
                         .alias = *program != '\0' ? program : NULL };
}

static SiftKeyValue
get_pid (const SiftIndex *index, const SiftTaskState *state)
{
  const SiftProcessInfo *process =
      sift_index_get_process (index, sift_index_get_thread (index, state->thread)->process);

  return (SiftKeyValue){ .id = process->pid, .lifetime = process->lifetime };
}

static SiftKeyValue
get_tid (const SiftIndex *index, const SiftTaskState *state)
{
  const SiftThreadInfo *thread = sift_index_get_thread (index, state->thread);

  return (SiftKeyValue){ .id = thread->tid, .lifetime = thread->lifetime };
}

static SiftKeyValue
get_comm (const SiftIndex *index, const SiftTaskState *state)
{
  return (SiftKeyValue){ .name = sift_index_get_text (index, state->name) };
}

static const SiftKeyInfo keys[SIFT_N_KEYS] = {
  [SIFT_KEY_PROCESS] = {
    .flag = "process",
    .placeholder = N_ ("NAMES"),
    .keep_help = N_ ("Keep processes with these names, with all their threads; * and ? are wildcards"),
    .drop_help = N_ ("Drop processes with these names"),
    .type = SIFT_KEY_TYPE_NAME,
    .group = SIFT_KEY_PROCESS,
    .get_for_state = get_process,
  },
  [SIFT_KEY_PID] = {
    .flag = "pid",
    .placeholder = N_ ("IDS"),
    .keep_help = N_ ("Keep these processes; ID@N is the Nth lifetime of a reused id"),
    .drop_help = N_ ("Drop these processes"),
    .type = SIFT_KEY_TYPE_TASK_ID,
    .group = SIFT_KEY_PROCESS,
    .get_for_state = get_pid,
  },
  [SIFT_KEY_TID] = {
    .flag = "tid",
    .placeholder = N_ ("IDS"),
    .keep_help = N_ ("Keep these threads"),
    .drop_help = N_ ("Drop these threads"),
    .type = SIFT_KEY_TYPE_TASK_ID,
    .group = SIFT_KEY_PROCESS,
    .get_for_state = get_tid,
  },
  [SIFT_KEY_COMM] = {
    .flag = "comms",
    .placeholder = N_ ("NAMES"),
    .keep_help = N_ ("Keep samples whose thread had one of these names at the time"),
    .drop_help = N_ ("Drop samples whose thread had one of these names at the time"),
    .type = SIFT_KEY_TYPE_NAME,
    .group = SIFT_KEY_COMM,
    .get_for_state = get_comm,
  },
  [SIFT_KEY_TIME] = {
    .flag = "time",
    .placeholder = N_ ("RANGE"),
    .keep_help = N_ ("Keep this time: A,B in perf’s seconds, +A,+B from the first sample, or 10%-20%"),
    .drop_help = N_ ("Drop this time"),
    .type = SIFT_KEY_TYPE_TIME,
    .group = SIFT_KEY_TIME,
  },
};

const SiftKeyInfo *
sift_key_get_info (SiftKey key)
{
  return &keys[key];
}
