"""An input of any size for each job, with the result that it must give. None is like the training tasks."""

import random
from collections.abc import Callable
from typing import NamedTuple

PORTS = ["Rotterdam (NL)", "Gdańsk (PL)", "Port Said (EG)", "Busan (KR)", "Santos (BR)", "Le Havre (FR)"]
WORDS = ["pump", "valve", "seal", "rotor", "filter", "gauge", "hose", "bearing", "nozzle", "shaft"]
EXAMPLES = 3


class Input(NamedTuple):
    files: dict[str, str]
    """The texts by their file names, in the order in which the job takes them."""
    is_right: Callable[[str], bool]
    """Checks a result: a column or a table without its header, a text, or a program."""


def shipments(rows: int, rng: random.Random) -> Input:
    lines, results = ["waybill,port,weight,label"], []
    for row in range(rows):
        year, serial, port = rng.randint(2019, 2026), rng.randint(1, 99_999), rng.choice(PORTS)
        results.append(f"{port[-3:-1].lower()}/{serial}/{year % 100}")
        typed = results[-1] if row < EXAMPLES else ""
        lines.append(f"SHP-{year}-{serial:06},{port},{rng.randint(5, 90_000) / 10} kg,{typed}")
    expected = "\n".join(results) + "\n"
    return Input({"shipments.csv": "\n".join(lines) + "\n"}, lambda result: result == expected)


def mail_log(size: int, rng: random.Random) -> Input:
    lines, records = [], []
    for line in range(size):
        start = (
            f"Mar {rng.randint(1, 28):2} {line // 3600 % 24:02}:{line // 60 % 60:02}:{line % 60:02} mx1 relay"
        )
        queue = f"{rng.getrandbits(40):010X}"
        if line % 4 == 3:
            lines.append(f"{start}[{rng.randint(900, 40_000)}]: connect from {rng.choice(WORDS)}.example")
            continue
        to = f"{rng.choice(WORDS)}{rng.randint(1, 999)}@{rng.choice(WORDS)}.example"
        delay, status = rng.randint(1, 9000) / 100, rng.choice(["sent", "deferred", "bounced"])
        lines.append(
            f"{start}[{rng.randint(900, 40_000)}]: {queue}: to=<{to}>, delay={delay}, status={status}"
        )
        records.append(f"{queue},{to},{delay},{status}\n")
    expected, examples = "".join(records), "queue,to,delay,status\n" + "".join(records[:2])
    return Input(
        {"mail.log": "\n".join(lines) + "\n", "typed.csv": examples}, lambda result: result == expected
    )


def assertions(size: int, rng: random.Random) -> Input:
    old, new = [], []
    for line in range(size):
        part, number = rng.choice(WORDS), rng.randint(0, 5000)
        if line % 4 == 2:
            old.append(f"    self.assertEqual({part}.{rng.choice(WORDS)}s, {number})\n")
            new.append(old[-1].replace("self.assertEqual(", "assert ").replace(",", " ==").replace(")", ""))
        else:
            kinds = [f"def test_{part}_{line}(self):\n", f"    {part} = build({number})\n", "", "\n"]
            old.append(kinds[line % 4])
            new.append(old[-1])
    shown, expected = 4 * EXAMPLES, "".join(new)
    files = {"original.py": "".join(old), "started.py": "".join(new[:shown] + old[shown:])}
    return Input(files, lambda result: result == expected)


def odd_digits(states: int, rng: random.Random) -> Input:
    """Runs of a routine that adds up a number's odd digits."""
    lines, run = ["trace,step,n,digit,total"], 0
    while len(lines) <= states:
        run, n, digit, total = run + 1, rng.randint(1, 10 ** rng.randint(1, 7)), rng.randint(0, 9), run % 5
        while n > 0:
            lines += [f"{run},{step},{n},{digit},{total}" for step in ("loop", "take")]
            digit = n % 10
            lines.append(f"{run},odd,{n},{digit},{total}")
            if digit % 2:
                lines.append(f"{run},add,{n},{digit},{total}")
                total += digit
            lines.append(f"{run},drop,{n},{digit},{total}")
            n //= 10
        lines += [f"{run},{step},{n},{digit},{total}" for step in ("loop", "end")]
    wanted = ("digit = n % 10", "digit % 2", "n = n // 10")
    return Input(
        {"digits.csv": "\n".join(lines) + "\n"}, lambda source: all(part in source for part in wanted)
    )


class Job(NamedTuple):
    make: Callable[[int, random.Random], Input]
    unit: str
    large: int


JOBS = {
    "fill": Job(shipments, "rows", 100_000),
    "extract": Job(mail_log, "lines", 50_000),
    # Ten times this is near the longest text that the page edits.
    "edit": Job(assertions, "lines", 8_000),
    "trace": Job(odd_digits, "states", 20_000),
}
