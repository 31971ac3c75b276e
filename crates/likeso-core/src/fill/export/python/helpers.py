"""The helpers that exported rules draw on. A rule gets only those that it needs.

Two blank lines part one helper from the next. The empty tables are filled in on export.
A helper that cannot do its job raises LookupError.
"""

import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from decimal import ROUND_HALF_EVEN, Context, Decimal
from functools import lru_cache

_Span = tuple[int, int]


_Token = str | Callable[[str], list[_Span]]


_SPACES = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))


_LETTERS = ""


_ALNUM = ""


_WORD = ""


_NUMBER = ""


_CHARACTER = ""


_CURRENCY = ""


_HONORIFICS: set[str] = set()


_NAME_SUFFIXES: set[str] = set()


_PARTICLES: set[str] = set()


_UNITS: set[str] = set()


_MINOR_WORDS: set[str] = set()


_ENTITIES: dict[str, str] = {}


@lru_cache(maxsize=1024)
def _compile(pattern: str, others: frozenset[str]) -> re.Pattern[str]:
    """re has no Unicode categories, so each is spelled out in ASCII and the text's other characters."""
    known = [*map(chr, range(128)), *sorted(others), "\u01c5", "\u02b0", "\u05d0", "\u0300"]

    def spell(name: re.Match[str]) -> str:
        return re.escape("".join(c for c in known if unicodedata.category(c).startswith(name[1])))

    return re.compile(re.sub(r"\\\\|\\p\{(\w+)\}", lambda m: spell(m) if m[1] else m[0], pattern), re.ASCII)


def _regex(pattern: str, text: str) -> re.Pattern[str]:
    return _compile(pattern, frozenset(() if text.isascii() else (c for c in text if c > "\x7f")))


def _spans(token: _Token, text: str) -> list[_Span]:
    return token(text) if callable(token) else [m.span() for m in _regex(token, text).finditer(text)]


def _all(token: _Token, text: str) -> list[str]:
    return [text[start:end] for start, end in _spans(token, text)]


def _starts_with(pattern: str, text: str) -> bool:
    return _regex(pattern, text).match(text) is not None


def _only(token: _Token, pattern: str) -> _Token:
    """The token's matches that start with the pattern."""
    return lambda text: [(a, b) for a, b in _spans(token, text) if _starts_with(pattern, text[a:b])]


def _splits_run(text: str, at: int) -> bool:
    return at > 0 and _starts_with(r"[\p{L}\p{M}]{2}|[0-9]{2}", text[at - 1 : at + 1])


def _keyword(word: str) -> _Token:
    """The word, where it is no part of a longer one."""
    return lambda text: [
        s for s in _spans(re.escape(word), text) if not any(_splits_run(text, at) for at in s)
    ]


def _shaped(pattern: str) -> _Token:
    """The pattern, where it cuts no word, number or run of one character in two."""

    def find(text: str) -> list[_Span]:
        spans: list[_Span] = []
        for start in range(len(text)):
            done = spans[-1][1] if spans else 0
            is_free = start == done or (start > done and text[start - 1] != text[start])
            match = _regex(pattern, text).match(text, start) if is_free else None
            if match and not _splits_run(text, start) and not _splits_run(text, match.end()):
                spans.append(match.span())
        return spans

    return find


def _field(separator: str) -> _Token:
    """The parts between separators, without the spaces at their ends."""

    def find(text: str) -> list[_Span]:
        spans, at = [], 0
        for part in text.split(separator):
            start = at + len(part) - len(part.lstrip(_SPACES))
            spans.append((start, start + len(part.strip(_SPACES))))
            at += len(part) + len(separator)
        return spans

    return find


def _inside(opening: str, closing: str) -> _Token:
    def find(text: str) -> list[_Span]:
        spans, start, depth = [], None, 0
        for at, c in enumerate(text):
            if start is None:
                start = at + 1 if c == opening else None
            elif c == closing and depth == 0:
                spans.append((start, at))
                start = None
            else:
                depth += (c == opening) - (c == closing)
        return spans

    return find


def _name(text: str) -> list[_Span]:
    """The words of a name with their particles, without honorifics and suffixes."""
    words, spans = _spans(_WORD, text), list[_Span]()
    while words:
        start, end = words.pop(0)
        word = text[start:end].lower()
        if word in _NAME_SUFFIXES or (word in _HONORIFICS and words):
            continue
        joins = bool(spans) or _starts_with(r"[\p{Ll}\p{M}]", text[start:])
        while joins and word in _PARTICLES and words and text[end : words[0][0]] == " ":
            word, end = text[words[0][0] : words[0][1]].lower(), words.pop(0)[1]
        spans.append((start, end))
    return spans


