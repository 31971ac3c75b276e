"""The benchmark's rules: each with its data, and the same rule written by hand for each peer."""

from typing import NamedTuple

import polars as pl

FIRST = [
    "Ada",
    "Grace",
    "Alan",
    "Edsger",
    "Barbara",
    "Donald",
    "Margaret",
    "Dennis",
    "Frances",
    "Ken",
    "Radia",
    "Niklaus",
    "Hedy",
    "Tim",
]
LAST = [
    "Lovelace",
    "Hopper",
    "Turing",
    "Dijkstra",
    "Liskov",
    "Knuth",
    "Hamilton",
    "Ritchie",
    "Allen",
    "Thompson",
    "Perlman",
    "Wirth",
]
FIRST_ABROAD = [
    "Jürgen",
    "Zoë",
    "Søren",
    "Łukasz",
    "François",
    "Íñigo",
    "Дмитрий",
    "Ελένη",
    "Çağla",
    "Åsa",
    "Ольга",
]
LAST_ABROAD = [
    "Müller",
    "Dvořák",
    "García",
    "Nguyễn",
    "Jørgensen",
    "Иванова",
    "Öztürk",
    "Παππάς",
    "Lefèvre",
    "Wałęsa",
]
DOMAINS = ["example.com", "mail.example.org", "example.net", "research.example.edu", "shop.example"]
CITIES = ["London", "New York", "Oslo", "Buenos Aires", "Nairobi", "Kyoto", "Wellington"]


def number(salt: int, below: int) -> str:
    """SQL for a fixed pseudo-random number in each row."""
    return f"(hash(i * 16 + {salt}) % {below})::BIGINT"


def pick(salt: int, words: list[str]) -> str:
    return f"{words}[1 + {number(salt, len(words))}]"


class Case(NamedTuple):
    name: str
    inputs: dict[str, str]
    """SQL that makes each input column from the row number `i`."""
    polars: pl.Expr
    duckdb: str


phone, parts = pl.col("phone"), pl.col("name").str.split_exact(", ", 1)
FOUR_NAMES = ", ".join([pick(1, FIRST), pick(2, FIRST), pick(3, LAST), pick(4, LAST)])
LOCAL_PHONE = f"(200 + {number(1, 800)}) || '-' || (1000 + {number(2, 9000)})"

CASES = [
    Case(
        "substring",
        {
            "email": f"lower({pick(1, FIRST)} || '.' || {pick(2, LAST)}) || {number(3, 1000)} || '@' || {pick(4, DOMAINS)}"
        },
        pl.col("email").str.split_exact("@", 1).struct[1],
        "split_part(email, '@', 2)",
    ),
    Case(
        "case",
        {"name": f"{pick(1, FIRST)} || ' ' || {pick(2, LAST)}"},
        pl.col("name").str.to_uppercase(),
        "upper(name)",
    ),
    Case(
        "date layout",
        {"day": f"DATE '1970-01-01' + {number(1, 20000)}::INT"},
        pl.col("day").str.to_date("%Y-%m-%d").dt.strftime("%d %b %Y"),
        "strftime(day::DATE, '%d %b %Y')",
    ),
    Case(
        "number rounding",
        {"amount": f"{number(1, 90000)} || '.' || lpad({number(2, 10000)}::TEXT, 4, '0')"},
        pl.col("amount")
        .cast(pl.Decimal(18, 4))
        .round(2, "half_away_from_zero")
        .cast(pl.Decimal(18, 2))
        .cast(pl.String),
        "amount::DECIMAL(18, 2)::TEXT",
    ),
    Case(
        "branches",
        {"phone": f"if({number(3, 3)} = 0, '', (200 + {number(4, 800)}) || '-') || {LOCAL_PHONE}"},
        pl.when(phone.str.len_bytes() > 8)
        .then("(" + phone.str.head(3) + ") " + phone.str.tail(8))
        .otherwise("local " + phone),
        "if(strlen(phone) > 8, '(' || left(phone, 3) || ') ' || right(phone, 8), 'local ' || phone)",
    ),
    Case(
        "list",
        {"name": f"array_to_string([{FOUR_NAMES}][:2 + {number(5, 3)}], ' ')"},
        pl.col("name").str.split(" ").list.eval(pl.element().str.head(1)).list.join(".") + ".",
        "array_to_string([word[1] for word in string_split(name, ' ')], '.') || '.'",
    ),
    Case(
        "two columns",
        {"first": pick(1, FIRST), "last": pick(2, LAST)},
        (pl.col("first").str.head(1) + pl.col("last")).str.to_lowercase() + "@example.com",
        "lower(first[1] || last) || '@example.com'",
    ),
    Case(
        "non-ASCII, quoted",
        {"name": f"{pick(1, LAST_ABROAD)} || ', ' || {pick(2, FIRST_ABROAD)}"},
        parts.struct[1] + " " + parts.struct[0],
        "split_part(name, ', ', 2) || ' ' || split_part(name, ', ', 1)",
    ),
]


def table_sql(case: Case, rows: int) -> str:
    """The case's table: an id, its inputs and a city, all as text."""
    inputs = ", ".join(f'({sql})::TEXT AS "{name}"' for name, sql in case.inputs.items())
    return f"SELECT (1000000 + i)::TEXT AS id, {inputs}, {pick(9, CITIES)} AS city FROM range({rows}) t(i)"
