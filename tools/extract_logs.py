"""Writes seeded extract tasks for the usual logs, one to a line: `python3 tools/extract_logs.py > logs.jsonl`.

With `--access BYTES` it writes an access log of about that size instead. All values are invented.
"""

import argparse
import json
import sys
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from itertools import product
from random import Random

Record = dict[str, str | None]
# The text of one entry, and its record unless it is noise.
Entry = tuple[str, Record | None]

LINES = 2000
USERS = ["alice", "bob", "deploy", "j.smith", "svc_backup", "www-data"]
PATHS = [
    "/",
    "/index.html",
    "/api/v2/items/{n}",
    "/search?q=red+shoes&page={n}",
    "/static/app.{n}.js",
    "/login",
]
AGENTS = [
    "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0",
    "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/126.0 Safari/537.36",
    "curl/8.5.0",
    "Mozilla/5.0 (compatible; ExampleBot/2.1; +http://bot.example.com/about)",
    "-",
]
MESSAGES = [
    "Accepted publickey for {user} from {ip} port {n} ssh2",
    "session opened for user {user} by (uid=0)",
    "Connection reset",
    "Started",
    "retrying in {n} ms: timeout after 3 attempts",
    "cache stats: hits={n}, misses=12 [eviction: lru]",
    'request "GET {path}" took {n} ms - slow',
    "could not open /var/lib/app/{n}.lock (permission denied)",
    "{n} jobs queued, 2 running",
    "[worker {n}] shutting down...",
    "state changed:  IDLE -> BUSY",
    "user={user} action=login result=ok",
]


class Source(Random):
    """Random values, and a clock that passes from the end of one month into the next."""

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.now = datetime(2024, 9, 28, 21, 4, 5)

    def tick(self) -> datetime:
        self.now += timedelta(milliseconds=self.randrange(600_000))
        return self.now

    def chance(self, share: float) -> bool:
        return self.random() < share

    def address(self) -> str:
        if self.chance(0.04):
            return f"2001:db8::{self.randrange(65536):x}"
        return ".".join(str(self.randrange(1, 255)) for _ in range(4))

    def number(self) -> str:
        return str(self.randrange(1, 10 ** self.randint(1, 5)))

    def path(self) -> str:
        return self.choice(PATHS).format(n=self.number())

    def message(self) -> str:
        return self.choice(MESSAGES).format(
            user=self.choice(USERS), ip=self.address(), n=self.number(), path=self.path()
        )


def syslog(source: Source) -> Entry:
    now = source.tick()
    time, host = (
        f"{now:%b} {now.day:2} {now:%T}",
        source.choice(["web-01", "db2", "gateway", "mail.example.org"]),
    )
    if source.chance(0.01):
        return f"{time} {host} -- MARK --", None
    program = source.choice(["sshd", "CRON", "kernel", "systemd", "postfix/smtpd", "systemd-logind", "sudo"])
    pid, message = None if program in ("kernel", "sudo") else source.number(), source.message()
    tag = f"{program}[{pid}]" if pid else program
    return f"{time} {host} {tag}: {message}", {
        "time": time,
        "host": host,
        "program": program,
        "pid": pid,
        "message": message,
    }


def apache_access(source: Source) -> Entry:
    record: Record = {
        "client": source.address(),
        "user": source.choice(USERS) if source.chance(0.2) else "-",
        "time": f"{source.tick():%d/%b/%Y:%T} +0000",
        "method": source.choice(["GET", "GET", "GET", "POST", "HEAD", "DELETE"]),
        "path": source.path(),
        "status": source.choice(["200", "200", "200", "301", "304", "404", "500"]),
        "bytes": "-" if source.chance(0.1) else source.number(),
        "referrer": f"https://www.example.com{source.path()}" if source.chance(0.6) else "-",
        "agent": source.choice(AGENTS),
    }
    layout = '{client} - {user} [{time}] "{method} {path} HTTP/1.1" {status} {bytes} "{referrer}" "{agent}"'
    return layout.format_map(record), record


def apache_iso_dates(source: Source) -> Entry:
    text, record = apache_access(source)
    assert record
    return text, {"client": record["client"], "day": f"{source.now:%F}", "status": record["status"]}


def apache_error(source: Source) -> Entry:
    now, level = source.tick(), source.choice(["error", "warn", "notice"])
    time, module = f"{now:%a %b %d %T.%f %Y}", source.choice(["core", "ssl", "mpm_event", "proxy_http"])
    pid, message = source.number(), f"AH{source.randrange(3000):05}: {source.message()}"
    client = f"{source.address()}:{source.number()}" if source.chance(0.6) else None
    text = f"[{time}] [{module}:{level}] [pid {pid}] " + (f"[client {client}] " if client else "") + message
    return text, {
        "time": time,
        "module": module,
        "level": level,
        "pid": pid,
        "client": client,
        "message": message,
    }


