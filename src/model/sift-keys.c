#include "config.h"

#include "model/sift-keys.h"

#include <glib/gi18n-lib.h>

#include "model/sift-event-name.h"
#include "model/sift-function-name.h"
#include "model/sift-pattern.h"
#include "model/sift-stable-name.h"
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
get_real_function (const SiftStackSet *stacks, guint32 site)
{
  static const SiftFunction unknown;

  return site != SIFT_NONE ? sift_stack_set_get_real_function (stacks, site) : &unknown;
}

SiftKeyValue
sift_key_get_of_function (SiftKey key,
                          const SiftIndex *index,
                          const SiftStackSet *stacks,
                          const SiftFunction *function)
{
  if (sift_key_get_info (key)->type != SIFT_KEY_TYPE_BINARY)
    return (SiftKeyValue){ function->name != 0, sift_stack_set_get_text (stacks, function->name),
                           .is_mark = sift_stack_set_is_cut_mark (stacks, function) };
  return (SiftKeyValue){ function->binary != 0, sift_index_get_binary_name (index, function->binary),
                         .path = sift_index_get_text (
                             index, sift_index_get_binary (index, function->binary)->path) };
}

static SiftKeyValue
get_binary (const SiftIndex *index, const SiftStackSet *stacks, guint32 site)
{
  return sift_key_get_of_function (SIFT_KEY_DSO, index, stacks, get_real_function (stacks, site));
}

static SiftKeyValue
get_function (const SiftIndex *index, const SiftStackSet *stacks, guint32 site)
{
  return sift_key_get_of_function (SIFT_KEY_SYMBOL, index, stacks, get_real_function (stacks, site));
}

static const SiftSite *
get_site (const SiftStackSet *stacks, guint32 site)
{
  static const SiftSite unknown;

  return site != SIFT_NONE ? sift_stack_set_get_site (stacks, site) : &unknown;
}

static SiftKeyValue
get_file (const SiftIndex *index, const SiftStackSet *stacks, guint32 site)
{
  const char *path = sift_stack_set_get_text (stacks, get_site (stacks, site)->file);

  return (SiftKeyValue){ *path != '\0', sift_path_get_name (path), .path = path };
}

