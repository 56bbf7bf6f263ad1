proof-manifest:
  format: 1
  contract: revolving_credit
  parties:
    - name: bank
      legal-name: "Cornerstone Mutual Bank"
    - name: borrower
      legal-name: "Longhaul Grain Terminals Inc."
  source-sha256: "31b3f5102fcb4698ec98e4d71817a4e05940f61937dcef522c0f117d92be8253"
  sequence: 0
  proven-from: "the declared first state"
  options:
    depth: 10000
    budget: "50000000"
    list-cap: 5000
    strict: false
    least: {}
  allowed: []
  accepted: []
  properties:
    - property: determinism
      verdict: PROVEN
      summary: grammar
    - property: totality
      verdict: PROVEN
      summary: syntactic
    - property: exhaustiveness
      verdict: PROVEN
      summary: "no match written"
    - property: type-physics
      verdict: PROVEN
      summary: "units, kinds and grain agree"
    - property: linearity
      verdict: PROVEN
      summary: "ownership check clean"
    - property: conservation
      verdict: PROVEN
      summary: "place invariants; 2 pools, 3 boundary accounts"
    - property: pool-safety
      verdict: ENFORCED
      summary: "the run time refuses what would break standby"
    - property: ceiling-safety
      verdict: PROVEN
      summary: "invariant method"
    - property: range-safety
      verdict: PROVEN
      summary: "no negative amount, no value out of range, no division by zero"
    - property: claims
      verdict: PROVEN
      summary: "2 possible"
    - property: dead-joins
      verdict: PROVEN
      summary: "no join declared"
    - property: dead-branches
      verdict: PROVEN
      summary: "7 events and 2 branches, all reachable"
    - property: fragment-exits
      verdict: DECLARED
      summary: "2 exits, in charge_interest"
  obligations:
    - id: conservation/USD
      statement: "pools and accounts keep their total of USD"
      verdict: PROVEN
      method: invariant
      invariants: [1, 2]
    - id: pool-safety/undrawn/floor
      statement: "undrawn >= 0 USD"
      verdict: PROVEN
      method: invariant
      invariants: [3, 4]
    - id: pool-safety/undrawn/capacity
      statement: "undrawn <= 25_000_000 USD"
      verdict: PROVEN
      method: invariant
      invariants: [5, 6, 7, 8]
    - id: pool-safety/standby/floor
      statement: "standby >= 0 USD"
      prose: "Clause 2.4: letters of credit have a sub-limit."
      verdict: PROVEN
      method: invariant
      invariants: [6]
    - id: pool-safety/standby/capacity
      statement: "standby <= 5_000_000 USD"
      prose: "Clause 2.4: letters of credit have a sub-limit."
      verdict: ENFORCED
      method: invariant
      assumptions:
        - pool-safety/standby/capacity
      invariants: [9]
    - id: ceiling-safety/total_exposure
      statement: "loans + standby <= commitment"
      prose: "Clause 2.1: loans and letters of credit together stay within the commitment."
      verdict: PROVEN
      method: invariant
      invariants: [10]
    - id: ceiling-safety/cost_of_credit
      statement: "interest_income <= dearest_day * ((charged_until - first_day) / 1 days)"
      prose: "Clause 4.3: interest never outruns the days that have been charged."
      verdict: PROVEN
      method: invariant
      invariants: [11]
    - id: range-safety/charge_interest/amount-405326
      statement: "debit interest from borrower_bank"
      verdict: PROVEN
      method: invariant
    - id: range-safety/charge_interest/amount-cf2101
      statement: "credit interest to interest_income"
      verdict: PROVEN
      method: invariant
    - id: range-safety/fix_rate/set-458c29
      statement: "set rate = new_rate"
      verdict: PROVEN
      method: invariant
    - id: range-safety/report_base/set-5b7fa2
      statement: "set borrowing_base = value"
      verdict: PROVEN
      method: invariant
    - id: range-safety/borrow/amount-0a6cfe
      statement: "move amount from undrawn to loans"
      verdict: PROVEN
      method: invariant
    - id: range-safety/repay/amount-f4880e
      statement: "move amount from loans to undrawn"
      verdict: PROVEN
      method: invariant
    - id: range-safety/issue_letter/amount-fd4a7a
      statement: "move amount from undrawn to standby"
      verdict: PROVEN
      method: invariant
    - id: range-safety/end_letter/amount-b86e01
      statement: "move amount from standby to loans"
      verdict: PROVEN
      method: invariant
    - id: range-safety/end_letter/amount-87ada2
      statement: "move amount from standby to undrawn"
      verdict: PROVEN
      method: invariant
    - id: claims/borrowed_again
      statement: "inflow(loans) > commitment"
      verdict: PROVEN
      method: replay
    - id: claims/base_shortfall
      statement: "loans > borrowing_base"
      prose: "Clause 2.2: a falling base can leave the borrower overdrawn. It only stops new drawings."
      verdict: PROVEN
      method: replay
    - id: dead-branches/charge_interest
      statement: "event charge_interest"
      prose: "Clause 4.1: actual days over 360. Interest is brought up to date before the loan or the rate changes."
      verdict: PROVEN
      method: replay
    - id: dead-branches/fix_rate
      statement: "event fix_rate"
      verdict: PROVEN
      method: replay
    - id: dead-branches/report_base
      statement: "event report_base"
      verdict: PROVEN
      method: replay
    - id: dead-branches/borrow
      statement: "event borrow"
      verdict: PROVEN
      method: replay
    - id: dead-branches/repay
      statement: "event repay"
      verdict: PROVEN
      method: replay
    - id: dead-branches/issue_letter
      statement: "event issue_letter"
      verdict: PROVEN
      method: replay
    - id: dead-branches/end_letter
      statement: "event end_letter"
      prose: "Clause 2.5: a letter that is called becomes a loan."
      verdict: PROVEN
      method: replay
    - id: dead-branches/end_letter/then-54f0db
      statement: "if called"
      verdict: PROVEN
      method: replay
    - id: dead-branches/end_letter/else-54f0db
      statement: "if called {} else"
      verdict: PROVEN
      method: replay
    - id: fragment-exits/charge_interest/nonlinear-c36fa3
      statement: "loans * rate is not linear"
      verdict: DECLARED
      method: static
    - id: fragment-exits/charge_interest/nonlinear-495be8
      statement: "loans * rate * elapsed is not linear"
      verdict: DECLARED
      method: static
  invariants:
    - "loans + borrower_bank + interest_income + undrawn + standby <= 25_000_000 USD"
    - "loans + borrower_bank + interest_income + undrawn + standby >= 25_000_000 USD"
    - "undrawn >= 0 USD"
    - "loans + undrawn + standby >= 25_000_000 USD"
    - "undrawn <= 25_000_000 USD"
    - "standby >= 0 USD"
    - "loans + undrawn + standby <= 25_000_000 USD"
    - "loans >= 0 USD"
    - "standby <= 5_000_000 USD"
    - "loans + standby <= 25_000_000 USD"
    - "interest_income <= 10_417 USD per days * (charged_until - 2027-01-01)"
  effect-matrix:
    rows:
      - loans
      - borrower_bank
      - interest_income
      - undrawn
      - standby
    columns:
      - "charge_interest.1: borrower_bank -> () => borrower_bank -1"
      - "charge_interest.2: () -> interest_income => interest_income +1"
      - "borrow.1: undrawn -> loans => loans +1, undrawn -1"
      - "repay.1: loans -> undrawn => loans -1, undrawn +1"
      - "issue_letter.1: undrawn -> standby => undrawn -1, standby +1"
      - "end_letter.1: standby -> loans => loans +1, standby -1"
      - "end_letter.2: standby -> undrawn => undrawn +1, standby -1"
  source: |2+
    // expect pool-safety/standby ENFORCED
    // expect fragment-exits DECLARED
    /// A revolving facility: borrow, repay and borrow again, against a reported borrowing base.
    contract revolving_credit
    term 2027-01-01 .. 2029-12-31

    party bank "Cornerstone Mutual Bank"
    party borrower "Longhaul Grain Terminals Inc."

    unit USD decimals 2
    const commitment = 25_000_000 USD
    const first_day = 2027-01-01
    const last_drawing = 2029-09-30
    /// A day's interest on the whole commitment at the highest rate, rounded up.
    const dearest_day = 10_417 USD
    type Amount = USD[0.01 .. 25_000_000]

    account loans: USD
    account borrower_bank: USD
    account interest_income: USD
    pool undrawn: USD = commitment capacity commitment
    /// Clause 2.4: letters of credit have a sub-limit.
    enforced pool standby: USD capacity 5_000_000 USD
    var borrowing_base: USD[0 .. 60_000_000] = 0
    var rate: percent[0 .. 15] = 6.25%
    var charged_until: date = first_day

    /// Clause 2.1: loans and letters of credit together stay within the commitment.
    ceiling total_exposure: loans + standby <= commitment
    /// Clause 4.3: interest never outruns the days that have been charged.
    ceiling cost_of_credit: interest_income <= dearest_day * ((charged_until - first_day) / 1 days)
    possible borrowed_again: inflow(loans) > commitment
    /// Clause 2.2: a falling base can leave the borrower overdrawn. It only stops new drawings.
    possible base_shortfall: loans > borrowing_base

    fn available() -> USD { return min(commitment, borrowing_base) - loans - standby }

    /// Clause 4.1: actual days over 360. Interest is brought up to date before the loan or the rate changes.
    event charge_interest {
      require now > charged_until
      let elapsed = now - charged_until
      let computed = round_half_even(loans * rate * elapsed / 360 days)
      let interest = max(0, min(computed, dearest_day * (elapsed / 1 days)))
      debit interest from borrower_bank
      credit interest to interest_income
      set charged_until = now
    }

    event fix_rate(new_rate: percent[0 .. 15]) by bank {
      require charged_until == now else "charge the interest first"
      set rate = new_rate
    }

    event report_base(value: USD[0 .. 60_000_000]) by borrower { set borrowing_base = value }

    event borrow(amount: Amount) by borrower {
      require charged_until == now else "charge the interest first"
      require now <= last_drawing and amount <= available()
      move amount from undrawn to loans
    }

    event repay(amount: Amount) by borrower {
      require charged_until == now else "charge the interest first"
      require amount <= loans
      move amount from loans to undrawn
    }

    event issue_letter(amount: Amount) by bank {
      require now <= last_drawing and amount <= available()
      move amount from undrawn to standby
    }

    /// Clause 2.5: a letter that is called becomes a loan.
    event end_letter(amount: Amount, called: bool) by bank {
      require charged_until == now else "charge the interest first"
      require amount <= standby
      if called {
        move amount from standby to loans
      } else {
        move amount from standby to undrawn
      }
    }
  evidence:
    model-version: 1
    witnesses:
      - obligation: claims/borrowed_again
        log:
          - '{"event": "report_base", "by": "borrower", "date": "2027-01-01", "args": {"value": "60000000.00"}}'
          - '{"event": "borrow", "by": "borrower", "date": "2027-01-01", "args": {"amount": "25000000.00"}}'
          - '{"event": "repay", "by": "borrower", "date": "2027-01-01", "args": {"amount": "20000000.00"}}'
          - '{"event": "issue_letter", "by": "bank", "date": "2027-01-01", "args": {"amount": "5000000.00"}}'
          - '{"event": "end_letter", "by": "bank", "date": "2027-01-01", "args": {"amount": "5000000.00", "called": true}}'
      - obligation: claims/base_shortfall
        log:
          - '{"event": "report_base", "by": "borrower", "date": "2027-01-01", "args": {"value": "60000000.00"}}'
          - '{"event": "issue_letter", "by": "bank", "date": "2027-01-01", "args": {"amount": "5000000.00"}}'
          - '{"event": "end_letter", "by": "bank", "date": "2027-01-01", "args": {"amount": "5000000.00", "called": true}}'
          - '{"event": "report_base", "by": "borrower", "date": "2027-01-01", "args": {"value": "0.00"}}'
      - obligation: dead-branches/charge_interest
        log:
          - '{"event": "charge_interest", "by": "borrower", "date": "2027-07-18"}'
      - obligation: dead-branches/fix_rate
        log:
          - '{"event": "fix_rate", "by": "bank", "date": "2027-01-01", "args": {"new_rate": "10.00"}}'
      - obligation: dead-branches/report_base
        log:
          - '{"event": "report_base", "by": "borrower", "date": "2027-01-01", "args": {"value": "0.00"}}'
      - obligation: dead-branches/borrow
        log:
          - '{"event": "report_base", "by": "borrower", "date": "2027-01-01", "args": {"value": "60000000.00"}}'
          - '{"event": "borrow", "by": "borrower", "date": "2027-01-01", "args": {"amount": "20000000.00"}}'
      - obligation: dead-branches/repay
        log:
          - '{"event": "report_base", "by": "borrower", "date": "2027-01-01", "args": {"value": "60000000.00"}}'
          - '{"event": "borrow", "by": "borrower", "date": "2027-01-01", "args": {"amount": "25000000.00"}}'
          - '{"event": "repay", "by": "borrower", "date": "2027-01-01", "args": {"amount": "20000000.00"}}'
      - obligation: dead-branches/issue_letter
        log:
          - '{"event": "report_base", "by": "borrower", "date": "2027-01-01", "args": {"value": "60000000.00"}}'
          - '{"event": "issue_letter", "by": "bank", "date": "2027-01-01", "args": {"amount": "5000000.00"}}'
      - obligation: dead-branches/end_letter
        log:
          - '{"event": "report_base", "by": "borrower", "date": "2027-01-01", "args": {"value": "60000000.00"}}'
          - '{"event": "issue_letter", "by": "bank", "date": "2027-01-01", "args": {"amount": "5000000.00"}}'
          - '{"event": "end_letter", "by": "bank", "date": "2027-01-01", "args": {"amount": "5000000.00", "called": true}}'
      - obligation: dead-branches/end_letter/then-54f0db
        log:
          - '{"event": "report_base", "by": "borrower", "date": "2027-01-01", "args": {"value": "60000000.00"}}'
          - '{"event": "issue_letter", "by": "bank", "date": "2027-01-01", "args": {"amount": "5000000.00"}}'
          - '{"event": "end_letter", "by": "bank", "date": "2027-01-01", "args": {"amount": "5000000.00", "called": true}}'
      - obligation: dead-branches/end_letter/else-54f0db
        log:
          - '{"event": "charge_interest", "by": "borrower", "date": "2027-04-13"}'
          - '{"event": "report_base", "by": "borrower", "date": "2027-04-13", "args": {"value": "60000000.00"}}'
          - '{"event": "issue_letter", "by": "bank", "date": "2027-04-13", "args": {"amount": "300000.00"}}'
          - '{"event": "end_letter", "by": "bank", "date": "2027-04-13", "args": {"amount": "200000.00", "called": false}}'
    certificates:
      - from: first-state
        model-sha256: "952445ffc235247241eaefd896aaf19196667a21558e3c4860106bf4c2180fb2"
        steps:
          - "lemma (2500000000-1x0-1x2-1x3-1x4-1x5)"
          - "lemma (-2500000000+1x0+1x2+1x3+1x4+1x5)"
          - "lemma (0+1x4)"
          - "rule 4 r12+0+l10+r8"
          - "rule 5 r3+0+l2"
          - "rule 6 r6+r10+0+l10"
          - "rule 7 l2+0+r15"
          - "lemma (2500000000-1x0-1x5)"
          - "rule 4 r12+0+r8"
          - "rule 5 r3+0+l3"
          - "rule 6 r10+0+r6"
          - "rule 7 0+l3+r15"
          - "lemma (2500000000-1x4)"
          - "rule 4 r3+0+l4"
          - "rule 5 r7+0+l8+l5"
          - "rule 6 r3+0+l4"
          - "rule 7 r18+l9+0+l8+r9"
          - "lemma (0+1x5)"
          - "rule 6 r3+0+l5"
          - "rule 7 (-1+1x14) r9+r13+1+0 ?r17 ?r12 0+1 r9+0+3+r18 0+1"
          - "lemma (500000000-1x5)"
          - "rule 6 0+e1"
          - "rule 7 l6+r10+0+r15"
          - "lemma (-21687152300-1x3+1041700x8)"
          - "rule 1 (-1-1x16+1x17) 0+1+l7+r25 ?r29 0+1 1041700*r3+2+l7+0"
          - "lemma (2500000000-1x0-1x4-1x5)"
          - "lemma (0+1x0)"
          - "rule 4 r3+0+l9"
          - "rule 5 0+r7"
          - "rule 7 r10+l9+0"
          - "lemma (-2500000000+1x0+1x4+1x5)"
          - "target 0"
          - "hit 0 0+l0"
          - "hit 1 0+l1"
          - "target 1"
          - "hit 0 0+l2"
          - "target 2"
          - "hit 0 0+l4"
          - "target 3"
          - "hit 0 0+l5"
          - "target 4"
          - "hit 0 0+l6"
          - "target 5"
          - "hit 0 0+l3"
          - "target 6"
          - "hit 0 0+l7"
          - "target 7"
          - "target 8"
          - "target 9"
          - "target 10"
          - "target 11"
          - "target 12"
          - "target 13"
          - "target 14"
          - "target 15"
