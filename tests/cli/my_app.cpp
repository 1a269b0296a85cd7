// The myApp of the manual's examples. It works now and then, for as many seconds as MY_APP_SECONDS says.

#include <chrono>
#include <cstdlib>
#include <pthread.h>
#include <thread>

static volatile unsigned sink;

#define WORK(function)                                                                                       \
  __attribute__ ((noinline)) void function ()                                                                \
  {                                                                                                          \
    for (unsigned i = 0; i < 1000000; i++)                                                                   \
      sink += i ^ __LINE__;                                                                                  \
  }

struct Cache
{
  static void find ();
};

WORK (Cache::find)
WORK (parse)
WORK (parse_input)

int
main ()
{
  using Clock = std::chrono::steady_clock;
  const auto end = Clock::now () + std::chrono::duration<double> (std::atof (std::getenv ("MY_APP_SECONDS")));
  std::thread worker ([end] {
    pthread_setname_np (pthread_self (), "worker-1");
    for (; Clock::now () < end; std::this_thread::sleep_for (std::chrono::milliseconds (30)))
      Cache::find ();
  });

  for (; Clock::now () < end; std::this_thread::sleep_for (std::chrono::milliseconds (30)))
    {
      parse_input ();
      parse ();
    }
  worker.join ();
}
