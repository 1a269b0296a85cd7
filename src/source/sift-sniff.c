#include "config.h"

#include "source/sift-sniff.h"

#include <glib/gi18n-lib.h>

#define MAGIC(bytes) (bytes), sizeof (bytes) - 1

typedef struct
{
  const char *bytes;
  gsize size;
  SiftSourceFormat format;
  const char *refusal;
  gsize offset;
} Signature;

static const Signature signatures[] = {
  { MAGIC ("PERFILE2"), SIFT_FORMAT_PERF_DATA },
  { MAGIC ("2ELIFREP"), SIFT_FORMAT_PERF_DATA },
  { MAGIC ("PERFFILE"), SIFT_FORMAT_PERF_DATA },
  { MAGIC ("QPERFSTREAM\0"), SIFT_FORMAT_PERFPARSER },

  { MAGIC ("\x1f\x8b"), SIFT_FORMAT_PACKED },
  { MAGIC ("\xfd"
           "7zXZ\0"),
    SIFT_FORMAT_PACKED },
  { MAGIC ("BZh"), SIFT_FORMAT_PACKED },
  { MAGIC ("\x28\xb5\x2f\xfd"), SIFT_FORMAT_PACKED },
  { MAGIC ("\x2a\x4d\x18"), SIFT_FORMAT_PACKED,
    .offset = 1 }, /* a skippable zstd frame, as pzstd starts with */
  { MAGIC ("PK\3\4"), SIFT_FORMAT_PACKED },
  { MAGIC ("7z\xbc\xaf\x27\x1c"), SIFT_FORMAT_PACKED },
  { MAGIC ("ustar"), SIFT_FORMAT_PACKED, .offset = 257 },

  { MAGIC ("\177ELF"), .refusal = N_ ("“%s” is an ELF file, not a recording; record the program with “perf "
                                      "record -g” and open perf.data") },
  { MAGIC ("\x5e\x97\xca\xfd"),
    .refusal = N_ ("“%s” is a Sysprof capture; open it in Sysprof, or record with “perf record -g”") },
  { MAGIC ("\x17\x08\x44tracing"),
    .refusal = N_ ("“%s” is a trace-cmd file; open it in KernelShark, or record with “perf record -g”") },
  { MAGIC ("SIMPLEPERF"),
    .refusal = N_ ("“%s” is a report of simpleperf; open the perf.data that it was made from") },
  { MAGIC ("gmon"),
    .refusal = N_ ("“%s” is a gprof profile; read it with gprof, or record with “perf record -g”") },
};

static const struct
{
  const char *pattern;
  const char *refusal;
} texts[] = {
  { "\\A# callgrind format|^creator: callgrind",
    N_ ("“%s” is a Callgrind profile; open it in KCachegrind, or record with “perf record -g”") },
  { "\\A\\s*<(!doctype|html|\\?xml|svg)",
    N_ ("“%s” is a web page or a picture, not a recording; if it was downloaded, fetch the raw file") },
  { "\\Aversion https://git-lfs", N_ ("“%s” is a Git LFS pointer; fetch the recording with “git lfs pull”") },
  { "\\A\\s*(\\{\\s*\"|\\[\\s*\\{)",
    N_ ("“%s” is JSON, not a recording; open the perf.data that it was made from") },
  { "^# (Overhead|Children|Samples:|To display the perf.data header)",
    N_ ("“%s” is the text of “perf report”; open the perf.data that it was made from") },
  { "\\d \\s*(\\[\\d+\\]\\s+)?\\d+\\.\\d{6,9}: |^\\s+[0-9a-f]+ .+ \\(.+\\)\\r?$|^# captured on",
    N_ ("“%s” is the text of “perf script”; open the perf.data that it was made from") },
  { "\\A.+;.+ \\d+\\r?$", N_ ("“%s” holds folded stacks; open the perf.data that they were made from") },
};

static const Signature *
find_signature (const guint8 *start, gsize size)
{
  for (const Signature *signature = signatures; signature < signatures + G_N_ELEMENTS (signatures);
       signature++)
    if (size >= signature->offset + signature->size &&
        memcmp (start + signature->offset, signature->bytes, signature->size) == 0)
      return signature;
  return NULL;
}

SiftSourceFormat
sift_sniff (const guint8 *start, gsize size)
{
  const Signature *signature = find_signature (start, size);

  return signature != NULL ? signature->format : SIFT_FORMAT_FOREIGN;
}

gboolean
sift_sniff_refuse (const char *name, const guint8 *start, gsize size, GError **error)
{
  const Signature *signature = find_signature (start, size);
  g_autofree char *text = g_utf8_make_valid ((const char *) start, (gssize) size);

  if (size == 0)
    return sift_fail (error, SIFT_ERROR_FOREIGN, _ ("“%s” is empty"), name);
  if (signature != NULL && signature->refusal != NULL)
    return sift_fail (error, SIFT_ERROR_FOREIGN, _ (signature->refusal), name);
  for (gsize i = 0; i < G_N_ELEMENTS (texts) && memchr (start, 0, size) == NULL; i++)
    if (g_regex_match_simple (texts[i].pattern, text, G_REGEX_MULTILINE | G_REGEX_CASELESS, 0))
      return sift_fail (error, SIFT_ERROR_FOREIGN, _ (texts[i].refusal), name);
  return sift_fail (
      error, SIFT_ERROR_FOREIGN,
      _ ("“%s” is not a recording: Perfsift reads the output of “perf record” and .perfparser files"), name);
}
