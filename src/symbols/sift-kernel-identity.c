#include "symbols/sift-kernel-identity.h"

#include <time.h>

#include "util/sift-cursor.h"

/* perf takes a while to finish its file. */
#define CLOCK_SLACK_NS (60 * (gint64) SIFT_NS_PER_SECOND)

void
sift_kernel_marks_note (SiftKernelMarks *self, const SiftWantedKernel *wanted, const char *name, guint64 addr)
{
  self->highest_addr = MAX (self->highest_addr, addr);
  if (*name == *wanted->reference_name && g_str_equal (name, wanted->reference_name))
    self->reference_addr = addr;
  else if (*name == '_' && g_str_equal (name, "_etext"))
    self->text_end = addr;
  else if (*name == '_' && g_str_equal (name, "_edata"))
    self->data_end = addr;
}

guint64
sift_kernel_marks_get_shift (const SiftKernelMarks *self, const SiftWantedKernel *wanted)
{
  return wanted->reference_addr != 0 ? self->reference_addr - wanted->reference_addr : 0;
}

/* perf ends the kernel's map with its code or, in newer versions, with its data. That size tells most builds
 * apart. Old versions end it at or just before the first module, or with the address space. */
SiftKernelFit
sift_kernel_marks_judge (const SiftKernelMarks *self, const SiftWantedKernel *wanted)
{
  guint64 shift = sift_kernel_marks_get_shift (self, wanted);
  guint64 size = wanted->end_addr - wanted->reference_addr;

  if (wanted->reference_addr == 0)
    return SIFT_KERNEL_MAY_FIT;
  if (self->reference_addr == 0 || shift % SIFT_KERNEL_PAGE != 0)
    return SIFT_KERNEL_DIFFERS;
  if (self->text_end == 0)
    return SIFT_KERNEL_MAY_FIT;
  if (size == self->text_end - self->reference_addr || size == self->data_end - self->reference_addr)
    return SIFT_KERNEL_FITS;
  return (wanted->end_addr + 1) % SIFT_KERNEL_PAGE <= 1 && size > self->highest_addr - self->reference_addr
             ? SIFT_KERNEL_MAY_FIT
             : SIFT_KERNEL_DIFFERS;
}

SiftBuildId
sift_kernel_read_running_id (const char *module)
{
  g_autofree char *path = module != NULL ? g_strdup_printf ("/sys/module/%s/notes/.note.gnu.build-id", module)
                                         : g_strdup ("/sys/kernel/notes");
  g_autofree char *bytes = NULL;
  gsize size = 0;
  SiftCursor notes;

  g_file_get_contents (path, &bytes, &size, NULL);
  notes = sift_cursor_make (bytes, size, FALSE);
  while (!notes.overrun)
    {
      guint64 name_size = sift_cursor_u32 (&notes);
      guint64 content_size = sift_cursor_u32 (&notes);
      guint32 type = sift_cursor_u32 (&notes);
      const guint8 *name = sift_cursor_consume_array (&notes, (name_size + 3) / 4, 4);
      const guint8 *content = sift_cursor_consume_array (&notes, (content_size + 3) / 4, 4);

      if (!notes.overrun && type == NT_GNU_BUILD_ID && name_size == sizeof "GNU" &&
          memcmp (name, "GNU", name_size) == 0)
        return sift_build_id_make (content, content_size);
    }
  return (SiftBuildId){ 0 };
}

gboolean
sift_kernel_is_running (const SiftLocator *locator, const SiftWantedKernel *wanted)
{
  SiftBuildId running = sift_kernel_read_running_id (NULL);

  if (wanted->build_id.size > 0 && running.size > 0)
    return sift_build_id_equal (&running, &wanted->build_id);
  return sift_locator_has_running_release (locator);
}

/* A recording holds no id of its boot, but its last time and the date of its file tell when that was. Like
 * perf's clock, the raw one is never adjusted. */
gboolean
sift_kernel_is_of_this_boot (const SiftLocator *locator, const SiftWantedKernel *wanted)
{
  gint64 age_ns = g_get_real_time () * 1000 - locator->recorded.finished_ns;
  struct timespec uptime = { 0 };
  gint64 finished_ns;

  clock_gettime (CLOCK_MONOTONIC_RAW, &uptime);
  finished_ns = uptime.tv_sec * (gint64) SIFT_NS_PER_SECOND + uptime.tv_nsec - age_ns;
  return sift_locator_is_recorded_host (locator) && finished_ns > 0 &&
         ABS (finished_ns - (gint64) MIN (wanted->last_time_ns, G_MAXINT64 / 2)) < CLOCK_SLACK_NS;
}
