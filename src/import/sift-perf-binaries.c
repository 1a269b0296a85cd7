#include "import/sift-perf-binaries.h"

#include "util/sift-sort.h"

#define SMALLEST_PAGE 4096

/* What tells one binary from another. */
typedef struct
{
  guint64 device;
  guint64 inode;
  guint64 generation; /* tells apart the files that had one inode; 0 if perf made the map up */
  guint64 start;      /* of a module, which is another binary each time that it is loaded elsewhere */
  SiftBuildId build_id;
  guint32 raw_path;
  guint32 kind;
} Identity;

struct _SiftPerfBinaries
{
  SiftIndex *index;
  SiftInterner *identities; /* numbered like the index's binaries */
  GArray *last_mapped_ns;   /* likewise */
  GArray *early_ksymbols;   /* guint64: the starts of those that are older than the recording */
  gboolean has_high_addresses;
  gboolean has_kernel;
};

SiftPerfBinaries *
sift_perf_binaries_new (SiftIndex *index)
{
  SiftPerfBinaries *self = g_new0 (SiftPerfBinaries, 1);

  self->index = index;
  self->identities = sift_interner_new ();
  self->last_mapped_ns = sift_array_new (guint64);
  self->early_ksymbols = sift_array_new (guint64);
  sift_interner_add (self->identities, &(Identity){ .kind = SIFT_BINARY_UNKNOWN }, sizeof (Identity));
  return self;
}

void
sift_perf_binaries_free (SiftPerfBinaries *self)
{
  sift_interner_free (self->identities);
  g_array_unref (self->last_mapped_ns);
  g_array_unref (self->early_ksymbols);
  g_free (self);
}

/* @record may be NULL for what is no file. */
static guint32
add_binary (SiftPerfBinaries *self, SiftBinaryKind kind, const char *path, const SiftPerfSideBand *record)
{
  Identity identity = { .kind = kind,
                        .raw_path = sift_interner_add (self->index->strings, path, strlen (path)) };
  guint32 binary;

  if (record != NULL)
    {
      identity.device = record->device;
      identity.inode = record->inode;
      identity.generation = record->generation;
      identity.start = kind == SIFT_BINARY_MODULE ? record->start : 0;
      identity.build_id = record->build_id;
    }
  binary = sift_interner_add (self->identities, &identity, sizeof identity);
  if (binary == self->index->binaries->len)
    sift_array_add (self->index->binaries,
                    &(SiftBinary){
                        .kind = kind,
                        .name = sift_interner_add_text (self->index->strings, sift_path_get_name (path), -1),
                        .path = sift_interner_add_text (self->index->strings, path, -1),
                        .raw_path = identity.raw_path,
                        .build_id = identity.build_id,
                        .device = identity.device,
                        .inode = identity.inode,
                        .generation = identity.generation,
                        .first_mapped_ns = G_MAXUINT64,
                        .last_mapper = SIFT_NONE,
                    });
  return binary;
}

static void
describe_kernel_map (SiftPerfBinaries *self, SiftMap *map, const char *name, const SiftPerfSideBand *record)
{
  map->file_offset = map->start;
  map->is_executable = TRUE;

  if (g_str_has_prefix (name, SIFT_KERNEL_NAME))
    {
      SiftBinary *kernel;

      map->binary = add_binary (self, SIFT_BINARY_KERNEL, SIFT_KERNEL_NAME, record);
      kernel = sift_array_at (self->index->binaries, SiftBinary, map->binary);
      kernel->reference_name =
          sift_interner_add_text (self->index->strings, name + strlen (SIFT_KERNEL_NAME), -1);
      kernel->reference_addr = record->file_offset;
      self->has_kernel = TRUE;
      /* That is what perf writes when the kernel hides its addresses. */
      if (record->start == 0 && record->length == 0)
        map->end = G_MAXUINT64;
    }
  else if (*name == '/' || *name == '[')
    map->binary = add_binary (self, SIFT_BINARY_MODULE, name, record);
}

/* perf does not know the size of a BPF trampoline that is older than the recording, and gives it a whole
 * page, although other programs may follow in that. */
static void
describe_ksymbol (SiftPerfBinaries *self, SiftMap *map, const char *name, const SiftPerfSideBand *record)
{
  if (!record->is_executable)
    return;
  map->binary = add_binary (self, SIFT_BINARY_KSYMBOL, name, NULL);
  if (record->time_ns != 0)
    return;
  for (guint i = 0; record->length % SMALLEST_PAGE == 0 && i < self->early_ksymbols->len; i++)
    if (g_array_index (self->early_ksymbols, guint64, i) > map->start)
      map->end = MIN (map->end, g_array_index (self->early_ksymbols, guint64, i));
  sift_array_add (self->early_ksymbols, &map->start);
}

