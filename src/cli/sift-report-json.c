#include "cli/sift-report-json.h"

#include "cli/sift-json.h"

static void
add_children (SiftJson *json, const char *name, const SiftReportRow *parent, const SiftReportOptions *options)
{
  sift_json_enter (json, name, '[');
  for (guint i = 0; i < parent->n_children; i++)
    {
      const SiftReportRow *row = parent->children[i];

      sift_json_enter (json, NULL, '{');
      for (guint place = row->first_key; place < row->end_key; place++)
        sift_json_add_value (json, sift_report_get_key (options->keys, place), row->values[place]);
      sift_json_add_number (json, "samples", row->n_samples);
      sift_json_add_number (json, "period", row->period);
      if (options->has_inclusive)
        sift_json_add_number (json, "inclusive", row->inclusive);
      if (row->n_children > 0)
        add_children (json, "children", row, options);
      sift_json_leave (json, '}');
    }
  sift_json_leave (json, ']');
}

char *
sift_report_to_json (const SiftReport *report,
                     const SiftReportOptions *options,
                     const SiftIndex *index,
                     GVariant *facts)
{
  SiftJson json = sift_json_begin ();

  sift_json_enter (&json, "events", '[');
  for (guint i = 0; i < sift_report_get_n_events (report); i++)
    {
      const SiftReportEvent *event = sift_report_get_event (report, i);

      sift_json_enter (&json, NULL, '{');
      sift_json_add_text (&json, "name", sift_index_get_event_name (index, event->event));
      sift_json_add_number (&json, "samples", event->root->n_samples);
      sift_json_add_number (&json, "period", event->root->period);
      sift_json_add_number (&json, "total_period", event->total_period);
      add_children (&json, "rows", event->root, options);
      sift_json_leave (&json, '}');
    }
  sift_json_leave (&json, ']');
  return sift_json_finish (&json, facts);
}
