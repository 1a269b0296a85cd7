#include "config.h"

#include "model/sift-keys.h"

#include <glib/gi18n-lib.h>

#include "model/sift-pattern.h"
#include "util/sift-nearest.h"
#include "util/sift-text.h"

static const char *
unless_empty (const char *text)
{
  return *text != '\0' ? text : NULL;
}

static SiftKeyValue
get_process (const SiftIndex *index, const SiftStackSet *stacks, guint32 state)
{
  const SiftTaskState *task = sift_index_get_state (index, state);

  return (SiftKeyValue){ TRUE, sift_index_get_text (index, task->process_name),
                         .aliases = { unless_empty (sift_index_get_program (index, task->program)) } };
}

static SiftKeyValue
get_pid (const SiftIndex *index, const SiftStackSet *stacks, guint32 state)
{
  const SiftThreadInfo *thread = sift_index_get_thread (index, sift_index_get_state (index, state)->thread);
  const SiftProcessInfo *process = sift_index_get_process (index, thread->process);

  return (SiftKeyValue){ TRUE, .number = process->pid, .lifetime = process->lifetime };
}

static SiftKeyValue
get_tid (const SiftIndex *index, const SiftStackSet *stacks, guint32 state)
{
  const SiftThreadInfo *thread = sift_index_get_thread (index, sift_index_get_state (index, state)->thread);

  return (SiftKeyValue){ TRUE, .number = thread->tid, .lifetime = thread->lifetime };
}

static SiftKeyValue
get_comm (const SiftIndex *index, const SiftStackSet *stacks, guint32 state)
{
  return (SiftKeyValue){ TRUE, sift_index_get_text (index, sift_index_get_state (index, state)->name) };
}

static SiftKeyValue
get_event (const SiftIndex *index, const SiftStackSet *stacks, guint32 event)
{
  SiftKeyValue value = { TRUE, sift_index_get_event_name (index, event), .aliases = { SIFT_OFF_CPU } };

  if (event < index->events->len)
    {
      value.aliases[0] = sift_index_get_text (index, sift_index_get_event (index, event)->bare_name);
      value.aliases[1] = sift_index_get_text (index, sift_index_get_event (index, event)->short_name);
    }
  return value;
}

static SiftKeyValue
get_cpu (const SiftIndex *index, const SiftStackSet *stacks, guint32 cpu)
{
  return (SiftKeyValue){ cpu != SIFT_CPU_UNKNOWN, .number = cpu };
}

static SiftKeyValue
get_socket (const SiftIndex *index, const SiftStackSet *stacks, guint32 cpu)
{
  gint32 socket = cpu < index->sockets->len ? g_array_index (index->sockets, gint32, cpu) : -1;

  return (SiftKeyValue){ socket >= 0, .number = socket };
}

static const SiftFunction *
get_real_function (const SiftStackSet *stacks, guint32 frame)
{
  static const SiftFunction unknown;

  return frame != SIFT_NONE
             ? sift_stack_set_get_real_function (stacks, sift_stack_set_get_frame (stacks, frame)->site)
             : &unknown;
}

static SiftKeyValue
get_binary (const SiftIndex *index, const SiftStackSet *stacks, guint32 frame)
{
  guint32 binary = get_real_function (stacks, frame)->binary;

  return (SiftKeyValue){ binary != 0, sift_index_get_binary_name (index, binary),
                         .path = sift_index_get_text (index, sift_index_get_binary (index, binary)->path) };
}

static SiftKeyValue
get_function (const SiftIndex *index, const SiftStackSet *stacks, guint32 frame)
{
  guint32 name = get_real_function (stacks, frame)->name;

  return (SiftKeyValue){ name != 0, sift_stack_set_get_text (stacks, name) };
}

static const SiftSite *
get_innermost_site (const SiftStackSet *stacks, guint32 frame)
{
  static const SiftSite unknown;

  return frame != SIFT_NONE ? sift_stack_set_get_site (stacks, sift_stack_set_get_frame (stacks, frame)->site)
                            : &unknown;
}

