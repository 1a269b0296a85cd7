/* The folder gets a number for each folder of the archive that matters, and the cache:
 *
 *   0/recording-0   1/data   1/data.0   1/kcore_dir/kallsyms   cache/.build-id/ab/cdef…/elf */

#include "config.h"

#include "source/sift-unpack.h"

#include <archive_entry.h>
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

#include "source/sift-archive.h"
#include "source/sift-sniff.h"
#include "util/sift-growth.h"
#include "util/sift-interner.h"
#include "util/sift-text.h"

#define BUFFER_SIZE ((gsize) 1 << 20)
/* `perf archive --all` needs 2, and sending that in a zip file 3. */
#define MAX_NESTING 4
/* What an entry counts for in the growth of an archive, besides its content. */
#define ENTRY_SIZE 65536

typedef struct archive Archive;

typedef struct
{
  char *name; /* in the archive */
  char *path;
  time_t modified;
} Candidate;

typedef struct
{
  SiftUnpacked *result;
  const char *name;
  int fd; /* of the outermost archive */
  SiftProgress *progress;
  guint8 *buffer;
  SiftInterner *folders;
  GArray *candidates;
  GHashTable *places; /* a path in the archive → where it went, for hard links to it */
  guint n_files;
  guint64 n_unpacked;
  GError *refusal; /* of the first foreign file */
} Unpacker;

static void
clear_candidate (gpointer candidate)
{
  g_free (((Candidate *) candidate)->name);
  g_free (((Candidate *) candidate)->path);
}

static int
remove_entry (const char *path, const struct stat *status, int type, struct FTW *place)
{
  return g_remove (path);
}

