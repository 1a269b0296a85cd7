#include "symbols/sift-elf.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <link.h>
#include <linux/fs.h>
#include <pthread.h>
#include <sys/auxv.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zstd.h>

#include "symbols/sift-proc.h"
#include "util/sift-growth.h"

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

/* Older versions of `perf inject --jit` write files with sections but no segments. */
static void
make_segment_of_text (SiftElf *self)
{
  GElf_Shdr text;

  if (sift_elf_find_section (self, ".text", &text) != NULL)
    sift_array_add (self->segments, &(GElf_Phdr){ .p_type = PT_LOAD,
                                                  .p_flags = PF_X,
                                                  .p_offset = text.sh_offset,
                                                  .p_vaddr = text.sh_addr,
                                                  .p_filesz = text.sh_size,
                                                  .p_memsz = text.sh_size });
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
  if (self->segments->len == 0 && self->header.e_type == ET_DYN)
    make_segment_of_text (self);
  if ((id_size = dwelf_elf_gnu_build_id (self->elf, &id)) > 0)
    self->build_id = sift_build_id_make (id, (gsize) id_size);
  return TRUE;
}

/* Takes @fd. */
static gboolean
read_file (SiftElf *self, int fd)
{
  if ((self->elf = dwelf_elf_begin (fd)) != NULL)
    elf_cntl (self->elf, ELF_C_FDDONE);
  close (fd);
  return read_headers (self);
}

static gboolean
copy_unpacked (int from, int to)
{
  g_autofree char *packed = g_malloc (ZSTD_DStreamInSize ());
  g_autofree char *plain = g_malloc (ZSTD_DStreamOutSize ());
  ZSTD_DCtx *decoder = ZSTD_createDCtx ();
  gboolean is_sound = decoder != NULL;
  size_t n_wanted = 1;
  gssize size;

  while (is_sound && (size = read (from, packed, ZSTD_DStreamInSize ())) > 0)
    for (ZSTD_inBuffer in = { packed, (gsize) size }; is_sound && in.pos < in.size;)
      {
        ZSTD_outBuffer out = { plain, ZSTD_DStreamOutSize () };

        is_sound = !ZSTD_isError (n_wanted = ZSTD_decompressStream (decoder, &out, &in)) &&
                   write (to, plain, out.pos) == (gssize) out.pos &&
                   sift_growth_check ("", (guint64) lseek (from, 0, SEEK_CUR),
                                      (guint64) lseek (to, 0, SEEK_CUR), NULL);
      }
  ZSTD_freeDCtx (decoder);
  return is_sound && n_wanted == 0;
}

/* Takes @fd. Kernel modules often come packed with zstd, which not every libdw can read. */
static int
unpack_zstd (int fd)
{
  guint32 magic = 0;
  gboolean is_whole;
  int plain;

  if (pread (fd, &magic, sizeof magic, 0) < 0 || GUINT32_FROM_LE (magic) != ZSTD_MAGICNUMBER ||
      (plain = memfd_create ("unpacked", MFD_CLOEXEC)) < 0)
    return fd;
  is_whole = copy_unpacked (fd, plain);
  close (is_whole ? fd : plain);
  return is_whole ? plain : fd;
}

SiftElf *
sift_elf_open (const char *path)
{
  g_autoptr (SiftElf) self = new_elf ();
  guint32 generation[2] = { 0 }; /* the request says long, and file systems write an int */
  int fd;

  /* A path from a recording may by now be a FIFO or a device, where even opening has effects. So can
   * reading one of the files in /proc, which have no size. */
  if (stat (path, &self->status) != 0 || !S_ISREG (self->status.st_mode) || self->status.st_size == 0 ||
      (fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)) < 0)
    return NULL;
  self->path = g_strdup (path);
  if (ioctl (fd, FS_IOC_GETVERSION, generation) == 0)
    self->generation = generation[0];
  return read_file (self, unpack_zstd (fd)) ? g_steal_pointer (&self) : NULL;
}

SiftElf *
sift_elf_open_embedded (const SiftElf *self)
{
  SiftCursor packed = sift_elf_read_section (self, ".gnu_debugdata");
  gsize size = sift_cursor_remaining (&packed);
  g_autoptr (SiftElf) embedded = new_elf ();
  int fd;

  /* libdw only unpacks files. */
  if (size == 0 || (fd = memfd_create ("debugdata", MFD_CLOEXEC)) < 0)
    return NULL;
  if (write (fd, packed.at, size) == (gssize) size)
    return read_file (embedded, fd) ? g_steal_pointer (&embedded) : NULL;
  close (fd);
  return NULL;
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
  g_slist_free_full (self->inflated, g_free);
  g_free (self->image);
  g_free (self->path);
  g_free (self->recorded_path);
  g_free (self->root);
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

SiftCursor
sift_elf_read_section (const SiftElf *self, const char *name)
{
  const Elf_Data *data = elf_rawdata (sift_elf_find_section (self, name, NULL), NULL);

  return sift_cursor_make (data != NULL ? data->d_buf : NULL, data != NULL ? data->d_size : 0,
                           (self->header.e_ident[EI_DATA] == ELFDATA2MSB) != (G_BYTE_ORDER == G_BIG_ENDIAN));
}

gboolean
sift_elf_has_dwarf (const SiftElf *self)
{
  return sift_elf_find_section (self, ".debug_info", NULL) != NULL ||
         sift_elf_find_section (self, ".zdebug_info", NULL) != NULL;
}

gboolean
sift_elf_is_cut_short (const SiftElf *self)
{
  size_t size = 0;

  elf_rawfile (self->elf, &size);
  return self->header.e_shoff + (guint64) self->header.e_shnum * self->header.e_shentsize > size;
}

gboolean
sift_elf_has_code (const SiftElf *self)
{
  GElf_Shdr header;

  for (Elf_Scn *section = NULL; (section = elf_nextscn (self->elf, section)) != NULL;)
    if (gelf_getshdr (section, &header) != NULL && header.sh_flags & SHF_EXECINSTR && header.sh_size > 0)
      return header.sh_type != SHT_NOBITS;
  return TRUE;
}

GElf_Phdr *
sift_elf_find_mapped_segment (const SiftElf *self, guint64 size, guint64 *page_size)
{
  for (*page_size = 4096; *page_size <= 65536; *page_size *= 4)
    for (guint i = 0; i < self->segments->len; i++)
      {
        GElf_Phdr *segment = sift_array_at (self->segments, GElf_Phdr, i);
        guint64 extent = segment->p_vaddr % *page_size + segment->p_memsz;

        if (segment->p_flags & PF_X && size % *page_size == 0 && extent <= size && size - extent < *page_size)
          return segment;
      }
  return NULL;
}

gboolean
sift_elf_has_inode (const SiftElf *self, guint64 inode)
{
  g_autoptr (GArray) maps = NULL;

  if (self->status.st_ino == inode)
    return TRUE;
  maps = sift_proc_read_maps (getpid (), NULL);
  for (guint i = 0; i < maps->len; i++)
    if (g_array_index (maps, SiftProcMap, i).start == (guintptr) elf_rawfile (self->elf, NULL))
      return g_array_index (maps, SiftProcMap, i).inode == inode;
  return FALSE;
}
