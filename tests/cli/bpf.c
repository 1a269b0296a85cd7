/* Loads, runs and unloads a BPF program under each name that it is given. Exits with 77 if it may not. */

#include <linux/bpf.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define N_INSTRUCTIONS 2000

static int
load (const char *name)
{
  static struct bpf_insn code[N_INSTRUCTIONS] = { { BPF_ALU64 | BPF_MOV | BPF_K, .imm = 1 } };
  union bpf_attr request;

  for (int i = 1; i < N_INSTRUCTIONS - 1; i++)
    code[i] = (struct bpf_insn){ BPF_ALU64 | BPF_MUL | BPF_K, .imm = 12345 };
  code[N_INSTRUCTIONS - 1].code = BPF_JMP | BPF_EXIT;
  memset (&request, 0, sizeof request);
  request.prog_type = BPF_PROG_TYPE_SOCKET_FILTER;
  request.insn_cnt = N_INSTRUCTIONS;
  request.insns = (unsigned long) code;
  request.license = (unsigned long) "GPL";
  strncpy (request.prog_name, name, sizeof request.prog_name - 1);
  return (int) syscall (SYS_bpf, BPF_PROG_LOAD, &request, sizeof request);
}

int
main (int argc, char **argv)
{
  for (int i = 1; i < argc; i++)
    {
      static char packet[64];
      union bpf_attr request;
      int program = load (argv[i]);

      memset (&request, 0, sizeof request);
      request.test.prog_fd = program;
      request.test.data_in = (unsigned long) packet;
      request.test.data_size_in = sizeof packet;
      request.test.repeat = 30000;
      if (program < 0 || syscall (SYS_bpf, BPF_PROG_TEST_RUN, &request, sizeof request) != 0)
        return 77;
      close (program);
    }
  return 0;
}
