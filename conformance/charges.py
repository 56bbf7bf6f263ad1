"""The clauses on fees and on scaling by an index."""

from decimal import Decimal

from draft import FACTOR, FINE_STEP, Draft, number, percent
from interest import announce
from timetable import define_cycle, once, until_maturity


def has_fee(draft: Draft) -> bool:
    return draft.terms.numbers.get("feeRate", 0) != 0


def fee_accrues(draft: Draft) -> bool:
    return has_fee(draft) and draft.terms.choice("feeBasis") == "N"


def define_fee(draft: Draft) -> list[str]:
    """Declare the fee, and return the statements by which it accrues."""
    if not has_fee(draft):
        return []
    draft.terms.need("feeBasis")
    if not fee_accrues(draft):
        draft.const("fee", draft.money("feeRate"), "The fee for each period.")
        return []
    draft.const("fee_rate", percent(draft.terms.numbers["feeRate"]), "The yearly fee on the principal.")
    draft.var("fee_owed", draft.currency, f"0 {draft.currency}", "The fee that has accrued and is not yet paid.")
    return ["set fee_owed = fee_owed + round_half_even(principal * fee_rate * years(accrued_until, as_of))"]


def opening_fee(draft: Draft) -> list[str]:
    """The statements that set the fee which is owed as the loan starts."""
    if fee_accrues(draft) and "feeAccrued" in draft.terms:
        return [f"set fee_owed = {draft.money('feeAccrued')}"]
    if fee_accrues(draft) and draft.is_running:
        return ["set fee_owed = round_half_even(notional * fee_rate * years(fee_paid_on, status_date))"]
    return []


def schedule_fees(draft: Draft) -> None:
    if not has_fee(draft):
        return
    remembers = fee_accrues(draft) and draft.is_running and "feeAccrued" not in draft.terms
    if remembers:
        draft.var("fee_paid_on", "date", "status_date", "The latest fee date, once there is one.")

    def body(day: str) -> list[str]:
        if not fee_accrues(draft):
            return ["do pay(fee)"]
        return [f"do accrue({day})", "do pay(fee_owed)", "set fee_owed = 0", *[f"set fee_paid_on = {day}"] * remembers]

    cycle = define_cycle(draft, "Fee", "fee")
    until_maturity(draft, "fee_payment", "FP", cycle, body, "The borrower pays the fee on each fee date.")
    once(draft, "final_fee", "FP", "maturity_date", body, "The borrower pays the fee at maturity.")


def define_scale(draft: Draft, letter: str, name: str, term: str) -> str | None:
    """Declare the multiplier that `letter` stands for in `scalingEffect`, unless it is always 1."""
    first = draft.terms.numbers.get(term, Decimal(1))
    if letter not in draft.terms.choice("scalingEffect") and first == 1:
        return None
    draft.var(f"{name}_scale", FACTOR, number(first), f"Each payment of {name} is multiplied by this.")
    return f"{name}_scale"


def schedule_scaling(draft: Draft) -> None:
    terms = draft.terms
    scaled = [
        name for letter, name in (("I", "interest"), ("N", "principal")) if letter in terms.choice("scalingEffect")
    ]
    if not scaled or not terms.has_cycle("ScalingIndex"):
        return
    terms.need("scalingIndexAtContractDealDate")
    draft.const("base_index", number(terms.numbers["scalingIndexAtContractDealDate"]), "The index at the deal.")
    draft.var("index", FACTOR, "base_index", "The latest value of the index.")
    announce(draft, "marketObjectCodeOfScalingIndex", "index", "int[0 .. 1_000_000_000] decimals 18")
    ratio = f"round_half_even(index / base_index, {FINE_STEP})"
    statements = [f"set {name}_scale = if now > status_date then {ratio} else {name}_scale" for name in scaled]
    prose = f"Later payments of {' and '.join(scaled)} are scaled by how the index has moved since the deal."
    until_maturity(draft, "scaling", "SC", define_cycle(draft, "ScalingIndex", "scaling"), lambda _: statements, prose)
