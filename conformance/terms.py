"""The ACTUS terms that are supported, and their values."""

import re
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from cases import RefusedError, as_day, as_number

ROLE_SIGNS = {"RPA": 1, "LG": 1, "BUY": 1, "RFL": 1, "RPL": -1, "ST": -1, "SEL": -1, "PFL": -1}
SHIFTS = {"F": "following", "MF": "modified_following", "P": "preceding", "MP": "modified_preceding"}
SUBJECTS = ("InterestPayment", "PrincipalRedemption", "RateReset", "Fee", "ScalingIndex", "InterestCalculationBase")

# Each choice's values. The first is the default, unless the term is required.
CHOICES = {
    "contractType": ["PAM", "LAM", "ANN", "NAM"],
    "contractRole": list(ROLE_SIGNS),
    "dayCountConvention": ["A365", "A360", "AA", "30E360", "30E360ISDA", "B252"],
    "endOfMonthConvention": ["SD", "EOM"],
    "calendar": ["NC", "MF"],
    "businessDayConvention": ["NOS", *(order + shift for order in ("SC", "CS") for shift in SHIFTS)],
    "interestCalculationBase": ["NT", "NTIED", "NTL"],
    "scalingEffect": ["OOO", "IOO", "ONO", "INO", "000", "I00", "0N0", "IN0"],
    "feeBasis": ["A", "N"],
    "contractPerformance": ["PF"],
    "cyclePointOfInterestPayment": ["E"],
    "cyclePointOfRateReset": ["B"],
    "prepaymentEffect": ["N"],
    "penaltyType": ["N", "O"],
}
DATES = {
    *("statusDate", "initialExchangeDate", "maturityDate", "amortizationDate"),
    *("capitalizationEndDate", "purchaseDate", "terminationDate"),
    *(f"cycleAnchorDateOf{subject}" for subject in SUBJECTS),
}
CYCLES = {f"cycleOf{subject}" for subject in SUBJECTS}
NUMBERS = {
    *("notionalPrincipal", "premiumDiscountAtIED", "nextPrincipalRedemptionPayment"),
    *("nominalInterestRate", "accruedInterest", "interestCalculationBaseAmount"),
    *("rateMultiplier", "rateSpread", "nextResetRate", "lifeCap", "lifeFloor", "periodCap", "periodFloor"),
    *("scalingIndexAtContractDealDate", "notionalScalingMultiplier", "interestScalingMultiplier"),
    *("feeRate", "feeAccrued", "priceAtPurchaseDate", "priceAtTerminationDate"),
}
TEXTS = {"currency", "marketObjectCodeOfRateReset", "marketObjectCodeOfScalingIndex"}
# No payment in the specification depends on these. A reset reads the market on its own day.
WITHOUT_EFFECT = {
    *("contractID", "contractDealDate", "creatorID", "counterpartyID", "marketObjectCode", "seniority"),
    *("marketValueObserved", "fixingDays", "fixingPeriod"),
}
REQUIRED = (
    *("contractType", "contractRole", "currency", "dayCountConvention"),
    *("statusDate", "initialExchangeDate", "notionalPrincipal"),
)


@dataclass(frozen=True)
class Period:
    """The length of a cycle, in days or in months, and what becomes of a broken last period."""

    count: int
    unit: str
    long_stub: bool


def as_period(name: str, text: str) -> Period:
    found = re.fullmatch(r"P([1-9][0-9]{0,2})([DWMQHY])L([01])", text)
    if not found:
        raise RefusedError(f"{name} is {text!r}, which is not a cycle such as P3ML1")
    length = {"D": 1, "W": 7, "M": 1, "Q": 3, "H": 6, "Y": 12}[found[2]]
    return Period(int(found[1]) * length, "day" if found[2] in "DW" else "month", found[3] == "0")


class Terms:
    """The terms of one loan, by kind. Any term or value that is not listed above refuses the loan."""

    def __init__(self, written: dict[str, object]) -> None:
        self.dates: dict[str, date] = {}
        self.numbers: dict[str, Decimal] = {}
        self.periods: dict[str, Period] = {}
        self.texts: dict[str, str] = {}
        # The type comes first, as it is the better cause for a refusal.
        for name in sorted(written, key=lambda name: name != "contractType"):
            if written[name] is not None and (text := str(written[name]).strip()):
                self._read(name, text)
        self.need(*REQUIRED)
        self._check()

    def __contains__(self, name: str) -> bool:
        return any(name in kind for kind in (self.dates, self.numbers, self.periods, self.texts))

    def need(self, *names: str) -> None:
        for name in names:
            if name not in self:
                raise RefusedError(f"the term {name} is missing")

    def choice(self, name: str) -> str:
        return self.texts.get(name, CHOICES[name][0])

    def has_cycle(self, subject: str) -> bool:
        return f"cycleOf{subject}" in self or f"cycleAnchorDateOf{subject}" in self

    def _read(self, name: str, text: str) -> None:
        if name in DATES:
            self.dates[name] = as_day(name, text)
        elif name in NUMBERS:
            self.numbers[name] = as_number(name, text)
        elif name in CYCLES:
            self.periods[name] = as_period(name, text)
        elif name in TEXTS or text in CHOICES.get(name, ()):
            self.texts[name] = text
        elif name in CHOICES:
            raise RefusedError(f"{name} {text!r} is not supported, only {', '.join(CHOICES[name])}")
        elif name not in WITHOUT_EFFECT:
            raise RefusedError(f"the term {name!r} is not supported")

    def _check(self) -> None:
        if not re.fullmatch(r"[A-Z]{3}", self.texts["currency"]):
            raise RefusedError(f"currency is {self.texts['currency']!r}, which is not three capital letters")
        for name in ("notionalPrincipal", "nextPrincipalRedemptionPayment", "scalingIndexAtContractDealDate"):
            if self.numbers.get(name, 1) <= 0:
                raise RefusedError(f"{name} is not above zero")
        kind = self.choice("contractType")
        if "amortizationDate" in self and kind != "ANN":
            raise RefusedError(f"amortizationDate does not apply to {kind}")
        if kind != "PAM":
            self.need("cycleOfPrincipalRedemption")
        elif self.has_cycle("PrincipalRedemption") or "nextPrincipalRedemptionPayment" in self:
            raise RefusedError("a principal redemption does not apply to PAM")
        elif self.choice("interestCalculationBase") != "NT":
            raise RefusedError("interestCalculationBase does not apply to PAM")
