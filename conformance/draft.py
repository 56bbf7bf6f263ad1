"""A contract while it is written: its parts in reading order, and how values are spelled."""

import textwrap
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from typing import Literal

from terms import ROLE_SIGNS, SHIFTS, Terms
from tool import Tool

Part = Literal["Parties", "Terms", "Accounts", "State", "Rules", "Market", "Timetable"]
PARTS: tuple[Part, ...] = ("Parties", "Terms", "Accounts", "State", "Rules", "Market", "Timetable")

# The term is wider than the loan's dates by this much, which leaves room for a shift.
MARGIN = timedelta(days=7)
# Rates and factors are held to this step, far below what could move a payment.
FINE_STEP = "0.000_000_000_000_000_001"
RATE = "percent decimals 18"
FACTOR = "int decimals 18"


@dataclass(frozen=True)
class Feed:
    """A market object, the event that announces its values, and their scale in a log."""

    code: str
    event: str
    scale: int


def number(value: Decimal) -> str:
    return f"{value.normalize():,f}".replace(",", "_")


def percent(value: Decimal) -> str:
    return f"{number(value * 100)}%"


def commented(prose: str, code: str) -> str:
    lines = textwrap.wrap(prose, 100, initial_indent="/// ", subsequent_indent="/// ", break_on_hyphens=False)
    return "\n".join([*lines, code])


def block(head: str, statements: list[str]) -> str:
    return "\n".join([head + " {", *statements, "}"])


class Draft:
    def __init__(self, name: str, terms: Terms, tool: Tool) -> None:
        self.terms = terms
        self.currency = terms.texts["currency"]
        self.holder = "lender" if ROLE_SIGNS[terms.choice("contractRole")] > 0 else "borrower"
        self.is_running = terms.dates["initialExchangeDate"] <= terms.dates["statusDate"]
        convention = terms.choice("businessDayConvention")
        self.shift = SHIFTS.get(convention[2:]) if terms.choice("calendar") == "MF" else None
        self.counts_unshifted = self.shift is not None and convention.startswith("CS")
        self.first_day = min(terms.dates.values()) - MARGIN
        self.last_day = date.max
        self.title = ""
        self.feeds: list[Feed] = []
        self.event_types: dict[str, str] = {}
        self.last_numbers: dict[str, dict[str, str]] = {}
        self._name = "loan_" + name.replace("-", "_")
        self._tool = tool
        self._parts: dict[Part, list[str]] = {part: [] for part in PARTS}

    def add(self, part: Part, prose: str, code: str) -> None:
        self._parts[part].append(commented(prose, code))

    def const(self, name: str, value: object, prose: str) -> None:
        self.add("Terms", prose, f"const {name} = {value}")

    def var(self, name: str, kind: str, first: str, prose: str) -> None:
        self.add("State", prose, f"var {name}: {kind} = {first}")

    def action(self, head: str, statements: list[str], prose: str) -> None:
        self.add("Rules", prose, block(f"action {head}", statements))

    def money(self, term: str) -> str:
        """The amount that a term gives, in the unit's ten decimals."""
        self.terms.need(term)
        text = number(self.terms.numbers[term])
        amount = f"{text} {self.currency}"
        return f"round_half_even({amount})" if len(text.partition(".")[2].replace("_", "")) > 10 else amount

    def shifted(self, day: str) -> str:
        """The day on which something that is due on `day` is done."""
        return f"{self.shift}({day}, Weekdays)" if self.shift else day

    def counted(self, day: str) -> str:
        """The day up to which interest is counted for something that is due on `day`."""
        return day if self.counts_unshifted else self.shifted(day)

    def holds(self, condition: str) -> bool:
        """Ask the program about the constants so far. A clause that can never apply would not seal."""
        return self._evaluate(f"if {condition} then 1 else 0") == 1

    def start_before(self, day: str) -> None:
        """Have the term start before a constant date."""
        self.first_day = min(self.first_day, self._date(day) - MARGIN)

    def end_after(self, day: str) -> None:
        """End the term just after a constant date."""
        self.last_day = self._date(day) + MARGIN

    def source(self) -> str:
        sections = [f"// {part}\n\n" + "\n\n".join(found) for part, found in self._parts.items() if found]
        return "\n\n".join([self._head(), *sections]) + "\n"

    def _head(self) -> str:
        end = "" if self.last_day == date.max else self.last_day
        return commented(self.title, f"contract {self._name}\nterm {self.first_day} .. {end}")

    def _date(self, day: str) -> date:
        digits = self._evaluate(f"year({day}) * 10_000 + month({day}) * 100 + day({day})")
        return date(digits // 10_000, digits // 100 % 100, digits % 100)

    def _evaluate(self, expression: str) -> int:
        constants = [self._head(), *self._parts["Parties"], *self._parts["Terms"]]
        return self._tool.evaluate("\n".join(constants), expression)
