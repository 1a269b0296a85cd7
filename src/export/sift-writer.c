#include "export/sift-writer.h"

#define STEPS_BETWEEN_REPORTS 1024

static const SiftFormatInfo formats[SIFT_N_EXPORT_FORMATS] = {
  [SIFT_EXPORT_PERFPARSER] = { "perfparser",
                               { ".perfparser" },
                               &sift_perfparser_writer,
                               SIFT_PACKING_STREAM },
  [SIFT_EXPORT_PERF_DATA] = { "perf-data",
                              { ".data" },
                              &sift_perf_data_writer,
                              SIFT_PACKING_OWN,
                              .copies_records = TRUE },
  [SIFT_EXPORT_FOLDED] = { "folded",
                           { ".folded" },
                           &sift_folded_writer,
                           SIFT_PACKING_STREAM,
                           .is_text = TRUE,
                           .holds_one_event = TRUE },
  [SIFT_EXPORT_PPROF] = { "pprof", { ".pb.gz", ".pprof" }, &sift_pprof_writer },
  [SIFT_EXPORT_SVG] = { "svg", { ".svg" }, &sift_svg_writer, .is_text = TRUE, .holds_one_event = TRUE },
  [SIFT_EXPORT_SQLITE] = { "sqlite", { ".db", ".sqlite" }, &sift_sqlite_writer },
};

const SiftFormatInfo *
sift_format_get_info (SiftExportFormat format)
{
  return &formats[format];
}

gboolean
sift_writing_advance (SiftWriting *self, guint32 n_done, GError **error)
{
  guint32 n_unreported = self->n_unreported + n_done;

  self->n_unreported = n_unreported < STEPS_BETWEEN_REPORTS ? n_unreported : 0;
  return (self->output == NULL ||
          sift_output_drain (self->output, sift_progress_get_cancellable (self->progress), error)) &&
         (n_unreported < STEPS_BETWEEN_REPORTS ||
          sift_progress_advance (self->progress, n_unreported, error));
}
