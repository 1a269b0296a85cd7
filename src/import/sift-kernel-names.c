#include "config.h"

#include "import/sift-kernel-names.h"

#include <glib/gi18n-lib.h>
#include <pthread.h>

#include "symbols/sift-kallsyms.h"

struct _SiftKernelNames
{
  const SiftIndex *index;
  const SiftLocator *locator;

  pthread_mutex_t lock;
  gboolean was_sought;
  SiftKallsyms *kallsyms;
  SiftDiagnostic *trouble;
};

SiftKernelNames *
sift_kernel_names_new (const SiftIndex *index, const SiftLocator *locator)
{
  SiftKernelNames *self = g_new0 (SiftKernelNames, 1);

  self->index = index;
  self->locator = locator;
  pthread_mutex_init (&self->lock, NULL);
  return self;
}

void
sift_kernel_names_free (SiftKernelNames *self)
{
  pthread_mutex_destroy (&self->lock);
  g_clear_pointer (&self->kallsyms, sift_kallsyms_free);
  g_clear_pointer (&self->trouble, sift_diagnostic_free);
  g_free (self);
}

static void
load_kallsyms (SiftKernelNames *self)
{
  SiftWantedKernel wanted = { .reference_name = "" };

  for (guint32 i = 0; i < self->index->binaries->len; i++)
    {
      const SiftBinary *binary = sift_index_get_binary (self->index, i);

      if (binary->kind == SIFT_BINARY_KERNEL)
        wanted =
            (SiftWantedKernel){ binary->build_id, sift_index_get_text (self->index, binary->reference_name),
                                binary->reference_addr };
    }
  self->kallsyms = sift_kallsyms_load (self->locator, &wanted, &self->trouble);
}

void
sift_kernel_names_fill (SiftKernelNames *self,
                        const SiftBinary *binary,
                        const SiftFrameKey *keys,
                        guint32 n_keys,
                        SiftNames *names,
                        SiftFinding *finding)
{
  const char *path = sift_index_get_text (self->index, binary->path);

  for (guint32 i = 0; i < n_keys; i++)
    sift_names_ask (names, keys[i].file_offset);
  if (binary->kind == SIFT_BINARY_KSYMBOL)
    {
      sift_names_apply_symbols (names, NULL, 0);
      for (guint i = 0; i < names->places->len; i++)
        g_array_index (names->places, SiftPlace, i).function = path;
      return;
    }

  pthread_mutex_lock (&self->lock);
  if (!self->was_sought)
    load_kallsyms (self);
  self->was_sought = TRUE;
  pthread_mutex_unlock (&self->lock);

  if (self->kallsyms == NULL)
    {
      sift_names_apply_symbols (names, NULL, 0);
      finding->trouble = sift_diagnostic_copy (self->trouble);
    }
  else if (!sift_kallsyms_name (self->kallsyms, binary->kind == SIFT_BINARY_MODULE ? path : NULL, names))
    finding->trouble = sift_diagnostic_new (
        SIFT_CAUSE_NO_SYMBOLS, path,
        _ ("The kernel module %s has no names; pass the /proc/kallsyms of that very boot as --kallsyms"),
        path);
}
