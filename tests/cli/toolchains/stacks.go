// Spends its time in main.main > main.outer > main.spin, and then in C, on the thread's own stack.
package main

// static volatile long sink;
// static void in_c (void) { for (long i = 0; i < 30000000; i++) sink += i; }
import "C"

var sink int

//go:noinline
func spin(n int) {
	for i := 0; i < n; i++ {
		sink += i * sink
	}
}

//go:noinline
func outer(n int) {
	var room [100]int
	spin(n)
	sink += room[sink&63]
}

func main() {
	outer(30000000)
	C.in_c()
}
