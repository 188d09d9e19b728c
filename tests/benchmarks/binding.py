"""The cost of a step and a read of all states of 1,000 discs, in Python and in C++.

Usage: binding.py build/tests/benchmarks/benchmark_step_and_read
"""

import subprocess
import sys
import time

import invar2d

STEPS = 5000


def in_python() -> tuple[float, str]:
    world = invar2d.World(boundary="wrap", size=(160, 100))
    for k in range(1000):
        world.spawn(position=(4 * (k % 40), 4 * (k // 40)), velocity=(k % 7 - 3, k % 5 - 2))
    start = time.perf_counter()
    for _ in range(STEPS):
        world.step()
        world.states()
    return (time.perf_counter() - start) / STEPS, world.hash()


def in_cpp() -> tuple[float, str]:
    seconds, hash_text = subprocess.check_output([sys.argv[1]], text=True).split()
    return float(seconds), hash_text


turns = [(in_python(), in_cpp()) for _ in range(15)]
(python, python_hash), (cpp, cpp_hash) = (min(runs) for runs in zip(*turns, strict=True))
if python_hash != cpp_hash:
    sys.exit("the two did not step the same world")
print(f"Python {python * 1e6:.1f} µs, C++ {cpp * 1e6:.1f} µs: {python / cpp:.2f} times")
