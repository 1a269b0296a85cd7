// Spends its time in main > run > [closure] > [Work::work] > [Mill::turn] > grind > [step], where [] is inlined.

use std::hint::black_box;

mod farm {
    use std::hint::black_box;

    pub struct Mill<T>(pub T);

    pub trait Work {
        fn work(&self) -> u64;
    }

    impl<T: Copy + Into<u64>> Mill<T> {
        #[inline(always)]
        fn turn(&self) -> u64 {
            black_box(grind(self.0.into())) + 1
        }
    }

    impl Work for Mill<u32> {
        #[inline(always)]
        fn work(&self) -> u64 {
            black_box(self.turn()) + 2
        }
    }

    #[inline(always)]
    fn step(sum: u64) -> u64 {
        (sum ^ (sum >> 7)) * 31 + 1
    }

    #[inline(never)]
    fn grind(mut n_rounds: u64) -> u64 {
        let mut sum = 1;
        while n_rounds > 0 {
            sum = step(sum);
            n_rounds -= 1;
        }
        sum
    }
}

#[inline(never)]
fn run(n_rounds: u32) -> u64 {
    use farm::Work;
    let once = || black_box(farm::Mill(n_rounds).work()) + 3;
    black_box(once()) + 4
}

fn main() {
    black_box(run(black_box(10_000_000)));
}
