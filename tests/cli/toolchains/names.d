// Spends its time in main > run > [Mill.turn] > grind > [step], where [] is inlined.
module farm.mill;

import gcc.attributes : always_inline, noipa;

@always_inline ulong step(ulong sum)
{
    return (sum ^ (sum >> 7)) * 31 + 1;
}

@noipa ulong grind(ulong rounds)
{
    ulong sum = 1;
    while (rounds--)
        sum = step(sum);
    return sum;
}

struct Mill
{
    ulong rounds;

    @always_inline ulong turn()
    {
        return grind(rounds) + 1;
    }
}

@noipa ulong run(ulong rounds)
{
    return Mill(rounds).turn() + 2;
}

int main()
{
    return run(10_000_000) == 0;
}
