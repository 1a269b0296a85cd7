/* An open ELF file. It holds no file descriptor, so thousands can be open at once. */

#pragma once

#include <gelf.h>
#include <sys/stat.h>

#include "util/sift-build-id.h"
#include "util/sift-cursor.h"

typedef struct
{
  Elf *elf;
  char *path;          /* NULL for the running kernel's vdso */
  char *recorded_path; /* of a binary that was found for a recording, or NULL */
  char *root;          /* of the live process that it was found through, or NULL */
  gboolean is_vdso;
  struct stat status;
  guint32 generation; /* of its inode; 0 if the file system does not say */
  GElf_Ehdr header;
  SiftBuildId build_id;
  GArray *segments; /* GElf_Phdr: the loaded ones */
  char *image;
  GSList *inflated; /* the contents of sections that libelf could not inflate */
} SiftElf;

/* NULL unless @path is a regular file that holds ELF, which may be compressed. Nothing else is opened. */
SiftElf *sift_elf_open (const char *path);
/* The symbols that @self keeps as MiniDebugInfo, or NULL. */
SiftElf *sift_elf_open_embedded (const SiftElf *self);
/* The vdso of this very process, or NULL. */
SiftElf *sift_elf_open_own_vdso (void);
void sift_elf_free (SiftElf *self);

gboolean sift_elf_offset_to_addr (const SiftElf *self, guint64 file_offset, guint64 *elf_addr);
gboolean sift_elf_is_code (const SiftElf *self, guint64 elf_addr);
/* NULL if there is no such section, or it has no content in this file. @header is optional. */
Elf_Scn *sift_elf_find_section (const SiftElf *self, const char *name, GElf_Shdr *header);
/* The bytes of that section, in the file's byte order. It is empty if there is none. */
SiftCursor sift_elf_read_section (const SiftElf *self, const char *name);
gboolean sift_elf_has_dwarf (const SiftElf *self);
/* Whether it ends before its table of sections, which linkers put last. */
gboolean sift_elf_is_cut_short (const SiftElf *self);
/* FALSE for a debug file, whose segments only say where the code would be. */
gboolean sift_elf_has_code (const SiftElf *self);
/* The executable segment that takes just the pages of a map of @size bytes, or NULL. */
GElf_Phdr *sift_elf_find_mapped_segment (const SiftElf *self, guint64 size, guint64 *page_size);
/* Whether the kernel calls this file @inode when it is mapped. On overlayfs, stat() may not. */
gboolean sift_elf_has_inode (const SiftElf *self, guint64 inode);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftElf, sift_elf_free)
