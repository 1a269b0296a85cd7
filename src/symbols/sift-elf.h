/* An open ELF file. It holds no file descriptor, so thousands can be open at once. */

#pragma once

#include <gelf.h>
#include <sys/stat.h>

#include "util/sift-build-id.h"

typedef struct
{
  Elf *elf;
  char *path; /* NULL for the running kernel's vdso */
  struct stat status;
  GElf_Ehdr header;
  SiftBuildId build_id;
  GArray *segments; /* GElf_Phdr: the loaded ones */
  char *image;
} SiftElf;

/* NULL unless @path is a regular file that holds ELF. Nothing else is opened. */
SiftElf *sift_elf_open (const char *path);
/* The vdso of this very process, or NULL. */
SiftElf *sift_elf_open_own_vdso (void);
void sift_elf_free (SiftElf *self);

gboolean sift_elf_offset_to_addr (const SiftElf *self, guint64 file_offset, guint64 *elf_addr);
gboolean sift_elf_is_code (const SiftElf *self, guint64 elf_addr);
/* NULL if there is no such section, or it has no content in this file. @header is optional. */
Elf_Scn *sift_elf_find_section (const SiftElf *self, const char *name, GElf_Shdr *header);
gboolean sift_elf_has_dwarf (const SiftElf *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftElf, sift_elf_free)
