"""Runs one case: writes its contract and log, compares the payments, and seals the contract."""

import json
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

from cases import Case, Payments
from clauses import write_loan
from draft import Draft
from terms import Terms
from tool import Tool, ToolError

TOLERANCE = Decimal("0.005")


def log_of(case: Case, draft: Draft) -> str:
    """The market's values, and then the last day to be compared.

    A day's schedules run before its events, so each value is announced on the eve of its day.
    """
    end = min(draft.last_day, case.horizon())
    lines: list[tuple[date, dict[str, object]]] = [
        (
            max(day - timedelta(days=1), draft.first_day),
            {"event": feed.event, "by": "calculation_agent", "args": {"value": f"{value * feed.scale:f}"}},
        )
        for feed in draft.feeds
        for day, value in case.observed(feed.code)
        if day <= end
    ]
    lines = [*sorted(lines, key=lambda line: line[0]), (end, {})]
    return "".join(json.dumps({"date": str(day), **line}) + "\n" for day, line in lines)


def compare(published: Payments, paid: Payments) -> None:
    """A payment that one side lacks counts as zero there."""
    differences = [
        f"{key[1]} on {key[0]} is {paid.get(key, 0):.4f}, published as {published.get(key, 0):.4f}"
        for key in sorted(published.keys() | paid.keys())
        if abs(published.get(key, Decimal(0)) - paid.get(key, Decimal(0))) > TOLERANCE
    ]
    if differences:
        raise ToolError(f"{differences[0]} (payments that differ: {len(differences)})")


def judge(case: Case, tool: Tool, folder: Path) -> int:
    """The number of payments of a case that matches and seals. Any other case raises."""
    terms = Terms(case.terms())
    published = case.published()
    draft = write_loan(case.name, terms, tool)
    contract, log = folder / f"{case.name}.contract", folder / f"{case.name}.jsonl"
    log.write_text(log_of(case, draft), encoding="utf-8")
    contract.write_text(tool.formatted(draft.source()), encoding="utf-8")

    paid: Payments = {}
    for day, step, amount in tool.movements(contract, log, f"{draft.holder}_bank"):
        key = day, draft.event_types.get(step, step)
        paid[key] = paid.get(key, Decimal(0)) + amount
    compare(published, paid)
    tool.seal(contract)
    return len(paid)
