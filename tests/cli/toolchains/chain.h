#pragma once

#define INLINE static inline __attribute__ ((always_inline))

extern volatile unsigned long sink;

void leaf (unsigned long n_rounds);
void outer (unsigned long n_rounds);
void unused (void);
