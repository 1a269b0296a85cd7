/* What the second pass learns: the stacks of some rows of an index, and the names of their frames.
 * Once import has finished it, nothing changes it, and any thread may read it.
 *
 *   row ─► stack ─► frame, frame, … ─► site ─► the site it is inlined at ─► … ─► SIFT_NONE
 *                  (leaf first)         └────► function
 *
 * Ids here depend on how workers shared the job, so they must never reach an output or decide an order.
 * Members called `name` or `file` are ids for sift_stack_set_get_text(). */

#pragma once

#include <pthread.h>

#include "model/sift-index.h"
#include "util/sift-diagnostic.h"

/* An address that could not be named belongs to its binary's function with the empty name. */
typedef struct
{
  guint64 elf_addr; /* these two are the ELF symbol's, and 0 for inlined code */
  guint64 size;
  guint32 name;   /* demangled */
  guint32 binary; /* of the index */
  guint32 file;   /* where it is declared */
  guint32 line;
} SiftFunction;

/* A place in a function's source. A line of 0 is unknown. */
typedef struct
{
  guint32 function;
  guint32 file;
  guint32 line;
  guint32 inlined_at; /* a site, or SIFT_NONE in the real function */
} SiftSite;

/* A machine frame, shared by all processes that run its binary. */
typedef struct
{
  guint64 elf_addr; /* of a caller: its return address minus 1 */
  guint32 site;     /* the innermost one */
  gboolean is_return_address;
  guint64 file_offset; /* of `elf_addr`, if it is in a file and the recording is a perf.data */
} SiftFrame;

/* The function of the frame that stands in for the missing root of a stack. It is in no binary. */
#define SIFT_TRUNCATED "[truncated]"

/* Why a stack's last frame is its last. */
typedef enum
{
  SIFT_STACK_END_NORMAL,
  SIFT_STACK_END_OF_DUMP,      /* the recorded stack bytes ended before the root */
  SIFT_STACK_END_UNKNOWN_ARCH, /* they were not unwound */
  SIFT_STACK_END_NOT_COPIED,   /* the kernel could not read them */
  SIFT_STACK_END_IN_EXEC,      /* an exec had done away with them, which nobody can mend */
  SIFT_STACK_END_OF_CHAIN,     /* the kernel's chain is as long as it may be */
  SIFT_STACK_END_NO_TABLES,    /* nothing in the last frame's binary tells its caller */
  SIFT_STACK_END_OTHER_STACK,  /* the callers are on a stack that was not in use, and so not dumped */
  SIFT_N_STACK_ENDS
} SiftStackEnd;

typedef struct
{
  const guint32 *frames;
  guint32 depth;
  SiftStackEnd end;
} SiftStack;

/* What became of one binary of the index. */
typedef struct
{
  guint32 found_file;      /* text: where its code was read from */
  guint32 names_file;      /* text: the file that gave its names */
  SiftDiagnostic *trouble; /* why frames in it have no name, or NULL */
  GPtrArray *doubts;       /* SiftDiagnostics that concern its named frames too, or NULL */
  SiftBuildId build_id;    /* of the file that was read, unless a notice doubts that file */
} SiftBinaryOutcome;

/* Something that follows from a finished set alone, and is made by whoever first needs it. */
typedef struct
{
  pthread_mutex_t lock;
  gpointer data;
  GDestroyNotify free_data;
} SiftMemo;

#define SIFT_N_ATLASES 8

/* Atlases hold names, so a copy of a set with other names needs memos of its own. */
SiftMemo *sift_atlas_memos_new (void);
void sift_atlas_memos_free (SiftMemo *memos);

typedef struct
{
  guint32 *stack_of_row;  /* for each row of the index; SIFT_NONE where it was not chosen */
  guint32 *branch_frames; /* two for each branch of the index, from and to; only set for chosen rows */
  SiftInterner *stacks;   /* guint32: its SiftStackEnd, and then the frames */
  GArray *frames;         /* SiftFrame */
  SiftInterner *sites;
  SiftInterner *functions;
  SiftInterner *strings;
  GArray *outcomes; /* SiftBinaryOutcome; may end before the index's binaries do */
  SiftDiagnostic *end_troubles[SIFT_N_STACK_ENDS]; /* what to say of stacks that end so, or NULL */
  SiftMemo *atlases; /* for sift-call-atlas.c: one for each way to merge stacks */
} SiftStackSet;

SiftStackSet *sift_stack_set_new (void);
SiftStackSet *sift_stack_set_ref (SiftStackSet *self);
void sift_stack_set_unref (SiftStackSet *self);

SiftStack sift_stack_set_get_stack (const SiftStackSet *self, guint32 stack);
/* Never NULL. */
const SiftBinaryOutcome *sift_stack_set_get_outcome (const SiftStackSet *self, guint32 binary);
/* The recorded one, or else its outcome's: perf notes none with -z, nor for binaries that only hold callers.
 */
const SiftBuildId *sift_stack_set_get_build_id (const SiftStackSet *self,
                                                const SiftIndex *index,
                                                guint32 binary);
/* For import to fill. */
SiftBinaryOutcome *sift_stack_set_edit_outcome (SiftStackSet *self, guint32 binary);

static inline const SiftFrame *
sift_stack_set_get_frame (const SiftStackSet *self, guint32 frame)
{
  return sift_array_at (self->frames, SiftFrame, frame);
}

static inline const SiftSite *
sift_stack_set_get_site (const SiftStackSet *self, guint32 site)
{
  return sift_interner_get (self->sites, site, NULL);
}

static inline const SiftFunction *
sift_stack_set_get_function (const SiftStackSet *self, guint32 function)
{
  return sift_interner_get (self->functions, function, NULL);
}

static inline const char *
sift_stack_set_get_text (const SiftStackSet *self, guint32 id)
{
  return sift_interner_get_text (self->strings, id);
}

/* The function that holds @site's machine code, whatever is inlined there. */
const SiftFunction *sift_stack_set_get_real_function (const SiftStackSet *self, guint32 site);

/* Whether @function is SIFT_TRUNCATED. */
gboolean sift_stack_set_is_cut_mark (const SiftStackSet *self, const SiftFunction *function);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftStackSet, sift_stack_set_unref)
