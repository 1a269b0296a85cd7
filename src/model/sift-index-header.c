#include "model/sift-index-header.h"

#include "util/sift-facts.h"
#include "util/sift-text.h"

/* perf knows a module by a name like "[snd_hda]", and by its path only if it has listed its build id. */
static void
forget_module_path (SiftIndex *self, SiftBinary *binary)
{
  g_autofree char *module = sift_dup_module_name (sift_index_get_text (self, binary->path));
  g_autofree char *name = g_strconcat ("[", module, "]", NULL);

  binary->name = binary->path = sift_interner_add_text (self->strings, name, -1);
}

/* perf lists build ids by path, and reads them when it ends. So an id says nothing of a file that was
 * replaced before then, or of a path that has several, as in containers. */
static void
apply_build_ids (SiftIndex *self)
{
  g_autoptr (GPtrArray) entries = sift_facts_dup_list (self->header, "build_ids");
  g_autoptr (GHashTable) by_path = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) ambiguous = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < entries->len; i++)
    {
      const char *path = sift_facts_get_text (entries->pdata[i], "path");
      GVariant *other;

      /* perf lists the kernel under the path of its vmlinux, if it found one. */
      if (g_str_has_prefix (sift_path_get_name (path), "vmlinu"))
        g_hash_table_insert (by_path, SIFT_KERNEL_NAME, entries->pdata[i]);
      if ((other = g_hash_table_lookup (by_path, path)) != NULL &&
          strcmp (sift_facts_get_text (other, "id"), sift_facts_get_text (entries->pdata[i], "id")) != 0)
        g_hash_table_add (ambiguous, (gpointer) path);
      g_hash_table_insert (by_path, (gpointer) path, entries->pdata[i]);
    }

  for (guint32 i = 1; i < self->binaries->len; i++)
    {
      SiftBinary *binary = sift_array_at (self->binaries, SiftBinary, i);
      GVariant *entry = g_hash_table_lookup (by_path, sift_index_get_text (self, binary->path));
      g_autoptr (GByteArray) id = entry != NULL ? sift_parse_hex (sift_facts_get_text (entry, "id")) : NULL;

      if (entry == NULL && binary->kind == SIFT_BINARY_MODULE)
        forget_module_path (self, binary);
      if (entry == NULL)
        continue;
      binary->path = sift_interner_add_text (self->strings, sift_facts_get_text (entry, "path"), -1);
      if (binary->build_id.size == 0 && !binary->was_replaced &&
          !g_hash_table_contains (ambiguous, sift_index_get_text (self, binary->path)))
        {
          binary->build_id = sift_build_id_make (id->data, id->len);
          binary->id_is_by_path = TRUE;
        }
    }
}

static void
set_socket (SiftIndex *self, guint64 cpu, gint64 socket)
{
  if (cpu >= SIFT_CPU_UNKNOWN)
    return;
  while (self->sockets->len <= cpu)
    sift_array_add (self->sockets, &(gint32){ -1 });
  g_array_index (self->sockets, gint32, cpu) = (gint32) socket;
}

/* @list is like "0-13,28-41". */
static void
set_socket_of_list (SiftIndex *self, const char *list, gint64 socket)
{
  for (char *at = (char *) list; g_ascii_isdigit (*at); at += *at == ',')
    {
      guint64 first = g_ascii_strtoull (at, &at, 10);
      guint64 last = *at == '-' ? g_ascii_strtoull (at + 1, &at, 10) : first;

      for (guint64 cpu = first; cpu <= last && cpu < SIFT_CPU_UNKNOWN; cpu++)
        set_socket (self, cpu, socket);
    }
}

/* Old files have no socket ids. perf then gives up, but the list of each socket's CPUs tells just as well. */
static void
apply_topology (SiftIndex *self)
{
  g_autoptr (GPtrArray) cpus = sift_facts_dup_list (self->header, "cpus");
  g_autoptr (GPtrArray) lists = sift_facts_dup_list (self->header, "sibling_sockets");
  gboolean has_ids = FALSE;

  for (guint cpu = 0; cpu < cpus->len; cpu++)
    if (sift_facts_get_number (cpus->pdata[cpu], "socket") >= 0)
      {
        set_socket (self, cpu, sift_facts_get_number (cpus->pdata[cpu], "socket"));
        has_ids = TRUE;
      }
  for (guint i = 0; i < lists->len && !has_ids; i++)
    set_socket_of_list (self, g_variant_get_string (lists->pdata[i], NULL), i);
}

void
sift_index_apply_header (SiftIndex *self)
{
  apply_build_ids (self);
  apply_topology (self);
}
