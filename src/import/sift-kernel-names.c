/* An ELF file is the better source, because it has sizes and lines. A list of symbols is read only if there
 * is none, or if the recording lacks what it takes to tell the right file. Downloads come last. */

#include "config.h"

#include "import/sift-kernel-names.h"

#include <glib/gi18n-lib.h>
#include <pthread.h>

#include "import/sift-kernel-callers.h"
#include "symbols/sift-find-kernel.h"
#include "symbols/sift-find-module.h"
#include "symbols/sift-object.h"

struct _SiftKernelNames
{
  const SiftIndex *index;
  const SiftLocator *locator;
  SiftWantedKernel wanted;

  pthread_mutex_t lock;
  gboolean was_sought;
  SiftFoundKallsyms kallsyms;
};

/* One binary's frames, and where the answers go. */
typedef struct
{
  const SiftFrameKey *keys;
  guint32 n_keys;
  SiftNames *names;
  SiftFinding *finding;
} Request;

static SiftWantedKernel
describe_kernel (const SiftIndex *index)
{
  SiftWantedKernel wanted = { SIFT_KERNEL_NAME, .reference_name = "_stext", .last_time_ns = index->end_ns };

  for (guint32 i = 0; i < index->binaries->len; i++)
    {
      const SiftBinary *binary = sift_index_get_binary (index, i);

      if (binary->kind != SIFT_BINARY_KERNEL)
        continue;
      wanted.path = sift_index_get_text (index, binary->path);
      if (binary->build_id.size > 0)
        wanted.build_id = binary->build_id;
      if (*sift_index_get_text (index, binary->reference_name) != '\0' && binary->reference_addr != 0)
        {
          wanted.reference_name = sift_index_get_text (index, binary->reference_name);
          wanted.reference_addr = binary->reference_addr;
          wanted.end_addr = binary->code.end;
        }
    }
  return wanted;
}

SiftKernelNames *
sift_kernel_names_new (const SiftIndex *index, const SiftLocator *locator)
{
  SiftKernelNames *self = g_new0 (SiftKernelNames, 1);

  self->index = index;
  self->locator = locator;
  self->wanted = describe_kernel (index);
  pthread_mutex_init (&self->lock, NULL);
  return self;
}

void
sift_kernel_names_free (SiftKernelNames *self)
{
  pthread_mutex_destroy (&self->lock);
  sift_found_kallsyms_clear (&self->kallsyms);
  g_free (self);
}

static const SiftFoundKallsyms *
get_kallsyms (SiftKernelNames *self)
{
  pthread_mutex_lock (&self->lock);
  if (!self->was_sought)
    self->kallsyms = sift_find_kallsyms (self->locator, &self->wanted);
  self->was_sought = TRUE;
  pthread_mutex_unlock (&self->lock);
  return &self->kallsyms;
}

void
sift_kernel_names_read_ahead (SiftKernelNames *self)
{
  if (self->locator->paths->vmlinux == NULL)
    get_kallsyms (self);
}

/* Once a binary has names, what was refused on the way is a doubt, and only its gaps are left to explain. */
static void
note_success (const Request *request, const char *subject)
{
  SiftFinding *finding = request->finding;

  if (finding->trouble != NULL)
    sift_finding_add_doubt (finding, finding->trouble);
  finding->trouble = sift_diagnostic_new (SIFT_CAUSE_NO_SYMBOLS, subject,
                                          _ ("Some addresses in %s lie in no known function, as in code that "
                                             "the kernel generates; record as root "
                                             "with perf 5.1 or newer, which notes BPF programs"),
                                          subject);
}

static void
name_nothing (const Request *request, const SiftDiagnostic *trouble)
{
  for (guint32 i = 0; i < request->n_keys; i++)
    sift_names_ask (request->names, request->keys[i].file_offset);
  sift_names_apply_symbols (request->names, NULL, 0);
  if (request->finding->trouble == NULL && trouble != NULL)
    request->finding->trouble = sift_diagnostic_copy (trouble);
}

