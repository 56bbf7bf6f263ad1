"""Runs the `manifest` program, and reads its answers."""

import json
import re
import shutil
import subprocess
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from pathlib import Path

from cases import BadInputError

PATIENCE_SECONDS = 300
STEP = re.compile(r" *[0-9]+  (?P<day>[0-9]{4}-[0-9]{2}-[0-9]{2})  (?:schedule )?(?P<name>\w+)")
AMOUNT = r"(-?[0-9_.]+) [A-Z]{3}"


class ToolError(Exception):
    """The program did not do what a case needs."""


class Tool:
    def __init__(self, binary: str, scratch: Path) -> None:
        found = shutil.which(binary) or shutil.which(f"./{binary}")
        if not found:
            raise BadInputError(f"{binary} is not a program that can be run")
        self._binary = found
        self._scratch = scratch

    def _run(self, *arguments: str | Path, given: str = "") -> str:
        try:
            done = subprocess.run(
                [self._binary, "--color", "never", *arguments],
                input=given,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=PATIENCE_SECONDS,
                check=False,
            )
        except subprocess.TimeoutExpired:
            raise ToolError(f"`{arguments[0]}` did not end in {PATIENCE_SECONDS} seconds") from None
        if done.returncode != 0:
            lines = [line.strip() for line in (done.stdout + done.stderr).splitlines()]
            causes = [line for line in lines if re.match("error|refused|VIOLATED|UNKNOWN|UNSUPPORTED", line)]
            cause = (causes or lines[-1:] or ["it said nothing"])[0]
            raise ToolError(f"`{arguments[0]}` exits with {done.returncode}: {cause}")
        return done.stdout

    def formatted(self, source: str) -> str:
        return self._run("fmt", "-", given=source)

    def seal(self, contract: Path) -> None:
        self._run("genesis", contract, "--output", contract.with_suffix(".manifest.yaml"))

    def evaluate(self, declarations: str, expression: str) -> int:
        """The value of a constant whole number above or at zero, after the start of a contract."""
        contract, log = self._scratch / ".question.contract", self._scratch / ".question.jsonl"
        question = f"unit tally\npool answer: tally = ({expression}) * 1 tally capacity unlimited\n"
        contract.write_text(f"{declarations}\n{question}", encoding="utf-8")
        log.touch()
        try:
            return int(json.loads(self._run("replay", contract, log, "--format", "json"))["state"]["answer"])
        except (ValueError, KeyError, TypeError):
            raise ToolError("`replay --format json` printed no state") from None

    def movements(self, contract: Path, log: Path, account: str) -> Iterator[tuple[date, str, Decimal]]:
        """The day, the step and the amount of each change to an account in a replay."""
        change = re.compile(rf" +{account} +{AMOUNT} -> {AMOUNT}")
        step = None
        balance = Decimal(0)
        for line in self._run("replay", contract, log).splitlines():
            step = STEP.match(line) or step
            if step and (found := change.fullmatch(line)):
                if Decimal(found[1]) != balance:
                    raise ToolError(f"`replay` left out a change to {account} before {step['day']}")
                balance = Decimal(found[2])
                yield date.fromisoformat(step["day"]), step["name"], balance - Decimal(found[1])