def nginx_access(source: Source) -> Entry:
    text, record = apache_access(source)
    assert record
    took, upstream = (
        f"{source.random():.3f}",
        f"10.0.0.{source.randrange(9)}:8080" if source.chance(0.7) else None,
    )
    text += (f" upstream={upstream}" if upstream else "") + f" rt={took}"
    return text, {name: record[name] for name in ("client", "time", "path", "status")} | {
        "upstream": upstream,
        "took": took,
    }


def nginx_error(source: Source) -> Entry:
    time, level, pid = (
        f"{source.tick():%Y/%m/%d %T}",
        source.choice(["error", "warn", "crit"]),
        source.number(),
    )
    message, client, request = source.message(), source.address(), f"GET {source.path()} HTTP/1.1"
    upstream = f"http://127.0.0.1:9000{source.path()}" if source.chance(0.4) else None
    text = (
        f"{time} [{level}] {pid}#{pid}: *{source.number()} {message}, client: {client}, server: example.com"
    )
    text += (
        f', request: "{request}"'
        + (f', upstream: "{upstream}"' if upstream else "")
        + ', host: "example.com"'
    )
    return text, {
        "time": time,
        "level": level,
        "message": message,
        "client": client,
        "request": request,
        "upstream": upstream,
    }


def log4j_parts(source: Source) -> tuple[str, Record, list[str]]:
    now, level = source.tick(), source.choice(["INFO", "INFO", "INFO", "DEBUG", "WARN", "ERROR"])
    record: Record = {
        "time": f"{now:%F %T},{now.microsecond // 1000:03}",
        "level": level,
        "thread": source.choice(["main", "http-nio-8080-exec-7", "pool-2-thread-1", "Timer thread 3"]),
        "logger": source.choice(
            ["com.example.shop.Cart", "o.e.jetty.Server", "Audit", "com.example.Pool$Worker"]
        ),
        "message": source.message(),
    }
    trace = []
    if level == "ERROR" and source.chance(0.5):
        trace = [
            f"{source.choice(['java.io.IOException', 'java.lang.IllegalStateException'])}: {source.message()}"
        ]
        trace += [
            f"\tat com.example.shop.Cart.add(Cart.java:{source.number()})"
            for _ in range(source.randint(2, 6))
        ]
        if source.chance(0.4):
            trace += ["Caused by: java.net.SocketException: Broken pipe", "\t... 12 more"]
    return (
        "\n".join(["{time} {level:5} [{thread}] {logger} - {message}".format_map(record), *trace]),
        record,
        trace,
    )


def log4j(source: Source) -> Entry:
    return log4j_parts(source)[:2]


def log4j_whole_traces(source: Source) -> Entry:
    text, record, trace = log4j_parts(source)
    return text, record | {"message": "\n".join([str(record["message"]), *trace])}


def log4j_exceptions(source: Source) -> Entry:
    text, record, trace = log4j_parts(source)
    return text, {
        "time": record["time"],
        "level": record["level"],
        "exception": trace[0].split(":")[0] if trace else None,
    }


def android(source: Source) -> Entry:
    if source.chance(0.005):
        return f"--------- beginning of {source.choice(['main', 'system', 'crash'])}", None
    now = source.tick()
    record: Record = {
        "time": f"{now:%m-%d %T}.{now.microsecond // 1000:03}",
        "pid": source.number(),
        "tid": source.number(),
        "level": source.choice("VDIWE"),
        "tag": source.choice(
            ["ActivityManager", "chatty", "art", "wpa_supplicant", "Google Play", "audio.primary"]
        ),
        "message": source.message(),
    }
    return "{time} {pid:>5} {tid:>5} {level} {tag:8}: {message}".format_map(record), record


def entries(kind: Callable[[Source], Entry], seed: int) -> Iterator[Entry]:
    source, lines = Source(seed), 0
    while lines < LINES:
        entry = kind(source)
        lines += entry[0].count("\n") + 1
        yield entry


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, nargs="+", default=[1])
    parser.add_argument("--access", type=int, metavar="BYTES")
    args = parser.parse_args()
    if args.access:
        source = Source(args.seed[0])
        block = "".join(apache_access(source)[0] + "\n" for _ in range(50_000)).encode()
        for _ in range(max(1, round(args.access / len(block)))):
            sys.stdout.buffer.write(block)
        return
    kinds = [syslog, apache_access, apache_iso_dates, apache_error, nginx_access, nginx_error]
    kinds += [log4j, log4j_whole_traces, log4j_exceptions, android]
    for seed, (index, kind) in product(args.seed, enumerate(kinds)):
        made = list(entries(kind, seed * 100 + index))
        text, records = "".join(text + "\n" for text, _ in made), [record for _, record in made if record]
        print(json.dumps({"id": f"logs/{kind.__name__}/{seed}", "text": text, "records": records}))


if __name__ == "__main__":
    main()