void
sift_unpacked_free (SiftUnpacked *self)
{
  if (self->folder != NULL)
    nftw (self->folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
  g_free (self->folder);
  g_free (self->recording);
  g_free (self->cache);
  g_free (self->damage);
  g_free (self);
}

static void
note_damage (Unpacker *self, Archive *archive)
{
  const char *reason = archive_error_string (archive);

  if (self->result->damage == NULL)
    self->result->damage = g_strdup (reason != NULL ? reason : _ ("cut short"));
}

/* Fills the buffer as far as the entry goes. */
static gsize
read_entry (Unpacker *self, Archive *archive, gsize wanted)
{
  gsize size = 0;
  gssize n_read = 1;

  /* A failed read loses what it had got, so each is small. */
  while (size < wanted &&
         (n_read = archive_read_data (archive, self->buffer + size, MIN (wanted - size, 16384))) > 0)
    size += (gsize) n_read;
  if (n_read < 0)
    note_damage (self, archive);
  self->n_unpacked += size;
  return size;
}

static gboolean
may_go_on (const Unpacker *self, GError **error)
{
  return sift_growth_check (self->name, (guint64) lseek (self->fd, 0, SEEK_CUR), self->n_unpacked, error) &&
         sift_progress_advance (self->progress, 0, error);
}

/* In a packed stream, libarchive would unpack the entry to step over it, with no limit and no way to cancel.
 */
static gboolean
skip_entry (Unpacker *self, Archive *archive, GError **error)
{
  while (archive_format (archive) != ARCHIVE_FORMAT_ZIP && archive_format (archive) != ARCHIVE_FORMAT_RAW &&
         read_entry (self, archive, BUFFER_SIZE) > 0)
    if (!may_go_on (self, error))
      return FALSE;
  return TRUE;
}

static gboolean
fail_to_write (const Unpacker *self, GError **error)
{
  return sift_fail (error, SIFT_ERROR_UNWRITABLE,
                    _ ("Cannot unpack “%s” into %s: %s; TMPDIR names another place"), self->name,
                    g_get_tmp_dir (), g_strerror (errno));
}

/* Writes the entry, whose first @size bytes are in the buffer. */
static gboolean
extract (Unpacker *self, Archive *archive, gsize size, const char *path, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (path);
  FILE *file = g_mkdir_with_parents (folder, 0700) == 0 ? fopen (path, "wbe") : NULL;
  gboolean is_fine = file != NULL || fail_to_write (self, error);

  for (; is_fine && size > 0; size = read_entry (self, archive, BUFFER_SIZE))
    is_fine = (fwrite (self->buffer, 1, size, file) == size || fail_to_write (self, error)) &&
              may_go_on (self, error);
  if (file != NULL && fclose (file) != 0 && is_fine)
    return fail_to_write (self, error);
  return is_fine;
}

/* Where @name goes that lies in the archive's folder @folder. */
static char *
dup_place (Unpacker *self, const char *folder, const char *name)
{
  return g_strdup_printf ("%s/%u/%s", self->result->folder,
                          sift_interner_add (self->folders, folder, strlen (folder)), name);
}

static GStrv
match (const char *pattern, const char *path)
{
  g_autoptr (GRegex) regex =
      g_regex_new (pattern, G_REGEX_RAW | G_REGEX_DOTALL | G_REGEX_DOLLAR_ENDONLY, 0, NULL);
  g_autoptr (GMatchInfo) info = NULL;

  return g_regex_match (regex, path, 0, &info) ? g_match_info_fetch_all (info) : NULL;
}

/* The place of a file that only its name tells the use of, or NULL. */
static char *
dup_place_by_name (Unpacker *self, const char *path)
{
  g_auto (GStrv) part = match ("^(.*/)(data\\.[0-9]{1,9}|kcore_dir/kallsyms)$", path);
  g_auto (GStrv) cached = match ("/([0-9a-f]{2})([0-9a-f]{14,38})(/elf|/debug|/vdso|/kallsyms|)$", path);

  if (part != NULL)
    return dup_place (self, part[1], part[2]);
  if (cached == NULL)
    return NULL;
  if (self->result->cache == NULL)
    self->result->cache = g_build_filename (self->result->folder, "cache", NULL);
  return g_strdup_printf ("%s/.build-id/%s/%s%s", self->result->cache, cached[1], cached[2],
                          cached[3] != NULL ? cached[3] : "");
}

static gboolean unpack_archive (Unpacker *self, int fd, const char *outer_path, guint depth, GError **error);

static gboolean
unpack_nested (Unpacker *self, Archive *archive, gsize size, const char *path, guint depth, GError **error)
{
  g_autofree char *place = g_strdup_printf ("%s/packed-%u", self->result->folder, depth);
  gboolean is_fine;
  int fd;

  if (depth == MAX_NESTING)
    return sift_fail (error, SIFT_ERROR_LIMIT, _ ("“%s” is packed more than %u times over; unpack it first"),
                      self->name, MAX_NESTING);
  if (!extract (self, archive, size, place, error))
    return FALSE;
  if ((fd = open (place, O_RDONLY | O_CLOEXEC)) < 0)
    return fail_to_write (self, error);
  g_unlink (place);
  is_fine = unpack_archive (self, fd, path, depth + 1, error);
  close (fd);
  return is_fine;
}

static gboolean
unpack_entry (Unpacker *self,
              Archive *archive,
              struct archive_entry *entry,
              const char *path,
              guint depth,
              GError **error)
{
  gsize size = read_entry (self, archive, SIFT_SNIFF_SIZE);
  SiftSourceFormat format = sift_sniff (self->buffer, size);
  const char *name = sift_path_get_name (path);
  g_autofree char *folder = g_strndup (path, (gsize) (name - path));
  g_autofree char *place = NULL;

  self->n_files += format != SIFT_FORMAT_PACKED;
  if (format == SIFT_FORMAT_PACKED)
    return unpack_nested (self, archive, size, path, depth, error);
  if (format != SIFT_FORMAT_FOREIGN)
    {
      g_autofree char *numbered = g_strdup_printf ("recording-%u", self->candidates->len);

      place = dup_place (self, folder, strcmp (name, "data") == 0 ? name : numbered);
      sift_array_add (self->candidates, &(Candidate){ sift_dup_printable (path + 1), g_strdup (place),
                                                      archive_entry_mtime (entry) });
    }
  else if ((place = dup_place_by_name (self, path)) == NULL)
    {
      if (self->refusal == NULL)
        sift_sniff_refuse (self->name, self->buffer, size, &self->refusal);
      /* perf's cache is made of hard links, so a later entry of it may stand for any binary. */
      if (size < SELFMAG || memcmp (self->buffer, ELFMAG, SELFMAG) != 0)
        return skip_entry (self, archive, error);
      place = g_strdup_printf ("%s/binary-%u", self->result->folder, self->n_files);
    }
  g_hash_table_insert (self->places, g_strdup (path), g_strdup (place));
  return extract (self, archive, size, place, error);
}

static gboolean
link_entry (Unpacker *self, const char *path, const char *target_path, GError **error)
{
  const char *target = g_hash_table_lookup (self->places, target_path);
  g_autofree char *place = target != NULL ? dup_place_by_name (self, path) : NULL;
  g_autofree char *folder = place != NULL ? g_path_get_dirname (place) : NULL;

  return place == NULL ||
         (g_mkdir_with_parents (folder, 0700) == 0 && (link (target, place) == 0 || errno == EEXIST)) ||
         fail_to_write (self, error);
}

/* Paths start with a slash, and go on through archives as through folders. The content of a compressed file
 * has no @name, and takes that file's without its suffix. */
static char *
dup_path (const char *outer_path, guint depth, const char *name)
{
  const char *suffix = strrchr (sift_path_get_name (outer_path), '.');

  if (name != NULL)
    return g_strconcat (depth > 1 ? outer_path : "", "/", name, NULL);
  return g_strndup (outer_path, suffix != NULL ? (gsize) (suffix - outer_path) : strlen (outer_path));
}

static gboolean
unpack_archive (Unpacker *self, int fd, const char *outer_path, guint depth, GError **error)
{
  g_autoptr (SiftArchive) reader = sift_archive_new ();
  Archive *archive = reader->archive;
  struct archive_entry *entry;
  int status = sift_archive_open (reader, fd);

  while (status >= ARCHIVE_WARN && (status = archive_read_next_header (archive, &entry)) >= ARCHIVE_WARN &&
         status != ARCHIVE_EOF)
    {
      gboolean is_raw = archive_format (archive) == ARCHIVE_FORMAT_RAW;
      const char *link_target = archive_entry_hardlink (entry);
      g_autofree char *path = dup_path (outer_path, depth, is_raw ? NULL : archive_entry_pathname (entry));
      g_autofree char *target_path = link_target != NULL ? dup_path (outer_path, depth, link_target) : NULL;

      /* It only started like a packed file. */
      if (is_raw && archive_filter_count (archive) == 1 && reader->gzip == NULL)
        return TRUE;
      self->n_unpacked += ENTRY_SIZE;
      if (!may_go_on (self, error) ||
          (target_path != NULL ? !link_entry (self, path, target_path, error)
                               : archive_entry_filetype (entry) == AE_IFREG &&
                                     !unpack_entry (self, archive, entry, path, depth, error)))
        return FALSE;
    }
  if (status != ARCHIVE_EOF || !sift_archive_finish (reader))
    note_damage (self, archive);
  return TRUE;
}

static gboolean
has_usual_name (const Candidate *candidate)
{
  return strcmp (sift_path_get_name (candidate->name), "perf.data") == 0 ||
         g_str_has_suffix (candidate->name, "perf.data/data");
}

/* The only recording, or the only one that is called perf.data. */
static const Candidate *
choose (const Unpacker *self, GError **error)
{
  g_autoptr (GString) names = g_string_new (NULL);
  const Candidate *usual = NULL;
  guint n_usual = 0;

  for (guint i = 0; i < self->candidates->len; i++)
    {
      const Candidate *candidate = sift_array_at (self->candidates, Candidate, i);

      if (self->candidates->len == 1 || has_usual_name (candidate))
        {
          usual = candidate;
          n_usual++;
        }
      if (i <= 3)
        g_string_append_printf (names, "%s%s", i > 0 ? ", " : "", i < 3 ? candidate->name : "…");
    }
  if (n_usual == 1)
    return usual;

  if (self->candidates->len > 0)
    g_set_error (error, SIFT_ERROR, SIFT_ERROR_FOREIGN,
                 _ ("“%s” holds several recordings (%s); unpack it and open one"), self->name, names->str);
  else if (self->result->damage != NULL)
    g_set_error (
        error, SIFT_ERROR, SIFT_ERROR_DAMAGED,
        _ ("“%s” is damaged, or packed in a way that Perfsift cannot undo (%s); try unpacking it first"),
        self->name, self->result->damage);
  else if (self->result->cache != NULL)
    g_set_error (error, SIFT_ERROR, SIFT_ERROR_FOREIGN,
                 _ ("“%s” is the output of “perf archive”, which has binaries but no recording; pack it "
                    "together with its perf.data"),
                 self->name);
  else if (self->n_files == 1 && self->refusal != NULL)
    g_propagate_error (error, g_error_copy (self->refusal));
  else
    g_set_error (error, SIFT_ERROR, SIFT_ERROR_FOREIGN, _ ("“%s” holds no perf.data or .perfparser file"),
                 self->name);
  return NULL;
}

static SiftUnpacked *
unpack (int fd, const char *name, gboolean needs_recording, SiftProgress *progress, GError **error)
{
  g_autoptr (SiftUnpacked) result = g_new0 (SiftUnpacked, 1);
  g_autofree guint8 *buffer = g_malloc (BUFFER_SIZE);
  g_autoptr (SiftInterner) folders = sift_interner_new ();
  g_autoptr (GArray) candidates = sift_array_new (Candidate);
  g_autoptr (GHashTable) places = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  Unpacker self = { result, name, fd, progress, buffer, folders, candidates, places };
  const Candidate *chosen = NULL;
  gboolean is_fine;

  g_array_set_clear_func (candidates, clear_candidate);
  if ((result->folder = g_dir_make_tmp ("perfsift-XXXXXX", NULL)) == NULL || lseek (fd, 0, SEEK_SET) != 0)
    is_fine = fail_to_write (&self, error);
  else
    is_fine = unpack_archive (&self, fd, "/recording", 1, error) &&
              (!needs_recording || (chosen = choose (&self, error)) != NULL);
  g_clear_error (&self.refusal);
  if (chosen != NULL)
    {
      result->recording = g_strdup (chosen->path);
      result->modified = chosen->modified;
    }
  return is_fine ? g_steal_pointer (&result) : NULL;
}

SiftUnpacked *
sift_unpack (int fd, const char *name, SiftProgress *progress, GError **error)
{
  sift_progress_begin (progress, _ ("Unpacking the recording"), 0);
  return unpack (fd, name, TRUE, progress, error);
}

SiftUnpacked *
sift_unpack_cache (const char *path, SiftProgress *progress, GError **error)
{
  g_autofree char *name = sift_dup_printable (path);
  int fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  SiftUnpacked *result;

  if (fd < 0)
    {
      g_set_error (error, SIFT_ERROR, SIFT_ERROR_UNREADABLE, _ ("Cannot read “%s”: %s"), name,
                   g_strerror (errno));
      return NULL;
    }
  sift_progress_set_aside (progress, _ ("Unpacking the archive of binaries"), 0, 0);
  result = unpack (fd, name, FALSE, progress, error);
  sift_progress_set_aside (progress, NULL, 0, 0);
  close (fd);
  return result;
}
