#include "config.h"

#include "symbols/sift-object.h"

#include <glib/gi18n-lib.h>

#include "symbols/sift-dwarf-open.h"
#include "symbols/sift-dwarf-scopes.h"
#include "symbols/sift-find-debug.h"
#include "symbols/sift-vdso.h"

struct _SiftObject
{
  const SiftLocator *locator;
  SiftFinding *finding;
  SiftElf *binary;
  Dwarf_CFI *eh_frame;
  SiftGoTable go_table;

  gboolean has_sought_debug_file;
  SiftElf *debug_file;
  gboolean has_opened_dwarf;
  Dwarf *dwarf;
  SiftElf *supplement;
  Dwarf *supplement_dwarf;
};

SiftObject *
sift_object_new (SiftElf *binary, const SiftLocator *locator, SiftFinding *finding)
{
  SiftObject *self = g_new0 (SiftObject, 1);

  self->locator = locator;
  self->finding = finding;
  self->binary = binary;
  self->eh_frame = sift_elf_has_code (binary) ? dwarf_getcfi_elf (binary->elf) : NULL;
  self->go_table = sift_go_table_make (binary);
  return self;
}

void
sift_object_free (SiftObject *self)
{
  g_clear_pointer (&self->eh_frame, dwarf_cfi_end);
  g_clear_pointer (&self->dwarf, dwarf_end);
  g_clear_pointer (&self->supplement_dwarf, dwarf_end);
  g_clear_pointer (&self->supplement, sift_elf_free);
  g_clear_pointer (&self->debug_file, sift_elf_free);
  sift_elf_free (self->binary);
  g_free (self);
}

const SiftElf *
sift_object_get_binary (const SiftObject *self)
{
  return self->binary;
}

const SiftGoTable *
sift_object_get_go_table (const SiftObject *self)
{
  return &self->go_table;
}

/* The file that holds the debug information if there is any: a separate one, or the binary. */
static SiftElf *
get_debug_file (SiftObject *self)
{
  if (!self->has_sought_debug_file && !sift_elf_has_dwarf (self->binary))
    self->debug_file = sift_find_debug_file (self->locator, self->binary, self->finding);
  self->has_sought_debug_file = TRUE;
  return self->debug_file != NULL ? self->debug_file : self->binary;
}

const SiftElf *
sift_object_get_debug_file (SiftObject *self)
{
  return get_debug_file (self);
}

/* This inflates every compressed section, so it is put off as long as possible. */
static Dwarf *
get_dwarf (SiftObject *self)
{
  if (!self->has_opened_dwarf)
    self->dwarf = sift_dwarf_open (get_debug_file (self));
  self->has_opened_dwarf = TRUE;
  return self->dwarf;
}

Dwarf_Frame *
sift_object_dup_frame (SiftObject *self, guint64 elf_addr)
{
  Dwarf_Frame *frame = NULL;

  if (dwarf_cfi_addrframe (self->eh_frame, elf_addr, &frame) == 0)
    return frame;
  if ((sift_elf_find_section (get_debug_file (self), ".debug_frame", NULL) != NULL ||
       sift_elf_find_section (get_debug_file (self), ".zdebug_frame", NULL) != NULL) &&
      dwarf_cfi_addrframe (dwarf_getcfi (get_dwarf (self)), elf_addr, &frame) == 0)
    return frame;
  return NULL;
}

static const char *
get_subject (const SiftObject *self)
{
  return self->binary->recorded_path != NULL ? self->binary->recorded_path : self->binary->path;
}

/* Left to itself, libdw would take any file of that name. */
static gboolean
add_supplement (SiftObject *self)
{
  const SiftElf *elf = get_debug_file (self);
  const char *name = sift_get_supplement_name (elf);

  if (name == NULL)
    return TRUE;
  if ((self->supplement = sift_find_supplement (self->locator, self->binary, elf, self->finding)) != NULL &&
      (self->supplement_dwarf = sift_dwarf_open (self->supplement)) != NULL)
    {
      dwarf_setalt (self->dwarf, self->supplement_dwarf);
      return TRUE;
    }
  sift_finding_add_doubt (
      self->finding,
      sift_diagnostic_new (
          SIFT_CAUSE_DEBUG_INFO_MISSING, get_subject (self),
          _ ("%s has no lines or inlined functions without dwz’s shared file %s; point --debugPaths at that"),
          get_subject (self), name));
  return FALSE;
}

