"""Amounts, dates, identifiers and addresses, with fresh digits. Nearly all are one word."""

from collections.abc import Callable
from string import ascii_lowercase, ascii_uppercase, digits

from numpy.random import Generator

from ..chance import chance, log_uniform, pick

Figure = Callable[[Generator], str]

# In a pattern, "9" stands for any digit, "A" for a capital, "a" for a small letter, and "x" for
# a hexadecimal digit.
_WILD = {"9": digits, "A": ascii_uppercase, "a": ascii_lowercase, "x": digits + "abcdef"}
_IDENTIFIERS = """99999 999999 99999999 9999999999999 #9999 #999999 AA999999 AAA-99999 999999-A
(999999-A) A9999/99 AA-9999-99 INV-2099-9999 AAA9999AA 9A9A99 xxxxxxx xxxxxxxx-xxxx v9.9.9 9.99.9
199.99.9.99 aaa_aaaa aaaa.aaa No.99 A/A 9x999 xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
__aaaa__ __aaaaaa__ _aaaaa --aaaaa ********9999"""
SIGNS = """- - - - + + = = < > / | * % $ # @ : \N{EN DASH} \N{EM DASH} \N{MIDDLE DOT}
( ) { } ~ ? ! ... -> <= == != += && -- § ± ° £ €"""
"""What stands between words and numbers as a word of its own."""
_PHONES = """99-99999999 999-999-9999 999-9999 999-9999 +99-999-9999999 (999)999-9999 +99999999999
0999999999 099)999-9999 099-9999-9999 099.9999.9999"""
_CURRENCIES = ("$", "$", "$", "RM", "RM", "€", "£", "¥", "-", "-", "+", "@", "Rs.")
_UNITS = ("kg", "g", "ml", "mm", "cm", "km", "MB", "GB", "px", "x", "pcs", "°C", "th")
_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec"


def _fill_in(rng: Generator, pattern: str) -> str:
    return "".join(pick(rng, _WILD.get(mark, mark)) for mark in pattern)


def digit(rng: Generator) -> str:
    return pick(rng, digits)


def dash(rng: Generator) -> str:
    """What a table has in place of an amount."""
    return pick(rng, ("0", "0", "0", "-", "\N{EN DASH}", "\N{EM DASH}", "x", digit(rng)))


def character(rng: Generator) -> str:
    return pick(rng, pick(rng, (digits, digits, ascii_uppercase, ascii_uppercase, ascii_lowercase)))


def integer(rng: Generator) -> str:
    return format(int(log_uniform(rng, 1, pick(rng, (100, 1000, 1e6)))), pick(rng, ("", ",")))


def decimal(rng: Generator) -> str:
    value = log_uniform(rng, 0.01, 100) * pick(rng, (1, 1, 1, -1))
    return f"{value:.{pick(rng, (1, 2, 2, 3, 4))}f}"


def price(rng: Generator) -> str:
    """12.50 or 1,043.43."""
    value = log_uniform(rng, 0.3, pick(rng, (100, 100, 2e4)))
    return f"{round(value, pick(rng, (0, 1, 2, 2))):,.2f}"


def amount(rng: Generator) -> str:
    """A price with a sign or a currency, and sometimes a decimal comma."""
    text = price(rng)
    if chance(rng, 0.12):
        return pick(rng, ("€{}", "{}€", "{}")).format(text.translate(str.maketrans(",.", ".,")))
    return f"({text})" if chance(rng, 0.05) else pick(rng, _CURRENCIES) + text


def percentage(rng: Generator) -> str:
    return f"{log_uniform(rng, 1, 100):.{pick(rng, (0, 0, 1, 2))}f}%"


def quantity(rng: Generator) -> str:
    return f"{int(log_uniform(rng, 1, 1000))}{pick(rng, _UNITS)}"


def date(rng: Generator) -> str:
    day, month, year = rng.integers((1, 1, 1970), (29, 13, 2040)).tolist()
    forms = (
        (f"{day:02}", f"{month:02}", f"{year}"),
        (f"{day:02}", f"{month:02}", f"{year % 100:02}"),
        (f"{year}", f"{month:02}", f"{day:02}"),
        (f"{month}", f"{day}", f"{year}"),
        (f"{day:02}", _MONTHS.split()[month - 1], f"{year}"),
    )
    return pick(rng, "//--.").join(pick(rng, forms))


def time(rng: Generator) -> str:
    hour, minute, second = rng.integers((24, 60, 60)).tolist()
    return f"{hour:02}:{minute:02}" + pick(rng, ("", "", f":{second:02}", f":{second:02}", "PM"))


def identifier(rng: Generator) -> str:
    return _fill_in(rng, pick(rng, _IDENTIFIERS.split()))


def phone(rng: Generator) -> str:
    return _fill_in(rng, pick(rng, _PHONES.split()))


def signed(rng: Generator) -> str:
    """Two words: a number, and a sign that stands apart before it or after it."""
    number = pick(rng, (price, decimal, integer, digit))(rng)
    if chance(rng, 0.25):
        return f"{number} {pick(rng, '%%€-*+')}"
    return f"{pick(rng, '---++$$£<>=~±#')} {number}"


def any_figure(rng: Generator) -> str:
    return pick(rng, FIGURES)(rng)


FIGURES: tuple[Figure, ...] = (
    *(price, price, amount, amount, integer, integer, decimal, decimal, percentage, quantity),
    *(date, date, time, identifier, identifier, phone, digit, character),
)