def _known(entries: set[str], codes_up_to: int) -> _Token:
    """The longest entry at each word. Short ones are codes, and count only in capitals."""

    def is_entry(found: str) -> bool:
        return found.lower() in entries and (len(found.encode()) > codes_up_to or found == found.upper())

    def find(text: str) -> list[_Span]:
        words, spans = _spans(_WORD, text), list[_Span]()
        for index, (start, _) in enumerate(words):
            ends = [end for _, end in words[index : index + 4] if is_entry(text[start:end])]
            if ends and (not spans or start >= spans[-1][1]):
                spans.append((start, ends[-1]))
        return spans

    return find


def _quantity(text: str) -> list[_Span]:
    spans: list[_Span] = []
    at = 0
    while number := _regex(_NUMBER, text).search(text, at):
        at = number.end()
        unit = _regex(r"( ?)(%|[\p{L}\p{M}]+)", text).match(text, at)
        is_unit = unit and (not unit[1] or len(unit[2].encode()) == 1 or unit[2].lower() in _UNITS)
        if unit and is_unit and not _starts_with(_LETTERS, text[: number.start()][-1:]):
            at = unit.end()
            spans.append((number.start(), at))
    return spans


def _money(text: str) -> list[_Span]:
    spans: list[_Span] = []
    for start, end in _spans(_NUMBER, text):
        if start > (spans[-1][1] if spans else 0) and re.match(_CURRENCY, text[start - 1]):
            spans.append((start - 1, end))
        elif re.match(_CURRENCY, text[end:]):
            spans.append((start, end + 1))
        elif re.search(_CURRENCY, text[start:end]):
            spans.append((start, end))
    return spans


def _pick(places: list[int], nth: int, otherwise: int | None) -> int:
    if abs(nth) > len(places) and otherwise is not None:
        return otherwise
    return places[nth - (nth > 0)]


def _places(text: str, left: _Token | None, right: _Token | None) -> list[int]:
    """Where `left` ends and `right` begins."""
    ends = [end for _, end in _spans(left, text)] if left else []
    starts = [start for start, _ in _spans(right, text)] if right else []
    return [at for at in ends if at in starts] if left and right else ends + starts


# A position is given the text, the other end if it counts from that, and whether it is the start.
_Position = Callable[[str, int | None, bool], int]


def _at(
    nth: int, after: _Token | None = None, before: _Token | None = None, or_edge: bool = False
) -> _Position:
    """The nth place that is after one token and before another; -1 is the last."""

    def locate(text: str, other: int | None, is_start: bool) -> int:
        places = _places(text, after, before)
        if other is not None and is_start:
            places = [at for at in places if at < other + (before is None)]
        elif other is not None:
            places = [at for at in places if at >= other + (after is not None)]
        return _pick(places, nth, (0 if is_start else len(text)) if or_edge else None)

    return locate


def _offset(count: int) -> _Position:
    """So many characters from the start, or from the end if negative."""

    def locate(text: str, other: int | None, is_start: bool) -> int:
        start, end = (0, other) if is_start else (other or 0, None)
        if is_start != (count < 0):
            start, end = 0, None
            _all(_CHARACTER, text)[abs(count) - 1]  # Raises if the text is too short.
        characters = _all(_CHARACTER, text[start:end])
        return start + len("".join(characters[:count]))

    return locate


def _between(text: str, start: _Position | None, end: _Position | None, counted_from: str = "") -> str:
    """The part between two positions, of which one may count from the other. None is the text's edge."""
    if counted_from == "end":
        last = end(text, None, False) if end else len(text)
        first = start(text, last, True) if start else 0
    else:
        first = start(text, None, True) if start else 0
        last = end(text, first if counted_from else None, False) if end else len(text)
    if first > last:
        raise LookupError(text)
    return text[first:last]


def _first(count: int, text: str) -> str:
    """The first characters, each with its accents."""
    return "".join(_all(_CHARACTER, text)[:count])


def _last(count: int, text: str) -> str:
    return "".join(_all(_CHARACTER, text)[-count:]) if count else ""


def _replace(token: _Token, text: str, new: Callable[[str], str]) -> str:
    parts, at = [], 0
    for start, end in _spans(token, text):
        parts += [text[at:start], new(text[start:end])]
        at = end
    return "".join(parts) + text[at:]


def _without_percents(text: str) -> str:
    try:
        return re.sub(
            "(?:%[0-9A-Fa-f]{2})+", lambda run: bytes.fromhex(run[0].replace("%", "")).decode(), text
        )
    except UnicodeDecodeError as error:
        raise LookupError(text) from error


def _without_entities(text: str) -> str:
    def character(entity: re.Match[str]) -> str:
        if entity[3]:
            return _ENTITIES.get(entity[3], entity[0])
        code = int(entity[1]) if entity[1] else int(entity[2], 16)
        if code > 0x10FFFF or 0xD800 <= code < 0xE000:
            raise LookupError(text)
        return chr(code)

    return re.sub("&(?:#([0-9]{1,7})|#[xX]([0-9A-Fa-f]{1,7})|([a-z]+));", character, text)