static gboolean
is_anonymous (const char *name, const SiftPerfSideBand *record)
{
  static const char *const prefixes[] = { "//anon", "/dev/zero", "/anon_hugepage", "[heap]",
                                          "[stack", "[anon",     "/SYSV" };

  /* Runtimes that never map code both writable and executable, such as .NET, keep it in a memfd. */
  if (record->is_huge_page || (g_str_has_prefix (name, "/memfd:") && record->build_id.size == 0))
    return TRUE;
  for (gsize i = 0; i < G_N_ELEMENTS (prefixes); i++)
    if (name[0] == prefixes[i][0] && name[1] == prefixes[i][1] && g_str_has_prefix (name, prefixes[i]))
      return TRUE;
  return *name == '\0';
}

static void
describe_user_map (SiftPerfBinaries *self, SiftMap *map, const char *name, const SiftPerfSideBand *record)
{
  if (is_anonymous (name, record))
    {
      map->file_offset = map->start;
      if (map->is_executable)
        {
          g_autofree char *perf_map = g_strdup_printf ("/tmp/perf-%d.map", record->pid);

          map->binary = add_binary (self, SIFT_BINARY_ANONYMOUS, perf_map, NULL);
          g_array_index (self->index->binaries, SiftBinary, map->binary).pid = record->pid;
        }
    }
  else if (g_str_has_prefix (name, "[vdso"))
    {
      /* A 32-bit process has another vdso under the same name. */
      gboolean is_low = map->end <= G_MAXUINT32 && strcmp (name, "[vdso]") == 0 && self->has_high_addresses;

      map->file_offset = 0;
      map->binary = add_binary (self, SIFT_BINARY_VDSO, is_low ? "[vdso32]" : name, record);
    }
  else
    map->binary = add_binary (self, SIFT_BINARY_FILE, name, record);
}

SiftMap
sift_perf_binaries_make_map (SiftPerfBinaries *self, const SiftPerfSideBand *record)
{
  SiftMap map = { record->start, 0, record->file_offset, 0, (guint32) record->is_executable };
  guint64 *last_mapped_ns;
  SiftBinary *binary;
  gsize length;
  const char *text = sift_cursor_peek_text (&record->name, &length);
  g_autofree char *name = g_strndup (text, length);

  if (!g_uint64_checked_add (&map.end, record->start, record->length))
    map.end = G_MAXUINT64;
  self->has_high_addresses |= record->start > G_MAXUINT32;

  if (record->kind == SIFT_SIDE_BAND_KSYMBOL)
    describe_ksymbol (self, &map, name, record);
  else if (record->cpumode == PERF_RECORD_MISC_KERNEL)
    describe_kernel_map (self, &map, name, record);
  else
    describe_user_map (self, &map, name, record);

  binary = sift_array_at (self->index->binaries, SiftBinary, map.binary);
  binary->first_mapped_ns = MIN (binary->first_mapped_ns, record->time_ns);
  if (map.is_executable && binary->code.end == 0)
    binary->code = map;

  if (self->last_mapped_ns->len < self->index->binaries->len)
    g_array_set_size (self->last_mapped_ns, self->index->binaries->len);
  last_mapped_ns = sift_array_at (self->last_mapped_ns, guint64, map.binary);
  *last_mapped_ns = MAX (*last_mapped_ns, record->time_ns);
  return map;
}

gboolean
sift_perf_binaries_make_hidden_kernel (SiftPerfBinaries *self, guint64 start, SiftMap *map)
{
  if (self->has_kernel)
    return FALSE;
  *map = (SiftMap){ start, G_MAXUINT64, start, add_binary (self, SIFT_BINARY_KERNEL, SIFT_KERNEL_NAME, NULL),
                    TRUE };
  return TRUE;
}

void
sift_perf_binaries_finish (SiftPerfBinaries *self)
{
  g_autoptr (SiftInterner) places = sift_interner_new ();
  g_autoptr (GPtrArray) latest_of_place = g_ptr_array_new ();
  g_autofree guint32 *order = sift_new_indices (self->last_mapped_ns->len);

  sift_sort_indices (order, self->last_mapped_ns->len, (const guint64 *) self->last_mapped_ns->data);
  for (guint32 i = self->last_mapped_ns->len; i-- > 0;)
    {
      guint32 id = order[i];
      const Identity *identity = sift_interner_get (self->identities, id, NULL);
      guint64 place[2] = { identity->device, identity->raw_path };
      const Identity *latest;
      guint32 number;

      if (identity->inode == 0)
        continue;
      if ((number = sift_interner_add (places, place, sizeof place)) == latest_of_place->len)
        g_ptr_array_add (latest_of_place, (gpointer) identity);
      latest = latest_of_place->pdata[number];
      g_array_index (self->index->binaries, SiftBinary, id).was_replaced =
          identity->inode != latest->inode || (identity->generation != latest->generation &&
                                               identity->generation != 0 && latest->generation != 0);
    }
}
