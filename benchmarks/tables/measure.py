"""Runs a command, and prints its wall time and peak memory.

A child starts with its parent's peak memory, so this small process is the parent, not the benchmark.
"""

import os
import sys
import time

start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
print(time.perf_counter() - start, megabytes)
sys.exit(os.waitstatus_to_exitcode(status))
