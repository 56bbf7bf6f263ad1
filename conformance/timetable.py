"""Spells ACTUS cycles and single dates as schedules. Every date is an expression of the contract."""

from collections.abc import Callable
from dataclasses import dataclass

from draft import Draft, block
from terms import Period

# A schedule's statements, given the day up to which it counts interest.
Body = Callable[[str], list[str]]


@dataclass(frozen=True)
class Cycle:
    """Dates that recur, numbered from 0. Without a period there is only the first."""

    name: str
    period: Period | None
    on_month_ends: bool

    @property
    def first(self) -> str:
        return f"first_{self.name}_date"

    def nth(self, number: str) -> str:
        return f"{self.name}_date({number})"

    def number_before(self, day: str) -> str:
        """The number of the last date before `day`."""
        assert self.period
        if self.period.unit == "day":
            return f"floor(({day} - 1 days - {self.first}) / {self.period.count} days)"
        span = f"{self.first} + 1 days, {day}" if self.on_month_ends else f"{self.first}, {day} - 1 days"
        count = self.period.count
        return f"months_between({span})" if count == 1 else f"floor(months_between({span}) / {count})"


def later(start: str, period: Period, times: str) -> str:
    if period.unit == "day":
        return f"{start} + {times} * {period.count} days"
    return f"add_months({start}, {times})" if period.count == 1 else f"add_months({start}, {times} * {period.count})"


def in_words(period: Period) -> str:
    count, unit = period.count, period.unit
    if unit == "day" and count % 7 == 0:
        count, unit = count // 7, "week"
    elif unit == "month" and count % 12 == 0:
        count, unit = count // 12, "year"
    return unit if count == 1 else f"{count} {unit}s"


def define_cycle(draft: Draft, subject: str, name: str) -> Cycle:
    """Declare the dates of the cycle that ACTUS calls `subject`."""
    terms, words = draft.terms, name.replace("_", " ")
    period = terms.periods.get(f"cycleOf{subject}")
    anchor = terms.dates.get(f"cycleAnchorDateOf{subject}")
    if anchor is None and period:
        first = later("advance_date", period, "1")
    else:
        terms.need(f"cycleAnchorDateOf{subject}")
        first = str(anchor)
    draft.const(f"first_{name}_date", first, f"The first {words} date.")
    if period is None:
        return Cycle(name, None, on_month_ends=False)
    on_month_ends = (
        period.unit == "month"
        and terms.choice("endOfMonthConvention") == "EOM"
        and draft.holds(f"first_{name}_date == end_of_month(first_{name}_date)")
    )
    cycle = Cycle(name, period, on_month_ends)
    nth = later(cycle.first, period, "n")
    draft.add(
        "Terms",
        f"There is one {words} date every {in_words(period)}"
        f"{', on the last day of the month' if on_month_ends else ''}. The first has the number 0.",
        f"fn {name}_date(n: int) -> date {{ return {f'end_of_month({nth})' if on_month_ends else nth} }}",
    )
    return cycle


def last_number(draft: Draft, cycle: Cycle, end: str, *, end_is_a_date: bool) -> str:
    """The name of a constant: the number of the cycle's last date before `end`.

    ACTUS joins a broken last period to the one before it if the stub is long, and if that leaves at least
    two dates, counting `end` where it is one of the cycle's dates.
    """
    assert cycle.period
    prose = f"The number of the last {cycle.name} date before the {end}".replace("_", " ")
    number = cycle.number_before(end)
    fewest = 1 if end_is_a_date else 2
    is_broken = f"{cycle.nth(f'{number} + 1')} != {end}"
    if cycle.period.long_stub and draft.holds(f"{number} >= {fewest} and {is_broken}"):
        prose += ", less one: the broken last period is joined to the one before it"
        number += " - 1"
    known = draft.last_numbers.setdefault(cycle.name, {})
    if number not in known:
        known[number] = f"last_{cycle.name}" + (f"_{len(known) + 1}" if known else "")
        draft.const(known[number], number, prose + ".")
    return known[number]


def add_schedule(draft: Draft, name: str, dates: str, statements: list[str], prose: str) -> None:
    shift = f" shifted {draft.shift} in Weekdays" if draft.shift else ""
    draft.add("Timetable", prose, block(f"schedule {name} {dates}{shift}", statements))


def once(draft: Draft, name: str, event_type: str, day: str, body: Body, prose: str) -> None:
    """A schedule for the constant date `day`."""
    if not day.isidentifier():
        draft.const(f"{name}_day", day, f"The day of the {name.replace('_', ' ')}.")
        day = f"{name}_day"
    draft.event_types[name] = event_type
    statements = body(day if draft.counts_unshifted else "now")
    add_schedule(draft, name, f"on {day}", statements, prose)


def recurring(draft: Draft, name: str, event_type: str, dates: tuple[Cycle, str], body: Body, prose: str) -> None:
    """A schedule for a cycle's dates, up to the one with the given number."""
    cycle, last = dates
    assert cycle.period
    draft.event_types[name] = event_type
    head = f"every {in_words(cycle.period)} from {cycle.first}"
    head += " on month ends" * cycle.on_month_ends + f" until {cycle.nth(last)}"
    statements = body("now")
    if draft.counts_unshifted:
        count = f"{name}_count"
        draft.var(count, "int", "0", f"How many days of {name.replace('_', ' ')} have passed.")
        statements = [*body(cycle.nth(count)), f"set {count} = {count} + 1"]
    add_schedule(draft, name, head, statements, prose)


def until_maturity(draft: Draft, name: str, event_type: str, cycle: Cycle, body: Body, prose: str) -> None:
    """A schedule for a cycle's dates before maturity, if it has any."""
    if not draft.holds(f"{cycle.first} < maturity_date"):
        return
    if cycle.period is None:
        once(draft, name, event_type, cycle.first, body, prose)
        return
    last = last_number(draft, cycle, "maturity_date", end_is_a_date=event_type in ("IP", "FP"))
    recurring(draft, name, event_type, (cycle, last), body, prose)