static SiftKeyValue
get_file (const SiftIndex *index, const SiftStackSet *stacks, guint32 frame)
{
  const char *path = sift_stack_set_get_text (stacks, get_innermost_site (stacks, frame)->file);

  return (SiftKeyValue){ *path != '\0', sift_path_get_name (path), .path = path };
}

static SiftKeyValue
get_line (const SiftIndex *index, const SiftStackSet *stacks, guint32 frame)
{
  SiftKeyValue value = get_file (index, stacks, frame);

  value.number = get_innermost_site (stacks, frame)->line;
  value.is_known = value.is_known && value.number != 0;
  return value;
}

static const SiftKeyInfo keys[SIFT_N_KEYS] = {
  [SIFT_KEY_PROCESS] = {
    .name = "process",
    .title = N_ ("Process"),
    .type = SIFT_KEY_TYPE_NAME,
    .scope = SIFT_SCOPE_STATE,
    .get = get_process,
    .flag = "process",
    .placeholder = N_ ("NAMES"),
    .keep_help = N_ ("Keep processes with these names, with all their threads; * and ? are wildcards"),
    .drop_help = N_ ("Drop processes with these names"),
    .group = SIFT_KEY_PROCESS,
  },
  [SIFT_KEY_PID] = {
    .name = "pid",
    .title = N_ ("PID"),
    .type = SIFT_KEY_TYPE_TASK_ID,
    .scope = SIFT_SCOPE_STATE,
    .get = get_pid,
    .flag = "pid",
    .placeholder = N_ ("IDS"),
    .keep_help = N_ ("Keep these processes; ID@N is the Nth lifetime of a reused id"),
    .drop_help = N_ ("Drop these processes"),
    .group = SIFT_KEY_PROCESS,
  },
  [SIFT_KEY_TID] = {
    .name = "tid",
    .title = N_ ("TID"),
    .type = SIFT_KEY_TYPE_TASK_ID,
    .scope = SIFT_SCOPE_STATE,
    .get = get_tid,
    .flag = "tid",
    .placeholder = N_ ("IDS"),
    .keep_help = N_ ("Keep these threads"),
    .drop_help = N_ ("Drop these threads"),
    .group = SIFT_KEY_PROCESS,
  },
  [SIFT_KEY_COMM] = {
    .name = "comm",
    .title = N_ ("Thread"),
    .type = SIFT_KEY_TYPE_NAME,
    .scope = SIFT_SCOPE_STATE,
    .get = get_comm,
    .flag = "comms",
    .placeholder = N_ ("NAMES"),
    .keep_help = N_ ("Keep samples whose thread had one of these names at the time"),
    .drop_help = N_ ("Drop samples whose thread had one of these names at the time"),
    .group = SIFT_KEY_COMM,
  },
  [SIFT_KEY_EVENT] = {
    .type = SIFT_KEY_TYPE_EVENT,
    .scope = SIFT_SCOPE_EVENT,
    .get = get_event,
    .flag = "event",
    .placeholder = N_ ("EVENTS"),
    .keep_help = N_ ("Keep these events; waits are off-cpu, or off-cpu:blocked and off-cpu:preempted"),
    .drop_help = N_ ("Drop these events"),
    .group = SIFT_KEY_EVENT,
  },
  [SIFT_KEY_TIME] = {
    .type = SIFT_KEY_TYPE_TIME,
    .scope = SIFT_SCOPE_TIME,
    .flag = "time",
    .placeholder = N_ ("RANGE"),
    .keep_help = N_ ("Keep this time: A,B in perf’s seconds, +A,+B from the first sample, or 10%-20%"),
    .drop_help = N_ ("Drop this time"),
    .group = SIFT_KEY_TIME,
  },
  [SIFT_KEY_CPU] = { "cpu", N_ ("CPU"), SIFT_KEY_TYPE_NUMBER, SIFT_SCOPE_CPU, FALSE, .get = get_cpu },
  [SIFT_KEY_SOCKET] = { "socket", N_ ("Socket"), SIFT_KEY_TYPE_NUMBER, SIFT_SCOPE_CPU, FALSE, .get = get_socket },
  [SIFT_KEY_DSO] = { "dso", N_ ("Binary"), SIFT_KEY_TYPE_NAME, SIFT_SCOPE_FRAME, TRUE, .get = get_binary },
  [SIFT_KEY_SYMBOL] = { "symbol", N_ ("Function"), SIFT_KEY_TYPE_NAME, SIFT_SCOPE_FRAME, FALSE, .get = get_function },
  [SIFT_KEY_SRCFILE] = { "srcfile", N_ ("File"), SIFT_KEY_TYPE_NAME, SIFT_SCOPE_FRAME, TRUE, .get = get_file },
  [SIFT_KEY_SRCLINE] = { "srcline", N_ ("Line"), SIFT_KEY_TYPE_NAME, SIFT_SCOPE_FRAME, TRUE, .get = get_line },
  [SIFT_KEY_DSO_FROM] = { "dso_from", N_ ("From binary"), SIFT_KEY_TYPE_NAME, SIFT_SCOPE_BRANCH_FROM, TRUE, .get = get_binary },
  [SIFT_KEY_DSO_TO] = { "dso_to", N_ ("To binary"), SIFT_KEY_TYPE_NAME, SIFT_SCOPE_BRANCH_TO, TRUE, .get = get_binary },
  [SIFT_KEY_SYMBOL_FROM] = { "symbol_from", N_ ("From function"), SIFT_KEY_TYPE_NAME, SIFT_SCOPE_BRANCH_FROM, FALSE, .get = get_function },
  [SIFT_KEY_SYMBOL_TO] = { "symbol_to", N_ ("To function"), SIFT_KEY_TYPE_NAME, SIFT_SCOPE_BRANCH_TO, FALSE, .get = get_function },
};

