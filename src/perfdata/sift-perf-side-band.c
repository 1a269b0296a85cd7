#include "perfdata/sift-perf-side-band.h"

#include "perfdata/sift-perf-stream.h"

/* Of the recording machine's mmap(), on all but a few architectures. */
#define RECORDED_PROT_EXEC 4U
#define RECORDED_PROT_ANY 7U
#define RECORDED_MAP_HUGETLB 0x40000U

#define TRAILER_FIELDS                                                                                       \
  (PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU |           \
   PERF_SAMPLE_IDENTIFIER)

static void
read_task (SiftPerfSideBand *self, SiftCursor *body)
{
  self->pid = (gint32) sift_cursor_u32 (body);
  self->tid = (gint32) sift_cursor_u32 (body);
}

static void
read_trailer (SiftPerfSideBand *self, const SiftPerfAttr *attr, SiftCursor body)
{
  guint64 fields = attr->sample_type & TRAILER_FIELDS;
  SiftCursor trailer = sift_cursor_slice_end (&body, sift_count_bits (fields) * sizeof (guint64));

  self->trailer_fields = trailer.overrun ? 0 : fields;
  if (fields & PERF_SAMPLE_TID)
    read_task (self, &trailer);
  if (fields & PERF_SAMPLE_TIME)
    self->time_ns = sift_cursor_u64 (&trailer);
  if (self->time_ns == G_MAXUINT64)
    self->time_ns = 0;
  sift_cursor_consume_array (&trailer, sift_count_bits (fields & (PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID)),
                             sizeof (guint64));
  if (fields & PERF_SAMPLE_CPU)
    self->cpu = sift_cursor_u32 (&trailer);
}

static void
read_fork_or_exit (SiftPerfSideBand *self, SiftCursor *body)
{
  self->pid = (gint32) sift_cursor_u32 (body);
  self->parent_pid = (gint32) sift_cursor_u32 (body);
  self->tid = (gint32) sift_cursor_u32 (body);
  self->parent_tid = (gint32) sift_cursor_u32 (body);
}

static void
read_file_identity (SiftPerfSideBand *self, guint16 misc, SiftCursor *body)
{
  if (misc & PERF_RECORD_MISC_MMAP_BUILD_ID)
    {
      guint8 size = sift_cursor_u8 (body);

      sift_cursor_consume (body, 3);
      self->build_id = sift_build_id_make (sift_cursor_consume (body, SIFT_BUILD_ID_SIZE), size);
    }
  else
    {
      self->device = (guint64) sift_cursor_u32 (body) << 32;
      self->device |= sift_cursor_u32 (body);
      self->inode = sift_cursor_u64 (body);
      self->generation = sift_cursor_u64 (body);
    }
}

static void
read_map (SiftPerfSideBand *self, const SiftPerfRecord *record, SiftCursor *body)
{
  read_task (self, body);
  self->start = sift_cursor_u64 (body);
  self->length = sift_cursor_u64 (body);
  self->file_offset = sift_cursor_u64 (body);
  self->is_executable = !(record->misc & PERF_RECORD_MISC_MMAP_DATA);

  if (record->type == PERF_RECORD_MMAP2)
    {
      SiftCursor after;
      guint32 protection;

      read_file_identity (self, record->misc, body);
      /* Some 3.10 kernels leave the protection and flags out. No protection is as large as a path's start. */
      after = *body;
      protection = sift_cursor_u32 (&after);
      if (protection <= G_MAXUINT16)
        {
          /* Made-up maps may state no access at all, as simpleperf's of JIT code do. */
          if (protection & RECORDED_PROT_ANY)
            self->is_executable = (protection & RECORDED_PROT_EXEC) != 0;
          self->is_huge_page = (sift_cursor_u32 (&after) & RECORDED_MAP_HUGETLB) != 0;
          *body = after;
        }
    }
}

static void
read_ksymbol (SiftPerfSideBand *self, SiftCursor *body)
{
  self->start = sift_cursor_u64 (body);
  self->length = sift_cursor_u32 (body);
  sift_cursor_u16 (body);
  self->is_executable = !(sift_cursor_u16 (body) & PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER);
}

