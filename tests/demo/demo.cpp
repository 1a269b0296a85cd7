// A make-believe photo gallery server whose profile is known in advance.
//
//   g++ -O2 -g -pthread [-fno-omit-frame-pointer] demo.cpp -o gallery
//   gallery SECONDS [DEPTH]
//
// Process     Thread      Stacks, root first; "a | b" are siblings
// gallery     gallery     main > serve > handle_request > http::parse_headers
//                         main > serve > handle_request > render_page > escape_html (always inlined)
//             starting    run_resizer > build_gamma_table; 30 ms of CPU, then it renames itself to
//             resize-1,   run_resizer > make_thumbnail > jpeg::decode > jpeg::inverse_dct
//             resize-2    run_resizer > make_thumbnail > image::resample<unsigned char> | image::sharpen
//             albums      run_albums > walk_album, DEPTH times (12 by default) > count_photos
//             watchdog    run_watchdog > wait_for_tick; sleeps 25 ms at a time and hardly runs
// indexer     indexer     main > run_indexer > index_captions > std::map, std::string, malloc
//             face-scan   run_face_scan > detect_faces > image::resample<float>
// backup      backup      main > run_backup > write_archive > adler32 | write (in the kernel)
// exif-probe  exif-probe  main > run_exif_probe > read_exif_tags; 12 processes of 15 ms of CPU each
//
// A thread has its process's name for the moment before it names itself. Every stack above runs at least
// once, however busy the machine is. The other three programs are hard links that gallery makes beside
// itself, so its folder must be writable; they have paths of their own, and its build id.
//
// Share of SECONDS  0%        25%       50%       75%       100%
//   gallery          ..:::..:::..:::..:::..:::..:::..:::..::
//   resize-N            .:####:.            .:######:.
//   albums           ##          ##                      ##
//   indexer                   .:####:.
//   face-scan                     .:####:.
//   backup                                         .:####:.
//   exif-probe         | | | | | |        | | | | | |
#include <fcntl.h>
#include <pthread.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <map>
#include <string>
#include <thread>
#include <vector>

// Keeps a function out of line and under its own name.
#define FRAME __attribute__((noipa))

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

// Makes the compiler produce a value in memory. At the end of a function it also rules out a tail call, and
// gives a leaf a frame: either would take a function out of the stacks above.
template <typename T> static inline __attribute__((always_inline)) void keep(T value) {
  asm volatile("" : : "r"(&value) : "memory");
}