static SiftKeyValue
get_line (const SiftIndex *index, const SiftStackSet *stacks, guint32 site)
{
  SiftKeyValue value = get_file (index, stacks, site);

  value.number = get_site (stacks, site)->line;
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
    .picks_tasks = TRUE,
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
    .picks_tasks = TRUE,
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
    .picks_tasks = TRUE,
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
  },
  [SIFT_KEY_EVENT] = {
    .type = SIFT_KEY_TYPE_EVENT,
    .scope = SIFT_SCOPE_EVENT,
    .get = get_event,
    .flag = "event",
    .placeholder = N_ ("EVENTS"),
    .keep_help = N_ ("Keep these events; waits are off-cpu, or off-cpu:blocked and off-cpu:preempted"),
    .drop_help = N_ ("Drop these events"),
  },
  [SIFT_KEY_TIME] = {
    .type = SIFT_KEY_TYPE_TIME,
    .scope = SIFT_SCOPE_TIME,
    .flag = "time",
    .placeholder = N_ ("RANGE"),
    .keep_help = N_ ("Keep this time: A,B in perf’s seconds, +A,+B from the first sample, or 10%-20%"),
    .drop_help = N_ ("Drop this time"),
  },
  [SIFT_KEY_WITH_CHILDREN] = {
    .type = SIFT_KEY_TYPE_SWITCH,
    .scope = SIFT_SCOPE_STATE,
    .flag = "with-children",
    .keep_help = N_ ("Also keep the descendants of what --pid and --process keep"),
  },
  [SIFT_KEY_CPU] = {
    .name = "cpu",
    .title = N_ ("CPU"),
    .type = SIFT_KEY_TYPE_NUMBER,
    .scope = SIFT_SCOPE_CPU,
    .get = get_cpu,
    .flag = "cpu",
    .placeholder = N_ ("CPUS"),
    .keep_help = N_ ("Keep samples that were taken on these CPUs, such as 0,2-3"),
    .drop_help = N_ ("Drop samples that were taken on these CPUs"),
  },
  [SIFT_KEY_SOCKET] = {
    .name = "socket",
    .title = N_ ("Socket"),
    .type = SIFT_KEY_TYPE_NUMBER,
    .scope = SIFT_SCOPE_CPU,
    .get = get_socket,
    .flag = "socket-filter",
    .placeholder = N_ ("SOCKETS"),
    .keep_help = N_ ("Keep samples that were taken on these sockets"),
    .drop_help = N_ ("Drop samples that were taken on these sockets"),
  },
  [SIFT_KEY_DSO] = {
    .name = "dso",
    .title = N_ ("Binary"),
    .type = SIFT_KEY_TYPE_BINARY,
    .scope = SIFT_SCOPE_FRAME,
    .has_path = TRUE,
    .get = get_binary,
    .flag = "dsos",
    .placeholder = N_ ("BINARIES"),
    .keep_help = N_ ("Keep samples whose address is in these binaries"),
    .drop_help = N_ ("Drop samples whose address is in these binaries"),
  },
  [SIFT_KEY_SYMBOL] = {
    .name = "symbol",
    .title = N_ ("Function"),
    .type = SIFT_KEY_TYPE_FUNCTION,
    .scope = SIFT_SCOPE_FRAME,
    .get = get_function,
    .flag = "symbols",
    .placeholder = N_ ("FUNCTIONS"),
    .keep_help = N_ ("Keep samples whose address is in these functions"),
    .drop_help = N_ ("Drop samples whose address is in these functions"),
  },
  [SIFT_KEY_SYMBOL_PART] = {
    .type = SIFT_KEY_TYPE_FUNCTION_PART,
    .scope = SIFT_SCOPE_FRAME,
    .get = get_function,
    .flag = "symbol-filter",
    .placeholder = N_ ("TEXTS"),
    .keep_help = N_ ("Keep samples whose function has one of these in its name"),
    .drop_help = N_ ("Drop samples whose function has one of these in its name"),
  },
  [SIFT_KEY_STACK_DSO] = {
    .type = SIFT_KEY_TYPE_BINARY,
    .scope = SIFT_SCOPE_STACK,
    .flag = "stack-dsos",
    .placeholder = N_ ("BINARIES"),
    .keep_help = N_ ("Keep samples with any of these binaries in their stack"),
    .drop_help = N_ ("Drop samples with any of these binaries in their stack"),
  },
  [SIFT_KEY_STACK_SYMBOL] = {
    .type = SIFT_KEY_TYPE_FUNCTION,
    .scope = SIFT_SCOPE_STACK,
    .flag = "stack-symbols",
    .placeholder = N_ ("FUNCTIONS"),
    .keep_help = N_ ("Keep samples with any of these functions in their stack"),
    .drop_help = N_ ("Drop samples with any of these functions in their stack"),
  },
  [SIFT_KEY_STACK_DSO_ALL] = {
    .type = SIFT_KEY_TYPE_BINARY,
    .scope = SIFT_SCOPE_STACK,
    .wants_all = TRUE,
    .flag = "stack-dsos-all",
    .placeholder = N_ ("BINARIES"),
    .keep_help = N_ ("Keep samples with all of these binaries in their stack"),
    .drop_help = N_ ("Drop samples with all of these binaries in their stack"),
  },
  [SIFT_KEY_STACK_SYMBOL_ALL] = {
    .type = SIFT_KEY_TYPE_FUNCTION,
    .scope = SIFT_SCOPE_STACK,
    .wants_all = TRUE,
    .flag = "stack-symbols-all",
    .placeholder = N_ ("FUNCTIONS"),
    .keep_help = N_ ("Keep samples with all of these functions in their stack"),
    .drop_help = N_ ("Drop samples with all of these functions in their stack"),
  },
  [SIFT_KEY_SRCFILE] = {
    .name = "srcfile",
    .title = N_ ("File"),
    .type = SIFT_KEY_TYPE_NAME,
    .scope = SIFT_SCOPE_FRAME,
    .has_path = TRUE,
    .get = get_file,
    .flag = "srcfiles",
    .placeholder = N_ ("FILES"),
    .keep_help = N_ ("Keep samples whose address comes from these source files"),
    .drop_help = N_ ("Drop samples whose address comes from these source files"),
  },
  [SIFT_KEY_SRCLINE] = {
    .name = "srcline",
    .title = N_ ("Line"),
    .type = SIFT_KEY_TYPE_NAME,
    .scope = SIFT_SCOPE_FRAME,
    .has_path = TRUE,
    .get = get_line,
  },
  [SIFT_KEY_DSO_FROM] = {
    .name = "dso_from",
    .title = N_ ("From binary"),
    .type = SIFT_KEY_TYPE_BINARY,
    .scope = SIFT_SCOPE_BRANCH_FROM,
    .has_path = TRUE,
    .get = get_binary,
    .flag = "dso-from",
    .placeholder = N_ ("BINARIES"),
    .keep_help = N_ ("Keep samples with a branch from these binaries"),
    .drop_help = N_ ("Drop samples with a branch from these binaries"),
  },
  [SIFT_KEY_DSO_TO] = {
    .name = "dso_to",
    .title = N_ ("To binary"),
    .type = SIFT_KEY_TYPE_BINARY,
    .scope = SIFT_SCOPE_BRANCH_TO,
    .has_path = TRUE,
    .get = get_binary,
    .flag = "dso-to",
    .placeholder = N_ ("BINARIES"),
    .keep_help = N_ ("Keep samples with a branch to these binaries"),
    .drop_help = N_ ("Drop samples with a branch to these binaries"),
  },
  [SIFT_KEY_SYMBOL_FROM] = {
    .name = "symbol_from",
    .title = N_ ("From function"),
    .type = SIFT_KEY_TYPE_FUNCTION,
    .scope = SIFT_SCOPE_BRANCH_FROM,
    .get = get_function,
    .flag = "symbol-from",
    .placeholder = N_ ("FUNCTIONS"),
    .keep_help = N_ ("Keep samples with a branch from these functions"),
    .drop_help = N_ ("Drop samples with a branch from these functions"),
  },
  [SIFT_KEY_SYMBOL_TO] = {
    .name = "symbol_to",
    .title = N_ ("To function"),
    .type = SIFT_KEY_TYPE_FUNCTION,
    .scope = SIFT_SCOPE_BRANCH_TO,
    .get = get_function,
    .flag = "symbol-to",
    .placeholder = N_ ("FUNCTIONS"),
    .keep_help = N_ ("Keep samples with a branch to these functions"),
    .drop_help = N_ ("Drop samples with a branch to these functions"),
  },
};

