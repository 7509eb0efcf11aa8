"""A service counter with room for ten customers, as a simulator that speaks soundly's line protocol."""
import json
import os
import random
import sys

ROOM = 10
ARRIVAL = json.loads(os.environ.get("SOUNDLY_CONST", "{}")).get("arrival", 0.3)
SERVICE = 0.6


class Counter:
    def reset(self, seed):
        self.random = random.Random(int(seed))
        self.queue = 0

    def step(self):
        draw = self.random.random()
        if draw < ARRIVAL and self.queue < ROOM:
            self.queue += 1
            return "arrive"
        if draw >= 1 - SERVICE and self.queue > 0:
            self.queue -= 1
            return "serve"
        return "wait"

    def observe(self, name):
        return {"queue": self.queue, "full": self.queue == ROOM}.get(name)


counter = Counter()
unfinished = b""
# Requests come in batches, and one write for each batch is much faster than one for each line.
while batch := sys.stdin.buffer.read1():
    *lines, unfinished = (unfinished + batch).split(b"\n")
    requests = (line.decode().split(" ", 1) for line in lines)
    answers = (json.dumps(getattr(counter, verb)(*operand)) + "\n" for verb, *operand in requests)
    print("".join(answers), end="", flush=True)
