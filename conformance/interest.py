"""The clauses on interest: how it accrues, when it is paid, and how its rate and base change."""

import json
from decimal import Decimal

from draft import FINE_STEP, RATE, Draft, Feed, block, number, percent
from timetable import Cycle, define_cycle, once, recurring, until_maturity

DAY_COUNTS = {
    "A365": ("the actual days over 365", "years_actual_365(start, end)"),
    "A360": ("the actual days over 360", "years_actual_360(start, end)"),
    "AA": ("each day as its share of the year in which it lies", "years_actual_actual(start, end)"),
    "30E360": ("months of 30 days over 360, with a 31st as the 30th", "years_30e_360(start, end)"),
    "30E360ISDA": (
        "months of 30 days over 360, with a month's last day as the 30th, except at a maturity in February",
        "years_30e_360(start, end) + (days_short(end) - days_short(start)) / 360",
    ),
    "B252": (
        "the business days over 252, with the first day and without the last",
        "business_days_between(start - 1 days, end - 1 days, Weekdays) / 252",
    ),
}


def has_own_base(draft: Draft) -> bool:
    return draft.terms.choice("interestCalculationBase") != "NT"


def base_follows(draft: Draft) -> list[str]:
    """What follows a change of principal. A linear loan's NTIED base moves, as in the reference implementation."""
    terms = draft.terms
    follows = (terms.choice("contractType"), terms.choice("interestCalculationBase")) == ("LAM", "NTIED")
    return ["set interest_base = principal"] if follows else []


def define_day_count(draft: Draft) -> None:
    convention = draft.terms.choice("dayCountConvention")
    words, formula = DAY_COUNTS[convention]
    if convention == "B252" and draft.terms.choice("calendar") == "NC":
        words, formula = "the actual days over 252", "(end - start) / 252 days"
    if convention == "30E360ISDA":
        draft.terms.need("maturityDate")
        maturity = draft.terms.dates["maturityDate"]
        draft.add(
            "Terms",
            "The days by which February's last day falls short of a 30th, unless the loan matures then.",
            "fn days_short(d: date) -> int {\n"
            f"return if d == end_of_month(d) and d != {maturity} then max(0, 30 - day(d)) else 0\n}}",
        )
    draft.add(
        "Terms",
        f"A part of a year is counted as {words}.",
        f"fn years(start: date, end: date) -> exact int {{ return {formula} }}",
    )


def define_accrual(draft: Draft, also: list[str]) -> None:
    """Declare the rate and `accrue`, which runs the statements `also` too."""
    terms, currency = draft.terms, draft.currency
    rate = terms.numbers.get("nominalInterestRate", Decimal(0))
    draft.const("agreed_rate", percent(rate), "The yearly rate of interest at the start.")
    if resets(draft):
        draft.var("rate", RATE, "agreed_rate", "The yearly rate of interest in force.")
    draft.var("interest_owed", currency, f"0 {currency}", "Interest that has accrued and is not yet settled.")
    draft.var("accrued_until", "date", "status_date", "The day up to which interest has accrued.")
    base = "principal"
    if has_own_base(draft):
        base = "interest_base"
        draft.var(base, currency, f"0 {currency}", "The amount that bears interest.")
    growth = f"{base} * {rate_in_force(draft)} * years(accrued_until, as_of)"
    draft.action(
        "accrue(as_of: date)",
        [f"set interest_owed = interest_owed + round_half_even({growth})", *also, "set accrued_until = as_of"],
        f"Simple interest accrues on the {base.replace('_', ' ')} at the rate in force.",
    )


def resets(draft: Draft) -> bool:
    return draft.terms.has_cycle("RateReset")


def rate_in_force(draft: Draft) -> str:
    return "rate" if resets(draft) else "agreed_rate"


def define_settlement(draft: Draft, scale: str | None) -> None:
    """Declare `settle_interest`. `scale` names the multiplier of interest payments."""
    statements, due, prose = ["do accrue(as_of)"], "interest_owed", "The borrower pays all accrued interest"
    if "capitalizationEndDate" in draft.terms:
        end = draft.terms.dates["capitalizationEndDate"]
        draft.const("capitalisation_end", end, "The last day on which interest is added to the principal.")
        statements += [
            f"let capitalised = if now <= {draft.shifted('capitalisation_end')} then interest_owed else 0",
            "set principal = principal + capitalised",
            *base_follows(draft),
        ]
        due = "interest_owed - capitalised"
        prose = "Accrued interest is added to the principal until capitalisation ends. After that it is paid"
    if scale:
        due = f"round_half_even({scale} * ({due}))"
        prose += ", scaled by the index"
    statements += [f"do pay({due})", "set interest_owed = 0"]
    if starts_with_unstated_interest(draft):
        draft.var("interest_settled_on", "date", "status_date", "The latest interest date, once there is one.")
        statements.append("set interest_settled_on = as_of")
    draft.action("settle_interest(as_of: date)", statements, prose + ".")


def starts_with_unstated_interest(draft: Draft) -> bool:
    return draft.is_running and "accruedInterest" not in draft.terms


def settle(day: str) -> list[str]:
    return [f"do settle_interest({day})"]


