#include "config.h"

#include "symbols/sift-identity.h"

#include "util/sift-sandbox.h"

#include <glib/gi18n-lib.h>

/* File times move by the kernel's ticks. */
#define CLOCK_SLACK_NS G_GINT64_CONSTANT (30000000)
#define LARGEST_PAGE 65536

static gint64
to_ns (struct timespec time)
{
  return CLAMP (time.tv_sec, 0, G_MAXUINT32) * (gint64) SIFT_NS_PER_SECOND + time.tv_nsec;
}

gboolean
sift_identity_is_newer (const SiftLocator *locator, const SiftElf *elf)
{
  return to_ns (elf->status.st_mtim) > locator->recorded.finished_ns;
}

/* ctime cannot be set back, but much else moves it too. Package managers never write in place. */
gboolean
sift_identity_may_be_overwritten (const SiftLocator *locator, const SiftElf *elf)
{
  const char *path =
      elf->path + (g_str_has_prefix (elf->path, SIFT_HOST_ROOT "/") ? strlen (SIFT_HOST_ROOT) : 0);
  gboolean is_packaged = g_str_has_prefix (path, "/lib") ||
                         (g_str_has_prefix (path, "/usr/") && !g_str_has_prefix (path, "/usr/local/"));

  return !is_packaged && to_ns (elf->status.st_ctim) > locator->recorded.finished_ns;
}

/* A program for another machine is not at the recorded path by chance, as this system's /bin/sh is. */
static gboolean
is_foreign (const SiftElf *elf)
{
  g_autoptr (SiftElf) own = sift_elf_open ("/proc/self/exe");

  return own != NULL && own->header.e_machine != elf->header.e_machine;
}

static gboolean
is_mapped_exactly (const SiftWanted *wanted, const SiftElf *elf)
{
  guint64 page_size;
  const GElf_Phdr *segment = sift_elf_find_mapped_segment (elf, wanted->code_size, &page_size);

  return segment != NULL && segment->p_offset - wanted->code_offset < page_size;
}

const char *
sift_identity_find_difference (const SiftLocator *locator, const SiftWanted *wanted, const SiftElf *elf)
{
  /* perf goes on writing after its last event, so the file was mapped by then at the latest. */
  gint64 mapped_by_ns = locator->recorded.finished_ns - wanted->mapped_before_end_ns + CLOCK_SLACK_NS;
  gboolean has_generations = wanted->generation != 0 && elf->generation != 0;
  /* The recording's date may be that of a copy, so only its maps can show what happened while it was made. */
  const char *replaced = wanted->was_replaced ? _ ("it was replaced during the recording")
                                              : _ ("it was replaced after it was loaded");

  if (g_str_has_suffix (wanted->path, SIFT_DELETED))
    return _ ("it was replaced before the recording");
  if (sift_identity_is_newer (locator, elf))
    return _ ("it is newer than the recording");
  if (wanted->inode == 0)
    return sift_locator_has_running_release (locator) || is_mapped_exactly (wanted, elf) || is_foreign (elf)
               ? NULL
               : _ ("the recording is from another system");
  if (!sift_elf_has_inode (elf, wanted->inode))
    return wanted->was_replaced ? replaced : _ ("its inode differs");
  if (has_generations ? (guint32) wanted->generation != elf->generation : wanted->was_replaced)
    return replaced;
  return wanted->generation != 0 && to_ns (elf->status.st_mtim) > mapped_by_ns ? replaced : NULL;
}

/* Unless it was told --buildid-mmap, perf reads ids when it ends, from whatever is at each path. It enters a
 * container to do so only if the process is still there. */
SiftIdVerdict
sift_identity_judge_id (const SiftLocator *locator, const SiftWanted *wanted, const SiftElf *elf)
{
  const SiftRecorded *recorded = &locator->recorded;
  gint64 writing_ns = recorded->finished_ns - recorded->created_ns;

  if (!wanted->id_is_by_path || wanted->inode == 0 || g_str_has_suffix (wanted->path, SIFT_DELETED) ||
      to_ns (elf->status.st_ctim) > recorded->finished_ns || !sift_locator_is_recorded_host (locator) ||
      sift_identity_find_difference (locator, wanted, elf) == NULL)
    return SIFT_ID_TRUSTED;
  /* The container has the same file as the host, then. */
  if (wanted->outlived_perf &&
      to_ns (elf->status.st_mtim) < MIN (recorded->created_ns, recorded->finished_ns - recorded->duration_ns))
    return SIFT_ID_TRUSTED;
  /* A recording that was written faster than it was made is a copy, whose time does not say when perf ended.
   */
  if (recorded->created_ns == 0 || (writing_ns >= 0 && writing_ns + CLOCK_SLACK_NS < recorded->duration_ns))
    return SIFT_ID_DOUBTED;
  return SIFT_ID_WRONG;
}

gboolean
sift_identity_could_be_mapped (const SiftWanted *wanted, const SiftElf *elf)
{
  guint64 end = 0;

  /* Only the kernel's and the loader's own maps have an inode, and those follow the segments. */
  if (wanted->code_size == 0 || wanted->inode == 0 || sift_path_is_injected (wanted->path) ||
      is_mapped_exactly (wanted, elf))
    return TRUE;
  for (guint i = 0; i < elf->segments->len; i++)
    {
      const GElf_Phdr *segment = sift_array_at (elf->segments, GElf_Phdr, i);

      /* A program may remap a part of its code, as for huge pages. */
      if (segment->p_flags & PF_X && segment->p_filesz >= ((guint64) 2 << 20) &&
          wanted->code_offset + LARGEST_PAGE > segment->p_offset &&
          wanted->code_offset + wanted->code_size < segment->p_offset + segment->p_filesz + LARGEST_PAGE)
        return TRUE;
      end = MAX (end,
                 segment->p_vaddr + segment->p_memsz - g_array_index (elf->segments, GElf_Phdr, 0).p_vaddr);
    }
  /* The loader first maps all of a library as its first segment, which may be the code. */
  return end > 0 && g_array_index (elf->segments, GElf_Phdr, 0).p_flags & PF_X && wanted->code_offset == 0 &&
         wanted->code_size >= end && wanted->code_size - end < LARGEST_PAGE;
}