def _mask(mask: str, text: str) -> str:
    if len(text) != mask.count("#"):
        raise LookupError(text)
    characters = iter(text)
    return "".join(next(characters) if place == "#" else place for place in mask)


def _padding(text: str, width: int, fill: str) -> str:
    return fill * (width - len(_all(_CHARACTER, text)))


def _has(token: _Token, text: str, start: bool = False, end: bool = False) -> bool:
    """Whether the trimmed text has the token, at its start or end if those are asked for."""
    text = text.strip(_SPACES)
    spans = _spans(token, text)
    first, last = (spans[0], spans[0] if start else spans[-1]) if spans else ((0, 0), (0, 0))
    return bool(spans) and (not start or first[0] == 0) and (not end or last[1] == len(text))


def _holds(test: Callable[[], bool]) -> bool:
    with suppress(LookupError):
        return test()
    return False


def _title(text: str, minor: set[str] | None = None) -> str:
    """O'Neill has a capital after its apostrophe; didn't and I'll have none."""
    parts, at, previous = [], 0, ""
    for start, end in _spans(_ALNUM, text):
        gap, word = text[at:start], text[start:end]
        is_tail = gap in ("'", "\u2019") and (len(previous.encode()) > 1 or len(word.encode()) <= 2)
        head = 0 if at and (is_tail or (word.isascii() and word.lower() in (minor or ()))) else 1
        parts += [gap, word[:head].upper(), word[head:].lower()]
        at, previous = end, word
    return "".join(parts) + text[at:]


def _capital(text: str, rest: Callable[[str], str]) -> str:
    head = next((start + 1 for start, _ in _spans(_ALNUM, text)), len(text))
    return text[:head].upper() + rest(text[head:])


def _swap(text: str) -> str:
    return "".join(c.lower() if c.isupper() else c.upper() for c in text)


def _identifier(text: str, joint: str, first: Callable[[str], str], later: Callable[[str], str]) -> str:
    """The words of a phrase, camelCase or snake_case, each spelled anew."""
    words = []
    for start, end in _spans(_ALNUM, text):
        run = text[start:end]
        is_small = [_starts_with(r"[\p{Ll}\p{M}]", c) for c in run] + [False]
        humps = [
            at for at in range(1, len(run)) if run[at].isupper() and (is_small[at - 1] or is_small[at + 1])
        ]
        words += [(start + a, run[a:b]) for a, b in zip([0, *humps], [*humps, len(run)], strict=True)]
    parts = [first(word) for _, word in words[:1]]
    for start, word in words[1:]:
        is_tail = len(word.encode()) <= 2 and text[start - 1] in "'\u2019"
        parts.append(word.lower() if is_tail else joint + later(word))
    return "".join(parts)


def _sentence(text: str) -> str:
    return _capital(text, str.lower)


def _unaccent(text: str) -> str:
    plain = dict(zip("ßæÆœŒøØłŁđĐı", ["ss", "ae", "AE", "oe", "OE", *"oOlLdDi"], strict=True))

    def strip(c: str) -> str:
        parts = unicodedata.normalize("NFD", c)
        kept = re.sub("[\u0300-\u036f]", "", parts)
        return plain.get(c, c if kept == parts else kept)

    return "".join(map(strip, text))


def _count(text: str) -> int:
    """A cell that is an index or a width."""
    if not re.fullmatch(r"\+?[0-9]+", text.strip(_SPACES)) or int(text) > 65535:
        raise LookupError(text)
    return int(text)


def _nth(items: list[str], number: int) -> str:
    return items[number - 1 if number else len(items)]


def _sought(text: str) -> str:
    if not text:
        raise LookupError(text)
    return text


def _split(text: str, sought: str) -> tuple[str, str]:
    parts = text.split(_sought(sought), 1)
    return parts[0], parts[1]


_EXACT = Context(prec=100)


def _fit(value: Decimal) -> Decimal:
    """The value in 96 bits and at most 28 decimals, which is what the rule calculates with."""
    for places in range(min(28, max(0, -int(value.as_tuple().exponent))), -1, -1):
        fitted = value.quantize(Decimal(1).scaleb(-places), ROUND_HALF_EVEN, _EXACT)
        if fitted.scaleb(places, _EXACT).copy_abs() < 2**96:
            return fitted
    raise LookupError(value)


def _calculate(left: Decimal, operator: str, right: Decimal) -> Decimal:
    if operator == "/" and not right:
        raise LookupError(right)
    operations = {"+": _EXACT.add, "-": _EXACT.subtract, "*": _EXACT.multiply, "/": _EXACT.divide}
    return _fit(operations[operator](left, right))


