"""The program that runs Math-Verify: a JSON line [trace, answer] in, and true or false out."""

from __future__ import annotations

import json
import logging
import os
import signal
import sys


def main(cpu_seconds: float) -> None:
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "w", buffering=1)
    sys.stdout = sys.stderr  # What a library prints must not be taken for a reply.
    from math_verify import parse, verify

    logging.getLogger("math_verify").setLevel(logging.ERROR)  # It warns that its own time-outs are off.
    print("ready", file=replies)
    for line in sys.stdin:
        trace, answer = json.loads(line)
        # SIGPROF ends the process even inside C code, where Math-Verify's own time-outs cannot. It counts
        # CPU time, so a busy machine does not turn right answers into wrong ones.
        signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
        # Math-Verify reads LaTeX only between delimiters.
        gold = parse(answer if "\\boxed" in answer else f"\\boxed{{{answer}}}", parsing_timeout=None)
        is_right = verify(gold, parse(trace, parsing_timeout=None), timeout_seconds=None)
        signal.setitimer(signal.ITIMER_PROF, 0)
        print(json.dumps(bool(is_right)), file=replies)


if __name__ == "__main__":
    main(float(sys.argv[1]))