const SiftKeyInfo *
sift_key_get_info (SiftKey key)
{
  return &keys[key];
}

guint32
sift_scope_count_ids (SiftScope scope, const SiftIndex *index)
{
  if (scope == SIFT_SCOPE_CPU)
    return SIFT_CPU_UNKNOWN + 1;
  return scope == SIFT_SCOPE_STATE ? index->states->len
                                   : sift_index_get_wait_event (index, SIFT_N_WAIT_KINDS);
}

/* perf calls a module "[snd_hda]", hotspot adds a symbol to the kernel's name, and the kernel adds a word to
 * the path of a file that is gone. */
static void
add_binary_spellings (GPtrArray *spellings, const SiftKeyValue *value)
{
  g_autofree char *module = sift_dup_module_name (value->name);

  g_ptr_array_add (spellings, g_strdup (value->path));
  if (g_str_has_suffix (value->name, SIFT_DELETED))
    {
      g_ptr_array_add (spellings, sift_dup_undeleted (value->name));
      g_ptr_array_add (spellings, sift_dup_undeleted (value->path));
    }
  else if (g_str_has_prefix (value->name, SIFT_KERNEL_NAME))
    g_ptr_array_add (spellings, g_strdup (SIFT_KERNEL_NAME));
  else if (g_str_has_suffix (value->name, ".ko") || strstr (value->name, ".ko.") != NULL)
    g_ptr_array_add (spellings, g_strconcat ("[", module, "]", NULL));
}

