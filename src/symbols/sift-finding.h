/* What became of the search for one binary's names. Start it with all zeros. */

#pragma once

#include "util/sift-build-id.h"
#include "util/sift-diagnostic.h"

typedef struct
{
  char *code_file;         /* where its code was read from */
  char *names_file;        /* what gave its names: that file, a debug file, a list of symbols */
  char *unfit_file;        /* the first that had its debug file's name, but was of another build */
  SiftDiagnostic *trouble; /* why frames in it have no name */
  GPtrArray *doubts;       /* SiftDiagnostics that concern its named frames too */
  SiftBuildId build_id;    /* of the file that was taken for it */
} SiftFinding;

/* Takes @doubt. */
static inline void
sift_finding_add_doubt (SiftFinding *self, SiftDiagnostic *doubt)
{
  if (self->doubts == NULL)
    self->doubts = sift_diagnostics_new ();
  g_ptr_array_add (self->doubts, doubt);
}

static inline void
sift_finding_clear (SiftFinding *self)
{
  g_clear_pointer (&self->code_file, g_free);
  g_clear_pointer (&self->names_file, g_free);
  g_clear_pointer (&self->unfit_file, g_free);
  g_clear_pointer (&self->trouble, sift_diagnostic_free);
  g_clear_pointer (&self->doubts, g_ptr_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SiftFinding, sift_finding_clear)
