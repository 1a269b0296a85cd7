#pragma once

#include "util/sift-common.h"

typedef enum
{
  SIFT_FRAME_EXACT, /* the instruction that was about to run */
  SIFT_FRAME_CALL,  /* a return address minus 1 */
  /* A return address or, since the kernel's chains do not say which, one that an interrupt hit. */
  SIFT_FRAME_KERNEL_CALLER,
  SIFT_FRAME_TRUNCATED, /* no address: it stands for the missing root of a stack */
} SiftFrameRole;

/* A frame before it has a name. It holds no run-time address, so all processes share it. */
typedef struct
{
  guint64 file_offset;
  guint32 binary;
  guint32 role; /* a SiftFrameRole */
} SiftFrameKey;