def schedule_payments(draft: Draft, redemptions: Cycle | None) -> None:
    """The interest dates. Those of a loan with level instalments follow its `redemptions` once these begin."""
    terms, prose = draft.terms, "Interest is settled on each interest date."
    if redemptions is None:
        if terms.has_cycle("InterestPayment"):
            cycle = define_cycle(draft, "InterestPayment", "interest")
            until_maturity(draft, "interest_payment", "IP", cycle, settle, prose)
    else:
        has_other_dates = any(
            found.get(f"{term}InterestPayment") != found.get(f"{term}PrincipalRedemption")
            for term, found in (("cycleOf", terms.periods), ("cycleAnchorDateOf", terms.dates))
        )
        if terms.has_cycle("InterestPayment") and has_other_dates:
            schedule_early_payments(draft, redemptions)
        until_maturity(draft, "interest_payment", "IP", redemptions, settle, "Each instalment settles the interest.")
    if "capitalizationEndDate" in terms and draft.holds("capitalisation_end < maturity_date"):
        prose = "Interest is capitalised for the last time."
        once(draft, "last_capitalisation", "IP", "capitalisation_end", settle, prose)
    once(draft, "final_interest", "IP", "maturity_date", settle, "Interest is settled at maturity.")


def schedule_early_payments(draft: Draft, redemptions: Cycle) -> None:
    """The interest dates up to the start of the first instalment's period."""
    start = "instalments_start"
    draft.const(start, redemptions.nth("-1"), "The day on which the period of the first instalment starts.")
    cycle = define_cycle(draft, "InterestPayment", "interest")
    prose = "Until the instalments start, interest is settled on each interest date."
    if draft.holds(f"{cycle.first} < min({start}, maturity_date)"):
        if cycle.period:
            last = cycle.number_before(f"min({start}, maturity_date)")
            draft.const("last_early_interest", last, "The number of the last interest date before that day.")
            recurring(draft, "early_interest", "IP", (cycle, "last_early_interest"), settle, prose)
        else:
            once(draft, "early_interest", "IP", cycle.first, settle, prose)
    if draft.holds(f"{start} < maturity_date"):
        draft.start_before(start)
        once(draft, "interim_interest", "IP", start, settle, "Interest is settled as the instalments start.")


def announce(draft: Draft, term: str, variable: str, kind: str) -> None:
    """Declare the event by which the market object that `term` names reaches `variable`."""
    draft.terms.need(term)
    if not draft.feeds:
        draft.add("Parties", "Announces the market's values.", "party calculation_agent")
    feed = Feed(draft.terms.texts[term], f"announce_{variable}", 100 if kind.startswith("percent") else 1)
    draft.feeds.append(feed)
    draft.add(
        "Market",
        f"The agent announces the {variable.replace('_', ' ')} ({json.dumps(feed.code)}) that holds from the next day.",
        block(f"event {feed.event}(value: {kind}) by calculation_agent", [f"set {variable} = value"]),
    )


def new_rate(draft: Draft) -> list[str]:
    """The statements that set the rate at a reset."""
    numbers = draft.terms.numbers
    draft.const("rate_multiplier", number(numbers.get("rateMultiplier", Decimal(1))), "The reference rate's weight.")
    draft.const("spread", percent(numbers.get("rateSpread", Decimal(0))), "What is added to the reference rate.")
    formula = f"round_half_even(reference_rate * rate_multiplier + spread, {FINE_STEP}%)"
    for term, name, limited, prose in (
        ("periodFloor", "least_change", "max({}, rate + least_change)", "The least change at one reset."),
        ("periodCap", "greatest_change", "min({}, rate + greatest_change)", "The greatest change at one reset."),
        ("lifeFloor", "rate_floor", "max({}, rate_floor)", "No reset gives a lower rate."),
        ("lifeCap", "rate_cap", "min({}, rate_cap)", "No reset gives a higher rate."),
    ):
        if term in numbers:
            draft.const(name, percent(numbers[term]), prose)
            formula = limited.format(formula)
    if "nextResetRate" not in numbers:
        return [f"set rate = {formula}"]
    draft.const("preset_rate", percent(numbers["nextResetRate"]), "The rate agreed for the next reset.")
    draft.var("is_preset", "bool", "true", "Whether the first reset after the status date is still to come.")
    return [f"set rate = if is_preset then preset_rate else {formula}", "set is_preset = now <= status_date"]


def schedule_resets(draft: Draft, afterwards: list[str]) -> None:
    if not resets(draft):
        return
    cycle = define_cycle(draft, "RateReset", "reset")
    statements = new_rate(draft) + afterwards
    draft.var("reference_rate", RATE, "0%", "The latest reference rate.")
    announce(draft, "marketObjectCodeOfRateReset", "reference_rate", "percent[-100 .. 1_000] decimals 18")
    prose = "The rate is set anew from the reference rate. Interest until then accrues at the old rate."
    until_maturity(draft, "rate_reset", "RR", cycle, lambda day: [f"do accrue({day})", *statements], prose)


def schedule_base_updates(draft: Draft) -> None:
    if draft.terms.choice("interestCalculationBase") == "NTL" and draft.terms.has_cycle("InterestCalculationBase"):
        until_maturity(
            draft,
            "base_update",
            "IPCB",
            define_cycle(draft, "InterestCalculationBase", "base"),
            lambda day: [f"do accrue({day})", "set interest_base = principal"],
            "The interest base catches up with the principal.",
        )
