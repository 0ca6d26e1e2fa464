"""Time one side of a case, in a process that imports nothing but what its set-up asks for."""

import json
import resource
import sys
import time
from typing import Any

setup, code = sys.argv[1:]
names: dict[str, Any] = {}
exec(setup, names)
compiled = compile(code, "<case>", "eval")
start = time.perf_counter()
answer = eval(compiled, names)
seconds = time.perf_counter() - start
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // (2**20 if sys.platform == "darwin" else 2**10)
print(json.dumps([seconds, peak, answer]))