const SiftKeyInfo *
sift_key_get_info (SiftKey key)
{
  return &keys[key];
}

static gboolean
fail_as_unknown (const char *name, GError **error)
{
  const char *names[SIFT_N_KEYS + 1] = { NULL };
  g_autofree const char **nearest = NULL;
  g_autofree char *all = NULL;
  guint n_names = 0;

  for (SiftKey key = 0; key < SIFT_N_KEYS; key++)
    if (keys[key].name != NULL)
      names[n_names++] = keys[key].name;
  nearest = sift_find_nearest (name, names, 1);
  all = g_strjoinv (", ", (char **) names);
  return sift_fail (error, SIFT_ERROR_BAD_FILTER, _ ("“%s” is not a key; the nearest is %s, out of %s"), name,
                    nearest[0], all);
}

gboolean
sift_keys_parse (const char *list, GArray *parsed, GError **error)
{
  g_auto (GStrv) names = sift_pattern_split_list (list, FALSE);

  if (names[0] == NULL)
    return fail_as_unknown (list, error);
  for (char **name = names; *name != NULL; name++)
    {
      const char *wanted = strcmp (*name, "sym") == 0 ? "symbol" : *name;
      SiftKey key = 0;
      guint place = 0;

      while (key < SIFT_N_KEYS && g_strcmp0 (keys[key].name, wanted) != 0)
        key++;
      if (key == SIFT_N_KEYS)
        return fail_as_unknown (*name, error);
      while (place < parsed->len && g_array_index (parsed, SiftKey, place) != key)
        place++;
      if (place == parsed->len)
        g_array_append_val (parsed, key);
    }
  return TRUE;
}

int
sift_key_value_compare (const SiftKeyValue *a, const SiftKeyValue *b)
{
  int order;

  if (!a->is_known || !b->is_known)
    return SIFT_COMPARE (b->is_known, a->is_known);
  if ((order = g_strcmp0 (a->name, b->name)) == 0 && (order = g_strcmp0 (a->path, b->path)) == 0)
    order = SIFT_COMPARE (a->number, b->number);
  return order;
}

char *
sift_key_value_to_string (const SiftKeyValue *self)
{
  if (!self->is_known)
    return NULL;
  if (self->name == NULL)
    return g_strdup_printf ("%" G_GINT64_FORMAT, self->number);
  return self->number != 0 ? g_strdup_printf ("%s:%" G_GINT64_FORMAT, self->name, self->number)
                           : g_strdup (self->name);
}
