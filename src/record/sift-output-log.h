/* The end of what a program prints, as plain text.
 *
 * The program writes to a pseudo-terminal, so that it prints line by line instead of when a buffer is full. A
 * thread drains that into a bounded buffer, so a flood holds up neither the program nor the main loop. The
 * thread goes on until the last writer has gone. */

#pragma once

#include "util/sift-common.h"

/* The most that is kept. */
#define SIFT_OUTPUT_LOG_LINES 1000
#define SIFT_OUTPUT_LOG_SIZE ((gsize) 64 * 1024)

typedef struct _SiftOutputLog SiftOutputLog;

/* *@writer_fd is for the program, and the caller's to close. */
SiftOutputLog *sift_output_log_new (int *writer_fd, GError **error);
void sift_output_log_unref (SiftOutputLog *self);
/* Lends the last lines so far, as valid UTF-8 without escape codes. A carriage return has started its line
 * anew. @n_dropped, which may be NULL, gets the bytes of such text that came before them. */
const char *sift_output_log_read (SiftOutputLog *self, guint64 *n_dropped);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SiftOutputLog, sift_output_log_unref)
