"""Runs `actus` on invented loans, whose payments are derived here. MANIFEST names the program."""

import json
import os
import subprocess
import tempfile
import unittest
from collections.abc import Mapping, Sequence
from pathlib import Path

Row = tuple[str, str, float]
BASICS = {
    "contractRole": "RPA",
    "currency": "EUR",
    "statusDate": "2027-01-01T00:00:00",
    "notionalPrincipal": "36000",
    "nominalInterestRate": "0.10",
    "dayCountConvention": "A360",
}


def loan(terms: Mapping[str, str], rows: Sequence[Row], **market: Mapping[str, float]) -> dict[str, object]:
    return {
        "terms": {**BASICS, **terms},
        "dataObserved": {
            code: {"data": [{"timestamp": day, "value": value} for day, value in values.items()]}
            for code, values in market.items()
        },
        "results": [{"eventDate": day, "eventType": kind, "payoff": amount} for day, kind, amount in rows],
    }


# 36,000 at 10% on actual/360 is 10 a day. 31 July and 31 October 2027 are a Saturday and a Sunday.
BULLET = {
    "contractType": "PAM",
    "initialExchangeDate": "2027-01-29",
    "maturityDate": "2027-12-15",
    "premiumDiscountAtIED": "-500",
    "cycleAnchorDateOfInterestPayment": "2027-04-30",
    "cycleOfInterestPayment": "P1QL1",
    "endOfMonthConvention": "EOM",
    "calendar": "MF",
    "businessDayConvention": "CSF",
}
BULLET_PAYMENTS = [
    ("2027-01-29", "IED", -35_500.0),
    ("2027-04-30", "IP", 910.0),
    ("2027-08-02", "IP", 920.0),
    ("2027-11-01", "IP", 920.0),
    ("2027-12-15", "IP", 450.0),
    ("2027-12-15", "MD", 36_000.0),
]


def run(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run([Path(__file__).with_name("actus"), *arguments], capture_output=True, text=True, check=False)


class ActusTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.file = self.folder / "cases.json"
        self.binary = os.environ["MANIFEST"]

    def expect(self, case: object, status: int, *lines: str) -> None:
        self.file.write_text(json.dumps({"a": case}))
        done = run(self.binary, self.file, "--keep", self.folder / "kept")
        self.assertEqual((done.returncode, done.stderr), (status, ""), done.stdout)
        for line in lines:
            self.assertIn(line, done.stdout)

    def expect_match(self, case: object) -> None:
        self.expect(case, 0, "1 of 1 match\n")
        kept = sorted(path.name for path in (self.folder / "kept").iterdir())
        self.assertEqual(kept, ["a.contract", "a.jsonl", "a.manifest.yaml"])

    def test_interest_is_counted_before_the_shift(self) -> None:
        self.expect_match(loan(BULLET, BULLET_PAYMENTS))

    def test_a_long_stub_is_counted_after_the_shift(self) -> None:
        terms = {**BULLET, "businessDayConvention": "SCMF", "cycleOfInterestPayment": "P1QL0"}
        rows = [*BULLET_PAYMENTS[:2], ("2027-07-30", "IP", 910), ("2027-12-15", "IP", 1380), BULLET_PAYMENTS[-1]]
        self.expect_match(loan(terms, rows))

    def test_an_annuity_is_refixed_at_a_capped_rate(self) -> None:
        terms = {
            "contractType": "ANN",
            "dayCountConvention": "30E360",
            "initialExchangeDate": "2027-02-01",
            "amortizationDate": "2030-02-01",
            "cycleOfPrincipalRedemption": "P1YL1",
            "cycleAnchorDateOfRateReset": "2028-02-01",
            "marketObjectCodeOfRateReset": "SWAP",
            "rateSpread": "0.01",
            "periodCap": "0.05",
        }
        first = 36_000 * 0.10 / (1 - 1.10**-3)
        left = 36_000 * 1.10 - first
        second = left * 0.15 / (1 - 1.15**-2)
        last = left * 1.15 - second
        rows = [
            ("2027-02-01", "IED", -36_000.0),
            *[("2028-02-01", "PR", first - 3_600), ("2028-02-01", "IP", 3_600)],
            *[("2029-02-01", "PR", second - left * 0.15), ("2029-02-01", "IP", left * 0.15)],
            *[("2030-02-01", "MD", last), ("2030-02-01", "IP", last * 0.15)],
        ]
        self.expect_match(loan(terms, rows, SWAP={"2028-02-01": 0.2}))

    def test_a_running_loan_with_a_fee_is_scaled_and_sold(self) -> None:
        terms = {
            "contractType": "LAM",
            "dayCountConvention": "30E360",
            "initialExchangeDate": "2025-10-01",
            "nextPrincipalRedemptionPayment": "12000",
            **{f"cycleOf{subject}": "P6ML1" for subject in ("PrincipalRedemption", "InterestPayment", "Fee")},
            "feeBasis": "N",
            "feeRate": "0.01",
            "scalingEffect": "ONO",
            "cycleAnchorDateOfScalingIndex": "2027-05-01",
            "marketObjectCodeOfScalingIndex": "CPI",
            "scalingIndexAtContractDealDate": "200",
            "terminationDate": "2028-01-01",
            "priceAtTerminationDate": "11000",
        }
        rows = [
            *[("2027-04-01", "PR", 12_000.0), ("2027-04-01", "IP", 1_800), ("2027-04-01", "FP", 180)],
            *[("2027-10-01", "PR", 13_200), ("2027-10-01", "IP", 1_200), ("2027-10-01", "FP", 120)],
            ("2028-01-01", "TD", 11_300),
        ]
        self.expect_match(loan(terms, rows, CPI={"2027-05-01": 220}))

    def test_a_wrong_missing_or_extra_payment_fails(self) -> None:
        for rows, cause in (
            ([*BULLET_PAYMENTS[:-1], ("2027-12-15", "MD", 36_000.006)], "MD on 2027-12-15 is 36000.0000"),
            (BULLET_PAYMENTS[1:], "IED on 2027-01-29 is -35500.0000, published as 0.0000"),
            ([*BULLET_PAYMENTS, ("2027-05-01", "FP", 1)], "FP on 2027-05-01 is 0.0000"),
        ):
            with self.subTest(cause):
                self.expect(loan(BULLET, rows), 1, cause, "0 of 1 match\n")

    def test_what_is_not_supported_is_refused(self) -> None:
        for term, value, cause in (
            ("colour", "blue", "the term 'colour' is not supported"),
            ("contractType", "LAX", "contractType 'LAX' is not supported"),
            ("maturityDate", "2027-12-15T23:59:59", "no time of day"),
            ("maturityDate", "", "maturityDate is missing"),
            ("notionalPrincipal", "NaN", "not a number"),
            ("cycleOfInterestPayment", "monthly", "not a cycle"),
            ("cycleOfRateReset", "P1ML1", "marketObjectCodeOfRateReset is missing"),
        ):
            with self.subTest(cause):
                self.expect(loan({**BULLET, term: value}, BULLET_PAYMENTS), 0, "refused", cause, "0 of 1 match\n")

    def test_bad_input_is_an_error(self) -> None:
        for content, cause in ((None, "cannot read"), ("{", "is not JSON"), ("[]", "holds no ACTUS cases")):
            with self.subTest(cause):
                if content:
                    self.file.write_text(content)
                done = run(self.binary, self.file)
                self.assertEqual(done.returncode, 2)
                self.assertRegex(done.stderr, f"^error: .*{cause}")


if __name__ == "__main__":
    unittest.main()