def _next_word(text: str) -> str:
    return "".join(_all("^(?:['\"\u2032\u2033]|" + _LETTERS + ")", text.lstrip(_SPACES)))


def _measure(number: Decimal, after: str, sizes: dict[str, str]) -> Decimal:
    """The size of a number with the unit after it, and of the quantities that follow on, as in 1h 30m."""

    def unit(text: str) -> str:
        return "".join(c.lower() if c.isascii() else c for c in _next_word(text))

    total = _calculate(number, "*", Decimal(sizes[unit(after)]))
    while True:
        rest = after.lstrip(_SPACES)[len(unit(after)) :].lstrip(_SPACES)
        after = rest.lstrip("0123456789")
        if after == rest or unit(after) not in sizes:
            return total
        number = _fit(Decimal(rest[: len(rest) - len(after)]))
        total = _calculate(total, "+", _calculate(number, "*", Decimal(sizes[unit(after)])))


def _number(
    text: str,
    pattern: str = _NUMBER,
    mark: str = ".",
    kilo: int = 0,
    unit: tuple[str, dict[str, str]] | None = None,
) -> Decimal:
    """The first number in the text. (5) and 5- are negative, and K, M and B are powers of `kilo`.

    `unit` is the size of the unit to convert to, with that of each unit that may follow the number.
    """
    start, end = _spans(pattern, text)[0]
    before, after = text[:start], text[end:]
    value = Decimal(re.sub(f"[^-0-9eE{mark}]", "", text[start:end].replace("\u2212", "-")).replace(",", "."))
    if re.match("[.,][0-9]", after) or _fit(value).as_tuple().exponent != min(
        0, int(value.as_tuple().exponent)
    ):
        raise LookupError(text)
    word = _next_word(after).lower()
    names = ["k kb kib thousand", "m mb mib mn million", "b g gb gib bn billion", "t tb tib trillion"]
    power = sum(index for index, known in enumerate(names, 1) if word in known.split())
    value = _calculate(_fit(value), "*", Decimal(kilo**power if kilo and (kilo, word) != (1024, "b") else 1))
    if unit:
        value = _calculate(_measure(value, after, unit[1]), "/", Decimal(unit[0]))
    marks = tuple(
        re.sub(f"^(?:\\s|{_CURRENCY})+|(?:\\s|{_CURRENCY})+$", "", side) for side in (before, after)
    )
    is_signed = marks[0] in ("-", "\u2212") and re.search(_CURRENCY, before)
    return value.copy_abs().copy_negate() if is_signed or marks in (("(", ")"), ("", "-")) else value


def _round(value: Decimal, step: str, direction: str, origin: str = "0") -> Decimal:
    steps = _calculate(_calculate(value, "-", Decimal(origin)), "/", Decimal(step))
    rounded = _calculate(steps.quantize(Decimal(1), direction, _EXACT), "*", Decimal(step))
    return _calculate(rounded, "+", Decimal(origin))


def _compact(value: Decimal, rounded: Callable[[Decimal], Decimal], write: Callable[[Decimal], str]) -> str:
    suffixes = ["", "K", "M", "B", "T"]
    while rounded(value).copy_abs() >= 1000 and len(suffixes) > 1:
        value, suffixes = _calculate(value, "/", Decimal(1000)), suffixes[1:]
    return write(rounded(value)) + suffixes[0]


def _ordinal(number: int) -> str:
    return "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")


def _write(
    value: Decimal,
    digits: int = 0,
    decimals: int = 0,
    keep_zeros: bool = False,
    mark: str = ".",
    group: str = "",
    indian: bool = False,
    signs: tuple[str, str] = ("", "-"),
    symbol: str = "",
    ordinal: bool = False,
    align: tuple[int, int] = (0, 0),
) -> str:
    """The number with at least so many digits and decimals. `signs` are those above and below zero."""
    whole, _, fraction = f"{value.copy_abs():f}".partition(".")
    whole, fraction = (
        whole.zfill(digits),
        (fraction if keep_zeros else fraction.rstrip("0")).ljust(decimals, "0"),
    )
    sign = signs[value < 0]
    grouped = re.sub(r"(?<=.)(?=(..)*...$)" if indian else r"(?<=.)(?=(...)+$)", lambda _: group, whole)
    text = " " * (align[0] - len(sign + whole)) + sign + symbol + grouped
    text += (mark if fraction or align[1] else "") + fraction + (_ordinal(int(whole)) if ordinal else "")
    return text + (")" if sign == "(" else "") + " " * (align[1] - len(fraction))


def _by_value(item: str) -> tuple[bool, Decimal, str]:
    """Sorts numbers by value, and other items after them."""
    is_number = re.fullmatch(r"[-+]?[0-9]{1,14}(\.[0-9]{1,14})?", item)
    return not is_number, Decimal(item if is_number else 0), item