static void
name_by_list (const Request *request,
              const SiftFoundKallsyms *found,
              const SiftSymbolTable *table,
              guint64 shift)
{
  sift_kernel_callers_ask (request->names, request->keys, request->n_keys, 0);
  sift_names_apply_symbols (request->names, table, shift);
  sift_kernel_callers_settle (request->names, request->keys, request->n_keys, NULL);
  request->finding->names_file = g_strdup (found->list->path);
  if (found->trouble != NULL)
    sift_finding_add_doubt (request->finding, sift_diagnostic_copy (found->trouble));
}

/* Takes @vmlinux. */
static void
name_by_vmlinux (SiftKernelNames *self, const Request *request, SiftElf *vmlinux, guint64 shift)
{
  SiftObject *object = sift_object_new (vmlinux, self->locator, request->finding);

  sift_kernel_callers_ask (request->names, request->keys, request->n_keys, shift);
  sift_object_name (object, request->names);
  sift_kernel_callers_settle (request->names, request->keys, request->n_keys, vmlinux);
  sift_object_free (object);
}

/* The list may tell what the recording does not: which kernel ran, and where. */
static SiftWantedKernel
complete_wanted (SiftKernelNames *self)
{
  SiftWantedKernel wanted = self->wanted;
  const SiftFoundKallsyms *found;

  if ((wanted.build_id.size > 0 && wanted.reference_addr != 0) || (found = get_kallsyms (self))->list == NULL)
    return wanted;
  if (wanted.build_id.size == 0 && found->is_running && found->trouble == NULL)
    wanted.build_id = sift_kernel_read_running_id (NULL);
  if (wanted.reference_addr == 0)
    {
      wanted.reference_addr = found->list->marks.reference_addr;
      wanted.end_addr = found->list->marks.text_end != 0 ? found->list->marks.text_end : G_MAXUINT64;
    }
  return wanted;
}

static void
name_kernel (SiftKernelNames *self, const Request *request)
{
  SiftWantedKernel wanted = complete_wanted (self);
  SiftElf *vmlinux = NULL;
  guint64 shift = 0;

  if (wanted.reference_addr != 0 &&
      (vmlinux = sift_find_vmlinux (self->locator, &wanted, &shift, request->finding)) == NULL &&
      get_kallsyms (self)->list == NULL && self->locator->paths->vmlinux == NULL)
    vmlinux = sift_fetch_vmlinux (self->locator, &wanted, &shift, request->finding);

  if (vmlinux != NULL)
    name_by_vmlinux (self, request, vmlinux, shift);
  else if (get_kallsyms (self)->list != NULL)
    name_by_list (request, &self->kallsyms, sift_kallsyms_get_kernel (self->kallsyms.list),
                  sift_kernel_marks_get_shift (&self->kallsyms.list->marks, &self->wanted));
  else
    {
      name_nothing (request, self->kallsyms.trouble);
      return;
    }
  note_success (request, SIFT_KERNEL_NAME);
}

/* The functions that the list has in just the place of @module, or NULL. Another build of it may have been
 * loaded there since. The kernel's own modules do not change without it, but for others, @is_sure says
 * whether that is ruled out. */
static const SiftSymbolTable *
find_listed (SiftKernelNames *self, const SiftWantedModule *module, gboolean *is_sure)
{
  const SiftFoundKallsyms *found = get_kallsyms (self);
  g_autofree char *name = sift_dup_module_name (module->path);
  SiftBuildId loaded = found->is_running ? sift_kernel_read_running_id (name) : (SiftBuildId){ 0 };
  gboolean has_ids = loaded.size > 0 && module->build_id.size > 0;

  *is_sure = has_ids || found->is_vouched_for || strstr (module->path, "/kernel/") != NULL;
  if (found->list == NULL || (has_ids && !sift_build_id_equal (&loaded, &module->build_id)))
    return NULL;
  return sift_kallsyms_get_module (found->list, name, module->start);
}

/* Takes @module. */
static void
name_by_module (const Request *request, SiftModule *module, const char *path)
{
  request->finding->names_file = g_strdup (module->file->path);
  sift_kernel_callers_ask (request->names, request->keys, request->n_keys, 0);
  if (!sift_module_name (module, request->names))
    sift_finding_add_doubt (request->finding,
                            sift_diagnostic_new (SIFT_CAUSE_DEBUG_INFO_MISSING, path,
                                                 _ ("%s lacks lines or inlined functions, since its DWARF is "
                                                    "split or unreadable; build it with plain -g"),
                                                 request->finding->names_file));
  sift_kernel_callers_settle (request->names, request->keys, request->n_keys, NULL);
}

