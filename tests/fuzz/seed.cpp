// A little of what names and unwinding meet: inlining, templates, a namespace, a call through the PLT and a
// frame of variable size. It is linked without any library, so that a binary of it stays small.

extern "C" int outside (char *);

namespace shapes
{
template <typename Number> struct Box
{
  Number side;
  __attribute__ ((always_inline)) Number area () const { return side * side + outside (nullptr); }
  __attribute__ ((noinline)) Number grow (const Box<long> &, int (*) (char *));
};

template <typename Number> Number Box<Number>::grow (const Box<long> &other, int (*call) (char *))
{
  return area () + other.area () + call (nullptr);
}
}

extern "C" int measure (int size)
{
  auto twice = [] (int number) { return shapes::Box<int>{ number }.grow ({ 2 }, outside); };

  return outside ((char *) __builtin_alloca (size)) + twice (size);
}
