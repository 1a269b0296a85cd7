/* Functions of every kind, each of them both inlined and on its own. A comment gives the name of the function
 * that its line belongs to. */

#define INLINE inline __attribute__ ((always_inline))

volatile long sink;

/* Makes the compiler emit a copy that is not inlined. */
template <typename Pointer>
static void
keep (Pointer pointer)
{
  static Pointer volatile kept;
  kept = pointer;
}

static INLINE void
file_local (int n)
{
  sink = n + 1; // file_local(int)
}

extern "C" INLINE void
plain_c (int n)
{
  sink = n + 2; // plain_c
}

namespace shop
{
struct Item
{
  long price;

  INLINE void
  weigh (long n) const
  {
    sink = n + 3; // shop::Item::weigh(long) const
  }
};

template <typename T, int N> struct Shelf
{
  static INLINE void
  fill (T n)
  {
    sink = n + N; // shop::Shelf<unsigned long, 4>::fill(unsigned long)
  }
};

template <typename T>
INLINE T
twice (T n)
{
  return sink = n + 5; // long shop::twice<long>(long)
}

using Count = unsigned long;

static INLINE void
count (const Item &item, Count n, const char *const *labels)
{
  sink = item.price + !labels + !n; // shop::count(shop::Item const&, unsigned long, char const* const*)
}

static INLINE void
count (short n, void (*done) (int))
{
  sink = n + !done; // shop::count(short, void (*)(int))
}

namespace
{
  struct Till
  {
    INLINE void
    ring (Item *item) const
    {
      sink = item->price + 6; // shop::(anonymous namespace)::Till::ring(shop::Item*) const
    }
  };

  INLINE void
  sweep ()
  {
    sink = 7; // shop::(anonymous namespace)::sweep()
  }

  template <typename T>
  INLINE void
  wrap (T n)
  {
    sink = n + 8; // void shop::(anonymous namespace)::wrap<unsigned long>(unsigned long)
  }
}

__attribute__ ((noinline)) void
open (int n)
{
  auto greet = [] (int m) __attribute__ ((always_inline))
  {
    sink = m + 9; // shop::open(int)::{lambda(int)#1}::operator()(int) const
  };
  auto wave = [] (long m) __attribute__ ((always_inline))
  {
    sink = m + 10; // shop::open(int)::{lambda(long)#2}::operator()(long) const
  };
  struct Door
  {
    static INLINE void
    swing (int m)
    {
      sink = m + 11; // shop::open(int)::Door::swing(int)
    }
  };

  greet (n);
  wave (n);
  Door::swing (n);
#ifndef ONLY_INLINED
  keep (&decltype (greet)::operator());
  keep (&decltype (wave)::operator());
  keep (&Door::swing);
#endif
}
}

int
main (int argc, char **argv)
{
  using namespace shop;
  Item item = { argc };

  file_local (argc);
  plain_c (argc);
  item.weigh (argc);
  Shelf<unsigned long, 4>::fill (argc);
  twice<long> (argc);
  count (item, argc, argv);
  count (static_cast<short> (argc), nullptr);
  Till ().ring (&item);
  sweep ();
  wrap<unsigned long> (argc);
  open (argc);
#ifndef ONLY_INLINED
  keep (&file_local);
  keep (&plain_c);
  keep (&Item::weigh);
  keep (&Shelf<unsigned long, 4>::fill);
  keep (&twice<long>);
  keep<void (*) (const Item &, Count, const char *const *)> (&count);
  keep<void (*) (short, void (*) (int))> (&count);
  keep (&Till::ring);
  keep (&sweep);
  keep (&wrap<unsigned long>);
#endif
}