static void
find_places (SiftObject *self, SiftNames *names)
{
  SiftDwarfLack lack = SIFT_DWARF_LACKS_NOTHING;

  if (!sift_elf_has_dwarf (get_debug_file (self)))
    return;
  if (get_dwarf (self) == NULL)
    lack = SIFT_DWARF_IS_DAMAGED;
  else if (add_supplement (self))
    lack = sift_dwarf_find_places (self->dwarf, get_debug_file (self), self->binary, names);

  if (lack == SIFT_DWARF_IS_DAMAGED)
    sift_finding_add_doubt (
        self->finding, sift_diagnostic_new (SIFT_CAUSE_DEBUG_INFO_MISSING, get_subject (self),
                                            _ ("%s lacks lines and inlined functions, since its DWARF is "
                                               "damaged or in an unknown form; build or install it again"),
                                            get_subject (self)));
  else if (lack == SIFT_DWARF_LACKS_SPLIT_UNITS)
    sift_finding_add_doubt (self->finding,
                            sift_diagnostic_new (SIFT_CAUSE_DEBUG_INFO_MISSING, get_subject (self),
                                                 _ ("%s lacks inlined functions without its .dwo files; put "
                                                    "them where it was built, or beside it"),
                                                 get_subject (self)));
}

/* Whether only its exported functions have symbols. */
static gboolean
is_stripped (SiftObject *self)
{
  return sift_elf_find_section (self->binary, ".symtab", NULL) == NULL &&
         sift_elf_find_section (get_debug_file (self), ".symtab", NULL) == NULL;
}

void
sift_object_name (SiftObject *self, SiftNames *names)
{
  g_autoptr (SiftSymbolTable) symbols = sift_symbol_table_new ();
  g_autoptr (SiftElf) embedded = NULL;

  find_places (self, names);
  if (self->debug_file != NULL)
    sift_symbol_table_add_elf (symbols, self->debug_file);
  else if ((embedded = sift_elf_open_embedded (self->binary)) != NULL)
    sift_symbol_table_add_elf (symbols, embedded);
  sift_symbol_table_add_elf (symbols, self->binary);
  if (is_stripped (self))
    sift_go_table_add_symbols (&self->go_table, symbols);
  sift_symbol_table_add_plt (symbols, self->binary);
  if (self->binary->is_vdso && self->debug_file == NULL)
    sift_symbol_table_add_vdso_bodies (symbols, self->binary);
  sift_symbol_table_finish (symbols);
  sift_names_apply_symbols (names, symbols, 0);

  g_free (self->finding->code_file);
  g_free (self->finding->names_file);
  self->finding->build_id = self->binary->build_id;
  self->finding->code_file = sift_elf_has_code (self->binary) ? g_strdup (self->binary->path) : NULL;
  self->finding->names_file =
      g_strdup (get_debug_file (self)->path != NULL ? get_debug_file (self)->path : get_subject (self));
}

SiftDiagnostic *
sift_object_explain_unnamed (SiftObject *self)
{
  const char *subject = get_subject (self);

  if (sift_elf_is_cut_short (get_debug_file (self)))
    return sift_diagnostic_new (
        SIFT_CAUSE_NO_SYMBOLS, subject,
        _ ("%s is cut short and has lost its symbols; point --appPath at a whole copy"),
        get_debug_file (self)->path);
  if (is_stripped (self) && self->finding->unfit_file != NULL)
    return sift_diagnostic_new (
        SIFT_CAUSE_NO_SYMBOLS, subject,
        _ ("%s is stripped, and %s is of another build; point --debugPaths at the matching debug file"),
        subject, self->finding->unfit_file);
  if (is_stripped (self))
    return sift_diagnostic_new (
        SIFT_CAUSE_NO_SYMBOLS, subject,
        self->binary->is_vdso
            ? _ ("%s names only its entry points; install the kernel’s debug symbols")
            : _ ("%s is stripped; install its debug symbols, or point --debugPaths at them"),
        subject);
  return sift_diagnostic_new (
      SIFT_CAUSE_NO_SYMBOLS, subject,
      sift_elf_has_dwarf (get_debug_file (self))
          ? _ ("%s has code that none of its symbols covers, such as the linker’s stubs or stripped parts")
          : _ ("%s has code that none of its symbols covers; if some were stripped, point --debugPaths at "
               "them"),
      subject);
}
