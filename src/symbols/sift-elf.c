#include "symbols/sift-elf.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <sys/auxv.h>
#include <unistd.h>

static void
start_libelf (void)
{
  elf_version (EV_CURRENT);
}

static SiftElf *
new_elf (void)
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  SiftElf *self = g_new0 (SiftElf, 1);

  pthread_once (&once, start_libelf);
  self->segments = sift_array_new (GElf_Phdr);
  return self;
}

static gboolean
read_headers (SiftElf *self)
{
  const void *id;
  gssize id_size;
  GElf_Phdr segment;

  if (self->elf == NULL || gelf_getehdr (self->elf, &self->header) == NULL)
    return FALSE;
  for (int i = 0; gelf_getphdr (self->elf, i, &segment) != NULL; i++)
    if (segment.p_type == PT_LOAD)
      g_array_append_val (self->segments, segment);
  if ((id_size = dwelf_elf_gnu_build_id (self->elf, &id)) > 0)
    self->build_id = sift_build_id_make (id, (gsize) id_size);
  return TRUE;
}

SiftElf *
sift_elf_open (const char *path)
{
  g_autoptr (SiftElf) self = new_elf ();
  int fd;

  /* A path from a recording may by now be a FIFO or a device, where even opening has effects. */
  if (stat (path, &self->status) != 0 || !S_ISREG (self->status.st_mode) ||
      (fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)) < 0)
    return NULL;
  self->path = g_strdup (path);
  self->elf = elf_begin (fd, ELF_C_READ_MMAP_PRIVATE, NULL);
  if (self->elf != NULL)
    elf_cntl (self->elf, ELF_C_FDDONE);
  close (fd);
  return read_headers (self) ? g_steal_pointer (&self) : NULL;
}

SiftElf *
sift_elf_open_own_vdso (void)
{
  const ElfW (Ehdr) *header = (const void *) getauxval (AT_SYSINFO_EHDR);
  g_autoptr (SiftElf) self = new_elf ();
  gsize size;

  if (header == NULL)
    return NULL;
  size = header->e_shoff + (gsize) header->e_shnum * header->e_shentsize;
  self->image = g_memdup2 (header, size);
  self->elf = elf_memory (self->image, size);
  return read_headers (self) ? g_steal_pointer (&self) : NULL;
}

void
sift_elf_free (SiftElf *self)
{
  elf_end (self->elf);
  g_array_unref (self->segments);
  g_free (self->image);
  g_free (self->path);
  g_free (self);
}

gboolean
sift_elf_offset_to_addr (const SiftElf *self, guint64 file_offset, guint64 *elf_addr)
{
  for (guint i = 0; i < self->segments->len; i++)
    {
      const GElf_Phdr *segment = sift_array_at (self->segments, GElf_Phdr, i);

      if (file_offset - segment->p_offset < segment->p_filesz)
        {
          *elf_addr = file_offset - segment->p_offset + segment->p_vaddr;
          return TRUE;
        }
    }
  return FALSE;
}

gboolean
sift_elf_is_code (const SiftElf *self, guint64 elf_addr)
{
  for (guint i = 0; i < self->segments->len; i++)
    {
      const GElf_Phdr *segment = sift_array_at (self->segments, GElf_Phdr, i);

      if (segment->p_flags & PF_X && elf_addr - segment->p_vaddr < segment->p_memsz)
        return TRUE;
    }
  return FALSE;
}

Elf_Scn *
sift_elf_find_section (const SiftElf *self, const char *name, GElf_Shdr *header)
{
  GElf_Shdr unwanted;
  size_t names;

  if (header == NULL)
    header = &unwanted;
  if (elf_getshdrstrndx (self->elf, &names) != 0)
    return NULL;
  for (Elf_Scn *section = NULL; (section = elf_nextscn (self->elf, section)) != NULL;)
    if (gelf_getshdr (section, header) != NULL && header->sh_type != SHT_NOBITS &&
        g_strcmp0 (elf_strptr (self->elf, names, header->sh_name), name) == 0)
      return section;
  return NULL;
}

gboolean
sift_elf_has_dwarf (const SiftElf *self)
{
  return sift_elf_find_section (self, ".debug_info", NULL) != NULL ||
         sift_elf_find_section (self, ".zdebug_info", NULL) != NULL;
}
