#include "import/sift-wanted.h"

#include "util/sift-facts.h"

static gint64
measure_until_end (const SiftIndex *index, guint64 time_ns)
{
  guint64 from_ns = MAX (time_ns, index->start_ns);

  return (gint64) MIN (index->end_ns - MIN (from_ns, index->end_ns), G_MAXINT64 / 2);
}

SiftRecorded
sift_wanted_describe_recording (const SiftIndex *index, const SiftSource *source)
{
  struct timespec finished = sift_source_get_modified (source);

  return (SiftRecorded){
    .hostname = sift_facts_get_text (index->header, "hostname"),
    .os_release = sift_facts_get_text (index->header, "os_release"),
    .perf_version = sift_facts_get_text (index->header, "perf_version"),
    .created_ns = sift_source_get_created_ns (source),
    .finished_ns = CLAMP (finished.tv_sec, 0, G_MAXUINT32) * (gint64) SIFT_NS_PER_SECOND + finished.tv_nsec,
    .duration_ns = measure_until_end (index, 0),
    .cache = sift_source_get_extras (source).cache,
    .kallsyms = sift_source_get_extras (source).kallsyms,
  };
}

static gboolean
has_survived (const SiftIndex *index, guint32 process)
{
  const guint32 *threads = sift_index_get_threads_of (index, process);

  for (guint32 i = 0; i < sift_index_get_process (index, process)->n_threads; i++)
    if (sift_index_get_thread (index, threads[i])->end_ns == SIFT_TIME_AFTER)
      return TRUE;
  return FALSE;
}

SiftWanted
sift_wanted_describe_binary (const SiftIndex *index, const SiftBinary *binary)
{
  const char *path = sift_index_get_text (index, binary->raw_path);

  return (SiftWanted){
    .path = path,
    .build_id = binary->build_id,
    .id_is_by_path = binary->id_is_by_path,
    .device = binary->device,
    .inode = binary->inode,
    .generation = sift_path_is_injected (path) ? 0 : binary->generation,
    .was_replaced = binary->was_replaced,
    .outlived_perf = binary->last_mapper < index->processes->len && has_survived (index, binary->last_mapper),
    .mapped_before_end_ns = measure_until_end (index, binary->first_mapped_ns),
    .code_offset = binary->code.file_offset,
    .code_size = binary->code.end - binary->code.start,
  };
}

GArray *
sift_wanted_list_survivors (const SiftIndex *index)
{
  GArray *pids = sift_array_new (gint32);

  for (guint32 i = 0; i < index->processes->len; i++)
    if (sift_index_get_process (index, i)->pid > 0 && has_survived (index, i))
      sift_array_add (pids, &sift_index_get_process (index, i)->pid);
  return pids;
}

/* A runtime announces its jitdump by mapping it. The number in its name is the id inside a container. */
GHashTable *
sift_wanted_list_jitdumps (const SiftIndex *index)
{
  GHashTable *paths = g_hash_table_new (NULL, NULL);

  for (guint32 i = 1; i < index->binaries->len; i++)
    {
      const SiftBinary *binary = sift_index_get_binary (index, i);
      const char *path = sift_index_get_text (index, binary->raw_path);

      if (binary->last_mapper != SIFT_NONE && g_str_has_prefix (sift_path_get_name (path), "jit-") &&
          g_str_has_suffix (path, ".dump"))
        g_hash_table_insert (paths,
                             GINT_TO_POINTER (sift_index_get_process (index, binary->last_mapper)->pid),
                             (gpointer) path);
    }
  return paths;
}
