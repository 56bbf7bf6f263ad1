"""Reads files of ACTUS test cases, and the plain values in them."""

import json
import re
from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import Decimal
from pathlib import Path

# What changed hands on each day, by ACTUS event type. What the holder receives is above zero.
Payments = dict[tuple[date, str], Decimal]


class BadInputError(Exception):
    """Nothing can be run."""


class RefusedError(Exception):
    """One case cannot be written as a contract."""


def as_object(what: str, value: object) -> dict[str, object]:
    if not isinstance(value, dict):
        raise RefusedError(f"{what} is missing, or is not an object")
    return value


def as_rows(what: str, value: object) -> list[dict[str, object]]:
    if not isinstance(value, list):
        raise RefusedError(f"{what} is missing, or is not a list")
    return [as_object(f"an entry of {what}", row) for row in value]


def as_number(what: str, value: object) -> Decimal:
    text = str(value).strip()
    if not re.fullmatch(r"[-+]?([0-9]{1,30}\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,2})?", text):
        raise RefusedError(f"{what} is {text!r}, which is not a number")
    return Decimal(text)


def as_moment(what: str, value: object) -> datetime:
    try:
        moment = datetime.fromisoformat(str(value).strip())
    except ValueError:
        raise RefusedError(f"{what} is {str(value)!r}, which is not a date") from None
    if not 1900 <= moment.year <= 2200:
        raise RefusedError(f"{what} is {value}, which lies outside the years 1900 to 2200")
    return moment


def as_day(what: str, value: object) -> date:
    moment = as_moment(what, value)
    if moment.time() != time.min:
        raise RefusedError(f"{what} is {value}, and a contract has no time of day")
    return moment.date()


@dataclass(frozen=True)
class Case:
    """One loan. Its parts are read on demand, so that a flaw refuses this case alone."""

    name: str
    parts: dict[str, object]

    def terms(self) -> dict[str, object]:
        if self.parts.get("eventsObserved"):
            raise RefusedError("eventsObserved, the unscheduled events, are not supported")
        return as_object("terms", self.parts.get("terms"))

    def horizon(self) -> date:
        """The last day that the published results cover."""
        value = self.parts.get("to")
        return as_moment("to", value).date() if value else date.max

    def observed(self, code: str) -> list[tuple[date, Decimal]]:
        """The values of one market object."""
        what = f"dataObserved[{code!r}]"
        series = as_object(what, as_object("dataObserved", self.parts.get("dataObserved")).get(code))
        return sorted(
            (as_day(f"a timestamp of {what}", row.get("timestamp")), as_number(what, row.get("value")))
            for row in as_rows(f"{what}.data", series.get("data"))
        )

    def published(self) -> Payments:
        payments: Payments = {}
        for row in as_rows("results", self.parts.get("results")):
            key = as_day("an eventDate", row.get("eventDate")), str(row.get("eventType"))
            payments[key] = payments.get(key, Decimal(0)) + as_number("a payoff", row.get("payoff"))
        if not payments:
            raise RefusedError("it has no results to compare with")
        return payments


def read_cases(paths: list[Path]) -> list[Case]:
    cases: dict[str, Case] = {}
    for path in paths:
        try:
            content = json.loads(path.read_bytes(), parse_float=str)
        except OSError as error:
            raise BadInputError(f"cannot read {path}: {error.strerror}") from None
        except (ValueError, RecursionError) as error:
            raise BadInputError(f"{path} is not JSON: {error}") from None
        if not isinstance(content, dict) or not content:
            raise BadInputError(f"{path} holds no ACTUS cases: expected an object with a member for each")
        for name, parts in content.items():
            if not isinstance(parts, dict) or "terms" not in parts:
                raise BadInputError(f"{path}: {name!r} is not an ACTUS case: it has no `terms`")
            if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,99}", name):
                raise BadInputError(f"{path}: the name {name!r} is not 1 to 100 letters, digits, `_` and `-`")
            if name in cases:
                raise BadInputError(f"{path}: the case {name} is given twice")
            cases[name] = Case(name, parts)
    return list(cases.values())
