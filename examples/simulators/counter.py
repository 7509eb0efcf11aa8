"""A service counter with room for ten customers, as a simulator that speaks soundly's line protocol."""
import json
import os
import random
import sys
import traceback

ROOM = 10
ARRIVAL = json.loads(os.environ.get("SOUNDLY_CONST", "{}")).get("arrival", 0.3)
SERVICE = 0.6


class Counter:
    constants = ["arrival"]

    def reset(self, seed):
        self.random = random.Random(seed)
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


def serve(simulator):
    """Speaks the protocol for any simulator. One list of answers for each batch is much faster than a line for each."""
    unfinished = b""
    while batch := sys.stdin.buffer.read1():
        lines, _, unfinished = (unfinished + batch).rpartition(b"\n")
        answers = []
        try:
            for line in lines.decode().splitlines():
                if line == "step":
                    answers.append(simulator.step())
                elif line.startswith("observe "):
                    answers.append(simulator.observe(line[8:]))
                elif line == "constants":
                    answers.append({"names": simulator.constants})
                else:
                    answers.append(simulator.reset(int(line[6:])))
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            answers.append({"error": f"{error!r} ({place.filename}, line {place.lineno})"})
        print(json.dumps(answers), flush=True)


serve(Counter())