namespace schedule {

static Clock::time_point start;
static Seconds length;

static double progress() { return (Clock::now() - start) / length; }

static void sleep_until(double share) { std::this_thread::sleep_until(start + length * share); }

static double thread_cpu_ms() {
  timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

// A stretch of the run whose load rises to a peak and falls again: while (burst.next()) work();
class Burst {
public:
  Burst(double from, double to, double peak_load) : from(from), to(to), peak_load(peak_load) {}

  bool next() {
    if (n_steps++ == 0) {
      sleep_until(from);
      first_cpu_ms = last_cpu_ms = thread_cpu_ms();
      return true;
    }

    double cpu_ms = thread_cpu_ms();
    double position = (progress() - from) / (to - from);
    if (position >= 1)
      return cpu_ms - first_cpu_ms < min_cpu_ms;

    double load = peak_load * (0.2 + 0.8 * std::sin(M_PI * position));
    std::this_thread::sleep_for(Seconds((cpu_ms - last_cpu_ms) / 1e3 * (1 / load - 1)));
    last_cpu_ms = cpu_ms;
    return true;
  }

private:
  static constexpr double min_cpu_ms = 15;
  double from, to, peak_load;
  double first_cpu_ms = 0, last_cpu_ms = 0;
  int n_steps = 0;
};

} // namespace schedule

using schedule::Burst;

static void name_thread(const std::string &name) { pthread_setname_np(pthread_self(), name.c_str()); }

// Stands for real work: a chain of multiplications that takes about a millisecond for 500,000 rounds. It is
// a macro so that its samples belong to the function that uses it.
#define CHURN(rounds)                                                                                        \
  do {                                                                                                       \
    unsigned state = __LINE__;                                                                               \
    for (int round = 0; round < (rounds); round++)                                                           \
      state = (state ^ (state >> 7)) * 2654435761u + round;                                                  \
    keep(state);                                                                                             \
  } while (0)

// Pictures

namespace jpeg {

FRAME void inverse_dct() { CHURN(350000); }

FRAME void decode() {
  CHURN(150000);
  inverse_dct();
  keep(0);
}

} // namespace jpeg

namespace image {

template <typename Pixel> FRAME void resample(const Pixel *pixels, int width, int n_rows) {
  float sum = 0;
  for (int y = 0; y < n_rows; y++)
    for (int x = 1; x < width; x++)
      sum = sum * 0.5f + pixels[x - 1] + pixels[x];
  keep(sum);
}

FRAME void sharpen() { CHURN(200000); }

} // namespace image

FRAME void build_gamma_table() { CHURN(500000); }

FRAME void make_thumbnail(const std::vector<unsigned char> &row) {
  jpeg::decode();
  image::resample(row.data(), row.size(), 300);
  image::sharpen();
  keep(0);
}

FRAME void run_resizer(int number) {
  std::vector<unsigned char> row(1024, 128);

  name_thread("starting");
  while (schedule::thread_cpu_ms() < 30)
    build_gamma_table();
  name_thread("resize-" + std::to_string(number));

  double lag = 0.03 * number;
  for (Burst upload : {Burst(0.04 + lag, 0.26 + lag, 0.8), Burst(0.54 + lag, 0.80 + lag, 0.9)})
    while (upload.next())
      make_thumbnail(row);
}

// Albums

FRAME void count_photos() { CHURN(500000); }

FRAME void walk_album(int depth) {
  if (depth > 1)
    walk_album(depth - 1);
  else
    count_photos();
  keep(0);
}

FRAME void run_albums(int depth) {
  name_thread("albums");
  for (Burst scan : {Burst(0, 0.07, 0.7), Burst(0.31, 0.37, 0.6), Burst(0.92, 1, 0.7)})
    while (scan.next())
      walk_album(depth);
}

// The watchdog

FRAME void wait_for_tick() {
  usleep(25000);
  keep(0);
}

FRAME void run_watchdog() {
  name_thread("watchdog");
  do
    wait_for_tick();
  while (schedule::progress() < 1);
}

// Requests

namespace http {

FRAME void parse_headers() { CHURN(150000); }

} // namespace http

static inline __attribute__((always_inline)) void escape_html() { CHURN(250000); }

FRAME void render_page() {
  CHURN(100000);
  escape_html();
}

FRAME void handle_request() {
  http::parse_headers();
  render_page();
  keep(0);
}

static std::filesystem::path link_program(const char *name) {
  auto self = std::filesystem::read_symlink("/proc/self/exe");
  auto link = self.parent_path() / name;

  if (exists(link) && !equivalent(link, self))
    remove(link);
  if (!exists(link))
    create_hard_link(self, link);
  return link;
}

static void spawn(const char *name) {
  std::string path = link_program(name);
  std::string seconds = std::to_string(schedule::length.count());
  char *argv[] = {path.data(), seconds.data(), nullptr};

  if (posix_spawn(nullptr, argv[0], nullptr, nullptr, argv, environ) != 0) {
    std::fprintf(stderr, "gallery: cannot start %s\n", argv[0]);
    std::_Exit(1);
  }
}

FRAME void serve() {
  const int n_waves = 6, n_probes = 12;
  int n_spawned = 0;

  for (int wave = 0; wave < n_waves; wave++) {
    Burst visitors(1.0 * wave / n_waves, (wave + 1.0) / n_waves, wave % 2 ? 0.25 : 0.45);
    while (visitors.next()) {
      handle_request();
      while (n_spawned < n_probes && schedule::progress() > (n_spawned < 6 ? 0.04 : 0.3) + 0.04 * n_spawned) {
        spawn("exif-probe");
        n_spawned++;
      }
    }
  }
}

// The other programs

FRAME void index_captions() {
  std::map<std::string, int> words;
  for (unsigned i = 0; i < 3000; i++)
    words["holiday picture " + std::to_string(i * 2654435761u % 997)]++;
  keep(words.size());
}

FRAME void detect_faces(const std::vector<float> &row) {
  image::resample(row.data(), row.size(), 150);
  CHURN(400000);
}

FRAME void run_face_scan() {
  std::vector<float> row(1024, 0.5f);

  name_thread("face-scan");
  for (Burst scan(0.36, 0.58, 0.8); scan.next();)
    detect_faces(row);
}

FRAME void run_indexer() {
  std::thread face_scan(run_face_scan);

  for (Burst batch(0.26, 0.48, 0.7); batch.next();)
    index_captions();
  face_scan.join();
}

FRAME void adler32() { CHURN(300000); }

FRAME void write_archive(int fd) {
  adler32();
  for (int i = 0; i < 1500; i++)
    keep(write(fd, "block", 5));
}

FRAME void run_backup() {
  int fd = open("/dev/null", O_WRONLY);

  for (Burst night(0.78, 0.98, 0.8); night.next();)
    write_archive(fd);
  close(fd);
}

FRAME void read_exif_tags() { CHURN(500000); }

FRAME void run_exif_probe() {
  do
    read_exif_tags();
  while (schedule::thread_cpu_ms() < 15);
}

int main(int argc, char **argv) {
  std::string program = std::filesystem::path(argv[0]).filename();
  double seconds = argc > 1 ? std::atof(argv[1]) : 0;
  int depth = argc > 2 ? std::atoi(argv[2]) : 12;

  if (seconds <= 0 || depth < 1) {
    std::fputs("usage: gallery SECONDS [DEPTH]\n", stderr);
    return 2;
  }
  schedule::start = Clock::now();
  schedule::length = Seconds(seconds);

  if (program == "indexer") {
    run_indexer();
  } else if (program == "backup") {
    run_backup();
  } else if (program == "exif-probe") {
    run_exif_probe();
  } else {
    spawn("indexer");
    spawn("backup");
    std::thread threads[] = {std::thread(run_resizer, 1), std::thread(run_resizer, 2),
                             std::thread(run_albums, depth), std::thread(run_watchdog)};
    serve();
    for (auto &thread : threads)
      thread.join();
    while (wait(nullptr) > 0)
      continue;
  }
  return 0;
}
