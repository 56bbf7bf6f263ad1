"""Writes a loan's contract: its start, its trades and its end, and the order of all its clauses."""

import charges
import interest
import redemption
from cases import RefusedError
from draft import Draft, block
from terms import Terms
from timetable import Cycle, define_cycle, once
from tool import Tool

TITLES = {
    "PAM": "A loan that is repaid in one sum at maturity",
    "LAM": "A loan whose principal is repaid in equal instalments",
    "ANN": "A loan that is repaid in level instalments of principal and interest",
    "NAM": "A loan with fixed instalments, whose principal grows while they do not cover the interest",
}


def write_loan(name: str, terms: Terms, tool: Tool) -> Draft:
    draft = Draft(name, terms, tool)
    kind = terms.choice("contractType")
    draft.title = f"{TITLES[kind]} (ACTUS {kind}). Clauses that fall on one day apply in the order written."
    define_basics(draft)
    interest.define_accrual(draft, charges.define_fee(draft))
    cycle = None if kind == "PAM" else define_cycle(draft, "PrincipalRedemption", "redemption")
    redemption.define_maturity(draft, cycle)
    check_dates(draft)
    draft.end_after("maturity_date")
    if cycle and not redemption.has_instalments(draft, cycle):
        cycle = None
    principal_scale = charges.define_scale(draft, "N", "principal", "notionalScalingMultiplier")
    interest.define_settlement(draft, charges.define_scale(draft, "I", "interest", "interestScalingMultiplier"))
    define_payment(draft)
    schedule_all(draft, cycle, principal_scale)
    return draft


def schedule_all(draft: Draft, cycle: Cycle | None, principal_scale: str | None) -> None:
    """The schedules, in the order in which ACTUS runs the events of one day."""
    fixing = ["do fix_instalment()"] if cycle and redemption.is_refixed(draft) else []
    is_agreed = redemption.GIVEN in draft.terms
    first_instalment = ["set instalment = agreed_instalment"] if fixing and is_agreed else fixing
    if not draft.is_running:
        schedule_advance(draft, first_instalment)
    if cycle:
        redemption.define_instalment(draft, cycle)
        redemption.schedule_instalments(draft, cycle, principal_scale)
    interest.schedule_payments(draft, cycle if redemption.is_level(draft) else None)
    charges.schedule_fees(draft)
    interest.schedule_resets(draft, fixing)
    if cycle and fixing and not is_agreed:
        redemption.schedule_first_fixing(draft, cycle)
    charges.schedule_scaling(draft)
    interest.schedule_base_updates(draft)
    if draft.is_running:
        schedule_opening(draft, first_instalment)
    schedule_trades(draft)
    due = f"round_half_even({principal_scale} * principal)" if principal_scale else "principal"
    prose = "The borrower repays the remaining principal."
    once(draft, "repayment", "MD", "maturity_date", lambda _: [f"do pay({due})", "set principal = 0"], prose)


def define_basics(draft: Draft) -> None:
    terms, currency = draft.terms, draft.currency
    draft.add("Parties", "", "party lender\nparty borrower")
    draft.add("Terms", "Amounts are not rounded to cents.", f"unit {currency} decimals 10")
    if draft.shift or (terms.choice("calendar"), terms.choice("dayCountConvention")) == ("MF", "B252"):
        prose = "Business days are Monday to Friday."
        if draft.shift:
            prose += f" A date on another day moves by the {draft.shift.replace('_', ' ')} convention, and"
            prose += f" interest is counted to the date {'before' if draft.counts_unshifted else 'after'} the move."
        draft.add("Terms", prose, "calendar Weekdays { weekend saturday, sunday }")
    draft.const("status_date", terms.dates["statusDate"], "These terms describe the loan at the end of this day.")
    draft.const("advance_date", terms.dates["initialExchangeDate"], "The day on which the loan is paid out.")
    what = "that is outstanding on the status date" if draft.is_running else "of the loan"
    draft.const("notional", draft.money("notionalPrincipal"), f"The principal {what}.")
    interest.define_day_count(draft)
    accounts = [f"account {party}_bank of {party}: {currency}" for party in ("lender", "borrower")]
    draft.add("Accounts", "", "\n".join(accounts))
    draft.var("principal", currency, f"0 {currency}", "The principal that is outstanding.")


def check_dates(draft: Draft) -> None:
    if not draft.holds("maturity_date > max(status_date, advance_date) and year(maturity_date) <= 2200"):
        raise RefusedError("the maturity must lie after statusDate and initialExchangeDate, and before 2201")
    for term in ("purchaseDate", "terminationDate"):
        if term in draft.terms and draft.holds(f"{draft.terms.dates[term]} > maturity_date"):
            raise RefusedError(f"{term} lies after the maturity")
    dates = draft.terms.dates
    if "terminationDate" in dates and dates["terminationDate"] <= dates["statusDate"]:
        raise RefusedError("terminationDate does not lie after statusDate")


