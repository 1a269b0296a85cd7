#include "config.h"

#include "record/sift-record-advice.h"

#include <glib/gi18n-lib.h>
#include <unistd.h>

#include "record/sift-event-list.h"

/* The highest kernel.perf_event_paranoid that allows each. */
#define PARANOIA_FOR_USER_MODE 2
#define PARANOIA_FOR_KERNEL 1
#define PARANOIA_FOR_MACHINE 0
#define PARANOIA_FOR_TRACEPOINTS (-1)

char *
sift_dup_install_command (const char *os_ids)
{
  static const char *const commands[][2] = {
    { "ubuntu", "sudo apt install linux-tools-common linux-tools-$(uname -r)" },
    { "debian", "sudo apt install linux-perf" },
    { "fedora", "sudo dnf install perf" },
    { "arch", "sudo pacman -S perf" },
    { "suse", "sudo zypper install perf" },
    { "alpine", "doas apk add perf" },
  };
  g_auto (GStrv) ids = g_strsplit (os_ids, " ", -1);

  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    if (g_strv_contains ((const char *const *) ids, commands[i][0]))
      return g_strdup (commands[i][1]);
  return NULL;
}

static char *
dup_own_install_command (void)
{
  g_autofree char *id = g_get_os_info (G_OS_INFO_KEY_ID);
  g_autofree char *likes = g_get_os_info ("ID_LIKE");
  g_autofree char *ids = g_strjoin (" ", id != NULL ? id : "", likes, NULL);

  return sift_dup_install_command (ids);
}

/* NULL if the setting is not what is in the way. */
static char *
dup_sysctl (const SiftPerfAbilities *abilities, int paranoia)
{
  return abilities->paranoia > paranoia
             ? g_strdup_printf ("sudo sysctl kernel.perf_event_paranoid=%d", paranoia)
             : NULL;
}

static char *
dup_tracing_commands (const SiftPerfAbilities *abilities)
{
  g_autofree char *sysctl = dup_sysctl (abilities, PARANOIA_FOR_TRACEPOINTS);
  g_autofree char *mount =
      g_strdup_printf ("sudo mount -o remount,mode=750,gid=%u /sys/kernel/tracing", (guint) getgid ());

  return g_strjoin ("\n", mount, sysctl, NULL);
}

/* Takes @command. */
G_GNUC_PRINTF (3, 4)
static SiftAdvice *
advise (gboolean is_obstacle, char *command, const char *format, ...)
{
  SiftAdvice *self = g_new (SiftAdvice, 1);
  va_list arguments;

  va_start (arguments, format);
  *self = (SiftAdvice){ is_obstacle, g_strdup_vprintf (format, arguments), command };
  va_end (arguments);
  return self;
}

static SiftAdvice *
advise_on_state (const SiftPerfAbilities *abilities)
{
  if (abilities->state == SIFT_PERF_OUT_OF_REACH)
    return advise (TRUE, NULL,
                   _ ("Flatpak does not let Perfsift run perf. Copy the command line below, run it in a "
                      "terminal, and open the file that it writes."));
  if (abilities->state == SIFT_PERF_MISSING)
    return advise (TRUE, dup_own_install_command (),
                   _ ("perf is not installed. Install it, and check again."));
  if (abilities->state == SIFT_PERF_BROKEN)
    return advise (TRUE, dup_own_install_command (),
                   _ ("perf does not run: “%s”. Install the one for this kernel, and check again."),
                   abilities->complaint);
  if (abilities->paranoia > PARANOIA_FOR_USER_MODE)
    return advise (TRUE, dup_sysctl (abilities, PARANOIA_FOR_KERNEL),
                   _ ("kernel.perf_event_paranoid is %d, which forbids recording. To allow it until the next "
                      "boot, run this in a terminal:"),
                   abilities->paranoia);
  return advise (TRUE, NULL,
                 _ ("perf may not record here: “%s”. In a container, start it with --cap-add PERFMON, or "
                    "record from the host."),
                 abilities->complaint);
}

SiftAdvice *
sift_advice_new (const SiftRecordChoices *choices, const SiftPerfAbilities *abilities)
{
  if (abilities->state != SIFT_PERF_WORKS)
    return advise_on_state (abilities);
  if (choices->target == SIFT_TARGET_MACHINE && !abilities->may_see_machine &&
      abilities->paranoia > PARANOIA_FOR_MACHINE)
    return advise (TRUE, dup_sysctl (abilities, PARANOIA_FOR_MACHINE),
                   _ ("kernel.perf_event_paranoid is %d, which forbids recording the whole machine. To allow "
                      "it until the next boot, run this in a terminal:"),
                   abilities->paranoia);
  if (!abilities->may_trace && sift_event_list_has_tracepoint (choices->events))
    return advise (TRUE, dup_tracing_commands (abilities),
                   _ ("You may not record tracepoints. To allow it until the next boot, run this in a "
                      "terminal:"));
  if (!abilities->may_trace && choices->wants_off_cpu)
    return advise (FALSE, dup_tracing_commands (abilities),
                   _ ("Waits will have no stacks. To get them until the next boot, run this in a terminal:"));
  if (!abilities->may_see_kernel && abilities->paranoia > PARANOIA_FOR_KERNEL)
    return advise (FALSE, dup_sysctl (abilities, PARANOIA_FOR_KERNEL),
                   _ ("Time in the kernel will be left out. To get it until the next boot, run this in a "
                      "terminal:"));
  return NULL;
}

void
sift_advice_free (SiftAdvice *self)
{
  g_free (self->sentence);
  g_free (self->command);
  g_free (self);
}