/* The running kernel's list may have shown that it is another build. */
static gboolean
is_running (SiftKernelNames *self)
{
  const SiftFoundKallsyms *found = get_kallsyms (self);

  return sift_kernel_is_running (self->locator, &self->wanted) &&
         (found->trouble == NULL || found->trouble->cause != SIFT_CAUSE_BINARY_CHANGED);
}

/* Where there is no list at all, the modules share one notice. */
static SiftDiagnostic *
explain_missing_module (const SiftFoundKallsyms *found, const char *path)
{
  if (found->list != NULL)
    return sift_diagnostic_new (
        SIFT_CAUSE_BINARY_NOT_FOUND, path,
        _ ("The kernel module %s was not found, and %s does not have it where it was; "
           "point --sysroot or --debugPaths at it, or pass that boot’s --kallsyms"),
        path, found->list->path);
  if (found->trouble->cause != SIFT_CAUSE_BINARY_NOT_FOUND)
    return sift_diagnostic_copy (found->trouble);
  return sift_diagnostic_new (
      SIFT_CAUSE_BINARY_NOT_FOUND, "[kernel.modules]",
      _ ("The recorded kernel’s modules were not found; point --sysroot or --debugPaths "
         "at them, or pass that boot’s /proc/kallsyms as --kallsyms"));
}

static void
name_module (SiftKernelNames *self, const Request *request, const SiftBinary *binary)
{
  SiftWantedModule wanted = { sift_index_get_text (self->index, binary->raw_path), binary->build_id,
                              binary->code.start, binary->code.end };
  const char *path = sift_index_get_text (self->index, binary->path);
  SiftModule *module = NULL;
  gboolean is_sure;

  wanted.listed = find_listed (self, &wanted, &is_sure);
  wanted.kernel_is_running = is_running (self);
  if (wanted.start != 0 && (module = sift_find_module (self->locator, &wanted, request->finding)) == NULL &&
      wanted.listed == NULL)
    module = sift_fetch_module (self->locator, &wanted, request->finding);
  if (module == NULL && wanted.listed == NULL)
    {
      g_autoptr (SiftDiagnostic) trouble = explain_missing_module (&self->kallsyms, path);

      name_nothing (request, trouble);
      return;
    }

  /* The list makes up for a file that was refused. */
  g_clear_pointer (&request->finding->trouble, sift_diagnostic_free);
  if (!is_sure && wanted.listed != NULL && (module == NULL || wanted.build_id.size == 0))
    sift_finding_add_doubt (
        request->finding, sift_diagnostic_new (SIFT_CAUSE_BINARY_UNVERIFIED, path,
                                               _ ("%s may list another build of the kernel module %s; record "
                                                  "with --buildid-mmap, and point --appPath at the module"),
                                               self->kallsyms.list->path, path));
  if (module != NULL)
    name_by_module (request, module, path);
  else
    name_by_list (request, &self->kallsyms, wanted.listed, 0);
  note_success (request, path);
}

/* The recording itself says where such a function was, and when. */
static void
name_announced (const Request *request, const char *name)
{
  name_nothing (request, NULL);
  for (guint i = 0; i < request->names->places->len; i++)
    g_array_index (request->names->places, SiftPlace, i).function = name;
}

void
sift_kernel_names_fill (SiftKernelNames *self,
                        const SiftBinary *binary,
                        const SiftFrameKey *keys,
                        guint32 n_keys,
                        SiftNames *names,
                        SiftFinding *finding)
{
  Request request = { keys, n_keys, names, finding };

  if (binary->kind == SIFT_BINARY_KSYMBOL)
    name_announced (&request, sift_index_get_text (self->index, binary->path));
  else if (binary->kind == SIFT_BINARY_MODULE)
    name_module (self, &request, binary);
  else
    name_kernel (self, &request);
}