def is_bought(draft: Draft) -> bool:
    dates = draft.terms.dates
    return "purchaseDate" in dates and dates["purchaseDate"] > dates["statusDate"]


def transfer(amount: str, payer: str, payee: str) -> list[str]:
    return [
        f"move max({amount}, 0) from {payer}_bank to {payee}_bank",
        f"move max(-{amount}, 0) from {payee}_bank to {payer}_bank",
    ]


def define_payment(draft: Draft) -> None:
    prose = "The borrower pays the lender. An amount below zero is paid the other way."
    statements, conditions = transfer("amount", "borrower", "lender"), []
    if draft.is_running or charges.has_fee(draft):
        conditions.append("now > status_date")
        prose += " What fell due by the status date is already settled."
    if is_bought(draft) or "terminationDate" in draft.terms:
        held = "false" if is_bought(draft) else "true"
        draft.var("is_held", "bool", held, f"Whether the {draft.holder} named here holds that side of the loan.")
        conditions.append("is_held")
        prose += f" While someone else is in the {draft.holder}'s place, payments are outside this contract."
    if conditions:
        statements = [f"let due = if {' and '.join(conditions)} then amount else 0"]
        statements += transfer("due", "borrower", "lender")
    draft.action(f"pay(amount: {draft.currency})", statements, prose)


def starting_state(draft: Draft, day: str, unstated_interest: str) -> list[str]:
    statements = ["set principal = notional", f"set accrued_until = {day}"]
    if interest.has_own_base(draft):
        stated = "interestCalculationBaseAmount"
        statements.append(f"set interest_base = {draft.money(stated) if stated in draft.terms else 'notional'}")
    if interest.resets(draft):
        statements.append("set rate = agreed_rate")
    owed = draft.money("accruedInterest") if "accruedInterest" in draft.terms else unstated_interest
    statements.append(f"set interest_owed = {owed}")
    return statements + charges.opening_fee(draft)


def schedule_advance(draft: Draft, afterwards: list[str]) -> None:
    terms, paid_out, prose = draft.terms, "-notional", "The lender pays out the loan"
    if terms.numbers.get("premiumDiscountAtIED"):
        draft.const("premium", draft.money("premiumDiscountAtIED"), "Added to the payout; a discount if below zero.")
        paid_out, prose = "-(notional + premium)", prose + " and the premium"
    anchor = terms.dates.get("cycleAnchorDateOfInterestPayment")

    def body(day: str) -> list[str]:
        owed = "0"
        if anchor and anchor < terms.dates["initialExchangeDate"]:
            owed = f"round_half_even(notional * agreed_rate * years({draft.counted(str(anchor))}, {day}))"
        return [f"do pay({paid_out})", *starting_state(draft, day, owed), *afterwards]

    once(draft, "advance", "IED", "advance_date", body, prose + ".")


def schedule_opening(draft: Draft, afterwards: list[str]) -> None:
    day = draft.counted("status_date")
    owed = f"round_half_even(notional * agreed_rate * years(interest_settled_on, {day}))"
    draft.add(
        "Timetable",
        "The loan was paid out earlier. This is how it stands on the status date.",
        block(
            f"schedule taking_stock on {draft.terms.dates['statusDate']}", starting_state(draft, day, owed) + afterwards
        ),
    )


def schedule_trades(draft: Draft) -> None:
    if is_bought(draft):
        schedule_trade(draft, "purchase", "PRD", (draft.holder, "seller"))
    if "terminationDate" in draft.terms:
        schedule_trade(draft, "termination", "TD", ("buyer", draft.holder))


def schedule_trade(draft: Draft, name: str, event_type: str, sides: tuple[str, str]) -> None:
    """The holder's side of the loan passes from the second of `sides` to the first."""
    holder, (taker, giver) = draft.holder, sides
    outsider = giver if taker == holder else taker
    is_lender = holder == "lender"
    draft.const(f"{name}_date", draft.terms.dates[f"{name}Date"], f"The day on which the {holder} changes.")
    draft.const(f"{name}_price", draft.money(f"priceAt{name.title()}Date"), "The price then, without interest.")
    draft.add("Accounts", f"The other side of the {name}.", f"account {outsider}_bank: {draft.currency}")
    statements = [
        f"let price = {name}_price {'+' if is_lender else '-'} interest_owed",
        *(transfer("price", taker, giver) if is_lender else transfer("price", giver, taker)),
        f"set is_held = {'true' if taker == holder else 'false'}",
    ]
    prose = f"The {taker} takes the {giver}'s place, and "
    prose += "pays the price and the accrued interest." if is_lender else "receives the price less accrued interest."
    once(draft, name, event_type, f"{name}_date", lambda day: [f"do accrue({day})", *statements], prose)
