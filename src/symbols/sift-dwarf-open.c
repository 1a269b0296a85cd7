#include "symbols/sift-dwarf-open.h"

#include <dwarf.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>
#include <zstd.h>

/* ELFCOMPRESS_ZSTD, which older headers lack. */
#define COMPRESSED_WITH_ZSTD 2
/* Four bytes can stand for a whole block. */
#define MAX_RATIO (ZSTD_BLOCKSIZE_MAX / 4)

/* The sections that names, lines and unwinding need. */
static const char *const needed[] = { ".debug_info",     ".debug_types",       ".debug_abbrev", ".debug_str",
                                      ".debug_line_str", ".debug_str_offsets", ".debug_line",   ".debug_addr",
                                      ".debug_ranges",   ".debug_rnglists",    ".debug_frame" };

/* Where variables are, and macros: a fifth of the bytes, which libdw would inflate too. */
static const char *const unneeded[] = { ".debug_loc", ".debug_loclists", ".debug_macro", ".debug_macinfo" };

static void
hide_if_compressed (Elf_Scn *section)
{
  GElf_Shdr header;

  if (gelf_getshdr (section, &header) == NULL || !(header.sh_flags & SHF_COMPRESSED))
    return;
  header.sh_type = SHT_NOBITS;
  gelf_update_shdr (section, &header);
}

/* Makes @section look to libdw as if it had never been compressed. The file's mapping is private. */
static gboolean
inflate_zstd (SiftElf *elf, Elf_Scn *section, GElf_Shdr *header, gsize size)
{
  gsize start = gelf_fsize (elf->elf, ELF_T_CHDR, 1, EV_CURRENT);
  Elf_Data *views[] = { elf_rawdata (section, NULL), elf_getdata (section, NULL) };
  g_autofree char *bytes = size / MAX_RATIO < header->sh_size ? g_try_malloc (size) : NULL;

  if (bytes == NULL || views[0] == NULL || views[1] == NULL || views[0]->d_size < start ||
      ZSTD_decompress (bytes, size, (const char *) views[0]->d_buf + start, views[0]->d_size - start) != size)
    return FALSE;
  header->sh_flags &= ~(GElf_Xword) SHF_COMPRESSED;
  if (!gelf_update_shdr (section, header))
    return FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS (views); i++)
    *views[i] = (Elf_Data){
      .d_buf = bytes, .d_type = ELF_T_BYTE, .d_version = EV_CURRENT, .d_size = size, .d_align = 1
    };
  elf->inflated = g_slist_prepend (elf->inflated, g_steal_pointer (&bytes));
  return TRUE;
}

/* libelf knows zstd only from 0.189 on, and only if it was built with it. */
static void
inflate_what_libelf_cannot (SiftElf *elf, Elf_Scn *section)
{
  GElf_Shdr header;
  GElf_Chdr packing;

  if (gelf_getshdr (section, &header) != NULL && gelf_getchdr (section, &packing) != NULL &&
      packing.ch_type == COMPRESSED_WITH_ZSTD && elf_compress (section, 0, 0) < 0)
    inflate_zstd (elf, section, &header, packing.ch_size);
}

void
sift_dwarf_prepare_relocation (SiftElf *elf)
{
  for (Elf_Scn *section = NULL; (section = elf_nextscn (elf->elf, section)) != NULL;)
    inflate_what_libelf_cannot (elf, section);
}

/* libdw looks for split units beside the file only if it has opened that itself. */
static Dwarf *
open_by_path (const SiftElf *elf)
{
  int fd = open (elf->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  Dwarf *dwarf = NULL;
  struct stat now;

  if (fd < 0)
    return NULL;
  if (fstat (fd, &now) == 0 && now.st_dev == elf->status.st_dev && now.st_ino == elf->status.st_ino &&
      (dwarf = dwarf_begin (fd, DWARF_C_READ)) != NULL)
    elf_cntl (dwarf_getelf (dwarf), ELF_C_FDDONE);
  close (fd);
  return dwarf;
}

/* libdw passes over a section that it cannot inflate, without a word. */
static gboolean
is_whole (Dwarf *dwarf)
{
  SiftElf file = { .elf = dwarf_getelf (dwarf) };
  GElf_Shdr header;

  for (gsize i = 0; i < G_N_ELEMENTS (needed); i++)
    if (sift_elf_find_section (&file, needed[i], &header) != NULL && header.sh_flags & SHF_COMPRESSED)
      return FALSE;
  return TRUE;
}

Dwarf *
sift_dwarf_open (SiftElf *elf)
{
  Dwarf *dwarf = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (needed); i++)
    inflate_what_libelf_cannot (elf, sift_elf_find_section (elf, needed[i], NULL));
  for (gsize i = 0; i < G_N_ELEMENTS (unneeded); i++)
    hide_if_compressed (sift_elf_find_section (elf, unneeded[i], NULL));
  if (elf->path != NULL && elf->inflated == NULL && sift_elf_find_section (elf, ".debug_addr", NULL) != NULL)
    dwarf = open_by_path (elf);
  if (dwarf == NULL)
    dwarf = dwarf_begin_elf (elf->elf, DWARF_C_READ, NULL);
  if (dwarf != NULL && !is_whole (dwarf))
    g_clear_pointer (&dwarf, dwarf_end);
  return dwarf;
}

static const char *
get_text (Dwarf_Die *die, guint name)
{
  Dwarf_Attribute attribute;

  return dwarf_formstring (dwarf_attr (die, name, &attribute));
}

/* Takes @path. */
static gboolean
is_special (char *path)
{
  g_autofree char *owned = path;
  struct stat status;

  return stat (owned, &status) == 0 && (!S_ISREG (status.st_mode) || status.st_size == 0);
}

static char *
resolve (const char *folder, const char *path)
{
  return g_build_filename (g_path_is_absolute (path) ? "" : folder, path, NULL);
}

/* libdw opens whatever is beside the file, or where the unit was built, and would wait for ever at a FIFO. */
static gboolean
leads_to_special_file (const SiftElf *file, Dwarf_Die *skeleton)
{
  const char *name =
      get_text (skeleton, dwarf_hasattr (skeleton, DW_AT_dwo_name) ? DW_AT_dwo_name : DW_AT_GNU_dwo_name);
  const char *built_in = get_text (skeleton, DW_AT_comp_dir);
  g_autofree char *path = file->path != NULL ? realpath (file->path, NULL) : NULL;
  g_autofree char *folder = g_path_get_dirname (path != NULL ? path : "/");
  g_autofree char *build_folder = resolve (folder, built_in != NULL ? built_in : "");

  return (path != NULL && is_special (g_strconcat (path, ".dwp", NULL))) ||
         (name != NULL && (is_special (resolve (folder, name)) || is_special (resolve (build_folder, name))));
}

gboolean
sift_dwarf_open_split_unit (const SiftElf *file, Dwarf_Die *skeleton, Dwarf_Die *tree)
{
  Dwarf_Die split;

  if (leads_to_special_file (file, skeleton) ||
      dwarf_cu_info (skeleton->cu, NULL, NULL, NULL, &split, NULL, NULL, NULL) != 0 || split.addr == NULL)
    return FALSE;
  *tree = split;
  return TRUE;
}
