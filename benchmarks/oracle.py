"""Says whether one mutant is really faulty, with none of the marker's code or cakes.

`oracle.py FOLDER GAMES SEED SIZE plain|mixed` prints right, faulty or stuck. It is for our own
mutants only, as it confines nothing but time and memory.
"""

import importlib
import os
import random
import resource
import signal
import sys
from pathlib import Path
from typing import Any, NoReturn

from plain_check import play

SECONDS_A_GAME = 1  # the slowest right picker takes a small fraction of this
PALETTES = (range(5, 10), range(5, 10), range(5, 10), (5, 6), (5, 9), (5, 5, 5, 5, 6, 9), (5, 7, 9))


def main(folder: str, games: int, seed: int, size: int, plain: bool) -> None:
    answer = os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDWR), 1)

    def finish(verdict: str) -> NoReturn:
        os.write(answer, verdict.encode())
        os._exit(0)

    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    signal.signal(signal.SIGVTALRM, lambda *_: finish("stuck"))
    sys.path[:0] = [folder, str(Path(__file__).parents[1] / "reference/cake/public/starter")]
    own = [path.stem for path in Path(folder).glob("*.py")]

    def make(pieces: list[int]) -> tuple[Any, Any]:
        for name in own:
            sys.modules.pop(name, None)
        live = importlib.import_module("cake").Cake(pieces)
        return live, importlib.import_module("cake_picker").CakePicker(live)

    rng = random.Random(seed)
    for _ in range(games):
        signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS_A_GAME)
        try:
            play(make, rng.choices(PALETTES[0] if plain else rng.choice(PALETTES), k=size), rng)
        except BaseException:
            finish("faulty")
    finish("right")


if __name__ == "__main__":
    folder, games, seed, size, plain = sys.argv[1:]
    main(folder, int(games), int(seed), int(size), plain == "plain")