static void
add_function_spellings (GPtrArray *spellings, const char *name)
{
  char *bare = sift_function_name_dup_without_parameters (name);
  gsize return_type_length = (gsize) (sift_function_name_skip_return_type (name) - name);

  if (bare == NULL)
    return;
  g_ptr_array_add (spellings, bare);
  if (return_type_length > 0 && return_type_length < strlen (bare))
    {
      g_ptr_array_add (spellings, g_strdup (name + return_type_length));
      g_ptr_array_add (spellings, g_strdup (bare + return_type_length));
    }
}

/* A function that returns a std::string is "name[abi:cxx11]()", which nobody types. */
static void
add_untagged_spellings (GPtrArray *spellings, const char *name)
{
  char *untagged = sift_function_name_dup_without_abi_tags (name);

  if (untagged == NULL)
    return;
  g_ptr_array_add (spellings, untagged);
  add_function_spellings (spellings, untagged);
}

/* A compiler's copy of a function, such as "work.constprop.0", is that function too. So are all that a
 * comparison shows under one name. */
static void
add_stable_spellings (GPtrArray *spellings, const char *name)
{
  g_autofree char *stable = sift_stable_name_dup (SIFT_KEY_TYPE_FUNCTION, name);

  if (strcmp (stable, name) == 0)
    return;
  add_function_spellings (spellings, stable);
  g_ptr_array_add (spellings, g_steal_pointer (&stable));
}

GStrv
sift_function_list_spellings (const char *name)
{
  GPtrArray *spellings = g_ptr_array_new ();

  g_ptr_array_add (spellings, g_strdup (name));
  add_function_spellings (spellings, name);
  add_untagged_spellings (spellings, name);
  g_ptr_array_add (spellings, NULL);
  return (GStrv) g_ptr_array_free (spellings, FALSE);
}

/* perf stores the event that was asked for as "cpu_core/cycles/u" as "cpu_core/cycles:u/", or the like. */
static void
add_event_spellings (GPtrArray *spellings, const char *name)
{
  g_autofree char *pmu = g_strndup (name, strcspn (name, "/"));
  g_autofree char *bare = NULL;
  g_autofree char *modifiers = NULL;

  sift_event_name_split (name, &bare, &modifiers);
  if (g_str_has_prefix (pmu, bare) && (pmu[strlen (bare)] == '\0' || pmu[strlen (bare)] == ':'))
    return;
  g_ptr_array_add (spellings, g_strdup_printf ("%s/%s/", pmu, bare));
  g_ptr_array_add (spellings, g_strdup_printf ("%s/%s/%s", pmu, bare, modifiers));
}

GStrv
sift_key_list_spellings (SiftKey key, const SiftKeyValue *value)
{
  GPtrArray *spellings = g_ptr_array_new ();

  g_ptr_array_add (spellings, sift_key_value_to_string (value));
  for (gsize i = 0; i < G_N_ELEMENTS (value->aliases); i++)
    if (value->aliases[i] != NULL)
      g_ptr_array_add (spellings, g_strdup (value->aliases[i]));
  if (keys[key].type == SIFT_KEY_TYPE_TASK_ID)
    g_ptr_array_add (spellings, g_strdup_printf ("%" G_GINT64_FORMAT "@%u", value->number, value->lifetime));
  else if (keys[key].type == SIFT_KEY_TYPE_BINARY)
    add_binary_spellings (spellings, value);
  else if (keys[key].has_path)
    g_ptr_array_add (spellings, g_strdup (value->path));
  else if (keys[key].type == SIFT_KEY_TYPE_EVENT)
    add_event_spellings (spellings, value->name);
  else if (keys[key].type == SIFT_KEY_TYPE_FUNCTION)
    {
      add_function_spellings (spellings, value->name);
      add_untagged_spellings (spellings, value->name);
      add_stable_spellings (spellings, value->name);
    }
  g_ptr_array_add (spellings, NULL);
  return (GStrv) g_ptr_array_free (spellings, FALSE);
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