gboolean
sift_perf_side_band_parse (SiftPerfSideBand *self, const SiftPerfFile *file, const SiftPerfRecord *record)
{
  guint32 event = sift_perf_file_find_event_of_record (file, record);
  SiftCursor body = record->body;

  *self = (SiftPerfSideBand){
    .cpumode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK, .pid = -1, .tid = -1, .cpu = G_MAXUINT32
  };
  if (event != SIFT_NONE &&
      sift_perf_attr_has_flag (&sift_perf_file_get_event (file, event)->attr, SIFT_ATTR_SAMPLE_ID_ALL))
    read_trailer (self, &sift_perf_file_get_event (file, event)->attr, body);

  switch (record->type)
    {
    case PERF_RECORD_FORK:
    case PERF_RECORD_EXIT:
      self->kind = record->type == PERF_RECORD_FORK ? SIFT_SIDE_BAND_FORK : SIFT_SIDE_BAND_EXIT;
      self->is_made_up = (record->misc & PERF_RECORD_MISC_FORK_EXEC) != 0;
      read_fork_or_exit (self, &body);
      break;
    case PERF_RECORD_COMM:
      self->kind = SIFT_SIDE_BAND_COMM;
      self->is_exec = (record->misc & PERF_RECORD_MISC_COMM_EXEC) != 0;
      read_task (self, &body);
      break;
    case PERF_RECORD_MMAP:
    case PERF_RECORD_MMAP2:
      self->kind = SIFT_SIDE_BAND_MAP;
      read_map (self, record, &body);
      break;
    case PERF_RECORD_KSYMBOL:
      self->kind = SIFT_SIDE_BAND_KSYMBOL;
      read_ksymbol (self, &body);
      break;
    case PERF_RECORD_LOST:
      self->kind = SIFT_SIDE_BAND_LOST;
      sift_cursor_u64 (&body);
      self->n_lost = sift_cursor_u64 (&body);
      break;
    case PERF_RECORD_LOST_SAMPLES:
      self->kind =
          record->misc & SIFT_MISC_DROPPED_BY_BPF ? SIFT_SIDE_BAND_OTHER : SIFT_SIDE_BAND_LOST_SAMPLES;
      self->n_lost = sift_cursor_u64 (&body);
      break;
    case PERF_RECORD_THROTTLE:
      self->kind = SIFT_SIDE_BAND_THROTTLE;
      break;
    case PERF_RECORD_SWITCH:
    case PERF_RECORD_SWITCH_CPU_WIDE:
      self->kind = SIFT_SIDE_BAND_SWITCH;
      self->other_pid = record->type == PERF_RECORD_SWITCH ? -1 : (gint32) sift_cursor_u32 (&body);
      self->other_tid = record->type == PERF_RECORD_SWITCH ? -1 : (gint32) sift_cursor_u32 (&body);
      self->is_switch_out = (record->misc & PERF_RECORD_MISC_SWITCH_OUT) != 0;
      self->is_preempted = (record->misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT) != 0;
      break;
    case SIFT_RECORD_CALLCHAIN_DEFERRED:
      self->kind = SIFT_SIDE_BAND_DEFERRED_CHAIN;
      self->cookie = sift_cursor_u64 (&body);
      self->chain = sift_cursor_slice (&body, sift_cursor_u64 (&body), sizeof (guint64));
      break;
    case PERF_RECORD_CGROUP:
      self->kind = SIFT_SIDE_BAND_CGROUP;
      self->id = sift_cursor_u64 (&body);
      break;
    case PERF_RECORD_BPF_EVENT:
      sift_cursor_u32 (&body);
      self->id = sift_cursor_u32 (&body);
      break;
    case PERF_RECORD_NAMESPACES:
    case PERF_RECORD_READ:
      read_task (self, &body);
      break;
    default:
      break;
    }
  self->name = body;
  return !body.overrun;
}

gboolean
sift_perf_build_id_next (SiftPerfBuildId *self, SiftCursor *feature)
{
  SiftPerfRecord record;
  const guint8 *id;

  if (!sift_perf_record_take (&record, feature))
    return FALSE;
  sift_cursor_u32 (&record.body);
  if ((id = sift_cursor_consume (&record.body, SIFT_BUILD_ID_SIZE + 4)) == NULL)
    return FALSE;
  self->id = sift_build_id_make (id, record.misc & SIFT_MISC_BUILD_ID_SIZE ? id[SIFT_BUILD_ID_SIZE]
                                                                           : SIFT_BUILD_ID_SIZE);
  self->cpumode = record.misc & PERF_RECORD_MISC_CPUMODE_MASK;
  self->path = record.body;
  return TRUE;
}
