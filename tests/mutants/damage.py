"""Small random changes to a text. Most put like for like, so that many mutants still parse and reach the analyses."""

import re

MARKUP = "<x-y>"
"""No page may have this unescaped."""

_TOKEN = re.compile(r'"[^"\n]*"|[%@^#!]?[\w.]+|\s+|.')
_NUMBERS = [0, 0, 1, 1, 2, 3, 7, 64, 1000, 65535, -1, 2**31 - 1, 2**32 - 1, 2**63 - 1]
_STRINGS = ["", MARKUP, "größe", "a b", "{0}%s", "../up.c", "/", "\\00", "\\FF", "\\22)", "\\0A", "x" * 500]


def damaged(text, rng, lines=""):
    """The text after one to three changes. Each is to a line that matches the pattern `lines`."""
    rows = text.splitlines(keepends=True)
    for _ in range(rng.choice([1, 1, 1, 2, 3])):
        eligible = [at for at, row in enumerate(rows) if _is_code(row) and re.search(lines, row)]
        if not eligible:
            break
        at, other = rng.choice(eligible), rng.choice(eligible)
        if rng.random() < 0.25:
            _move_line(rows, at, other, rng)
        else:
            change = rng.choice([_like_for_like, _like_for_like, _odd_number, _odd_string, _lost_item, _slip])
            surroundings = "".join(rows[max(0, at - 8) : at + 8]) + rows[other]
            rows[at] = change(rows[at], surroundings, rng) or _like_for_like(rows[at], surroundings, rng) or ""
    return "".join(rows)


def cut(text, rng):
    """The text without its start or its end, as when it is copied from a terminal."""
    at = rng.randrange(len(text))
    return rng.choice([text[:at], text[at:]])


def _is_code(row):
    return bool(row.strip()) and not re.match(r"\s*(//|;) (?!.*IR Dump)", row)


def _move_line(rows, at, other, rng):
    match rng.randrange(4):
        case 0:
            rows[at] = ""
        case 1:
            rows[at - 1], rows[at] = rows[at], rows[at - 1]
        case 2:
            rows[at], rows[other] = rows[other], rows[at]
        case _:
            rows.insert(rng.choice([at, other]), rows[at])


def _replace_one(pattern, row, rng, replacement):
    """The row with one match of the pattern replaced, or `None` if it has none."""
    matches = list(re.finditer(pattern, row))
    if not matches:
        return None
    found = rng.choice(matches)
    return row[: found.start()] + replacement(found[0]) + row[found.end() :]


def _shape(token):
    """Tokens of one shape can often stand for each other, as `%a` and `%b`, `!3` and `!7`, or `i32` and `i64`."""
    if token.isdigit():
        return "number"
    if token[0].isalpha():
        return token[:2] if token[1:2].isalpha() else token[0]
    return token[0], token[1:2].isdigit()


def _like_for_like(row, surroundings, rng):
    def alike(token):
        others = [each for each in _TOKEN.findall(surroundings) if each != token and _shape(each) == _shape(token)]
        return rng.choice(others or [token])

    # A definition keeps its name, or all its uses would fail alike.
    return _replace_one(r"(?<![\w.])[%@^#!]?[\w.]++(?! =|: )", row, rng, alike)


def _odd_number(row, surroundings, rng):
    return _replace_one(r"(?<![\w%#!.^])\d+", row, rng, lambda old: str(rng.choice(_NUMBERS)))


def _odd_string(row, surroundings, rng):
    return _replace_one(r'"[^"\n]*"', row, rng, lambda old: f'"{rng.choice(_STRINGS)}"')


def _lost_item(row, surroundings, rng):
    """Drops a field of a metadata node, an attachment, an operand or a location."""
    return _replace_one(r", [^,(){}\[\]\n]+| loc\([^()]*\)", row, rng, lambda old: "")


def _slip(row, surroundings, rng):
    return _replace_one(_TOKEN, row, rng, lambda old: rng.choice([" ", old * 2, "null", *_TOKEN.findall(row)]))
