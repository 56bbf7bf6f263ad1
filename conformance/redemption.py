"""The clauses on repaying the principal: the maturity, and the instalments before it."""

from cases import RefusedError
from draft import FACTOR, FINE_STEP, Draft, block
from interest import base_follows, rate_in_force, resets
from timetable import Cycle, last_number, once, until_maturity

GIVEN = "nextPrincipalRedemptionPayment"


def is_level(draft: Draft) -> bool:
    """Whether an instalment includes the interest."""
    return draft.terms.choice("contractType") in ("ANN", "NAM")


def define_maturity(draft: Draft, cycle: Cycle | None) -> None:
    """Declare `maturity_date`, and the instalment if the terms give it."""
    terms = draft.terms
    if GIVEN in terms:
        what = "principal and interest" if is_level(draft) else "principal"
        draft.const("agreed_instalment", draft.money(GIVEN), f"The {what} that one instalment pays.")
    if written := terms.dates.get("maturityDate") or terms.dates.get("amortizationDate"):
        draft.const("maturity_date", written, "The day on which all that remains is due.")
        return
    if cycle is None or GIVEN not in terms:
        raise RefusedError("the term maturityDate is missing, and the other terms do not imply it")
    passed = f"{cycle.number_before('status_date')} + " if draft.holds(f"{cycle.first} < status_date") else ""
    repaid = "agreed_instalment"
    if is_level(draft):
        repaid = "first_repayment"
        interest = f"notional * agreed_rate * years({cycle.nth('0')}, {cycle.nth('1')})"
        prose = "What an instalment repays while the whole notional bears interest."
        draft.const(repaid, f"agreed_instalment - {interest}", prose)
        if not draft.holds(f"{repaid} > 0"):
            raise RefusedError("the loan has no maturityDate, and its instalment does not cover the interest")
    draft.const(
        "maturity_date",
        cycle.nth(f"{passed}round_up(notional / {repaid})" + ("" if passed else " - 1")),
        "The loan matures once there have been enough instalments of that size to repay the notional.",
    )


def has_instalments(draft: Draft, cycle: Cycle) -> bool:
    return draft.holds(f"{cycle.first} < maturity_date")


def is_refixed(draft: Draft) -> bool:
    """Whether the instalment is worked out while the loan runs."""
    return draft.terms.choice("contractType") == "ANN" and (GIVEN not in draft.terms or resets(draft))


def define_equal_share(draft: Draft, cycle: Cycle) -> None:
    last = last_number(draft, cycle, "maturity_date", end_is_a_date=True)
    shares = f"1 + sum(1 for n in 0 .. {last} where {cycle.nth('n')} > status_date)"
    draft.const("shares", shares, "The redemption dates that are still to come, with the maturity date.")
    draft.const("agreed_instalment", "round_half_even(notional / shares)", "Each repays an equal share.")


def define_annuity(draft: Draft, cycle: Cycle) -> None:
    """Declare `fix_instalment`."""
    terms, rate = draft.terms, rate_in_force(draft)
    end = "maturity_date"
    if "amortizationDate" in terms and "maturityDate" in terms:
        end = "amortisation_date"
        draft.const(end, terms.dates["amortizationDate"], "The day by which the instalments would repay the loan.")
        if not draft.holds(f"{end} > {cycle.first}"):
            raise RefusedError("amortizationDate does not lie after the first redemption date")
    last = last_number(draft, cycle, end, end_is_a_date=True)
    draft.add(
        "Terms",
        f"The dates over which the debt is spread: the redemption dates, and then the {end.replace('_', ' ')}.",
        f"fn annuity_date(n: int) -> date {{ return if n <= {last} then {cycle.nth('n')} else {end} }}",
    )
    draft.var(
        "instalment", draft.currency, f"0 {draft.currency}", "The principal and interest that one instalment pays."
    )
    draft.var("instalments_passed", "int", "0", "How many redemption dates have passed.")
    prose = "What 1 on each remaining date is worth on the next of them, as last worked out."
    draft.var("annuity_value", FACTOR, "1", prose)
    # Unlike `annuity_factor`, this loop rounds in each turn, which keeps the proof quick for many periods.
    one_period_back = [
        f"let n = {last} - back",
        f"let growth = max(1%, 1 + {rate} * years(annuity_date(n), annuity_date(n + 1)))",
        f"let earlier_value = 1 + round_half_even(annuity_value / growth, {FINE_STEP})",
        "set annuity_value = if n >= instalments_passed then earlier_value else annuity_value",
    ]
    draft.action(
        "fix_instalment()",
        [
            "set annuity_value = 1",
            block(f"for back in 0 .. {last}", one_period_back),
            f"let to_come = principal * {rate} * years(accrued_until, annuity_date(instalments_passed))",
            "set instalment = round_half_even((principal + interest_owed + to_come) / max(1, annuity_value))",
        ],
        "The instalment becomes the level amount that repays, on the remaining dates and at the rate in force, "
        "the debt as it will stand on the next of them. The dates are discounted from the last one back. "
        "No period counts as shrinking a debt below 1% of itself.",
    )


def define_instalment(draft: Draft, cycle: Cycle) -> None:
    if is_refixed(draft):
        define_annuity(draft, cycle)
    elif draft.terms.choice("contractType") == "NAM":
        draft.terms.need(GIVEN)
    elif GIVEN not in draft.terms:
        define_equal_share(draft, cycle)


def schedule_instalments(draft: Draft, cycle: Cycle, scale: str | None) -> None:
    """`scale` names the multiplier of principal payments."""
    due = "instalment" if is_refixed(draft) else "agreed_instalment"
    prose = "The borrower repays an instalment, or the principal if that is less."
    if is_level(draft):
        due += " - interest_owed"
        prose = "What the instalment leaves after interest repays principal, up to all of it."
    statements = [
        f"let repaid = min({due}, principal)",
        "set principal = principal - repaid",
        *base_follows(draft),
        f"do pay(round_half_even({scale} * repaid))" if scale else "do pay(repaid)",
    ]
    if is_refixed(draft):
        statements.append("set instalments_passed = instalments_passed + 1")
    statements.append("ensures principal >= 0")
    until_maturity(draft, "redemption", "PR", cycle, lambda day: [f"do accrue({day})", *statements], prose)


def schedule_first_fixing(draft: Draft, cycle: Cycle) -> None:
    """Fix an annuity's instalment on the eve of the first, unless the loan only starts then or later."""
    eve = f"{cycle.first} - 1 days"
    if draft.holds(f"{eve} > max(status_date, advance_date)"):
        prose = "The instalment is fixed on the day before the first is due."
        once(draft, "first_fixing", "PRF", eve, lambda day: [f"do accrue({day})", "do fix_instalment()"], prose)
