proof-manifest:
  format: 1
  contract: lifts
  parties:
    - name: owner
      legal-name: "Strandvik Housing Association"
    - name: contractor
      legal-name: "Hiss & Lyft AB"
    - name: auditor
  source-sha256: "4289aaffbc273b0c65c3e45c54ac799fa78510569f4670ef6482045a7b5ea045"
  sequence: 3
  previous: e8079704ecf415ec0860b7aef6e921b0913e7e2487059bd02e1c0cebfdbe174e
  proven-from: "the opening"
  options:
    depth: 25
    budget: "50000000"
    list-cap: 5000
    strict: false
    least: {}
  allowed: []
  accepted:
    - ceiling-safety/bonus_cap
    - fragment-exits/confirm_quick_visit/nonlinear-5d7f64
  opening:
    log-sha256: bf53fa606076efc7cf85df7653e07df9fad6c0a96e4e4d2156036b346630d728
    entries:
      - name: owner_bank
        value: "-1600.00"
        inflow: "0.00"
        outflow: "1600.00"
      - name: fees
        value: "145750.00"
        inflow: "145750.00"
        outflow: "0.00"
      - name: bonuses
        value: "1600.00"
        inflow: "1600.00"
        outflow: "0.00"
      - name: budget
        value: "104250.00"
        inflow: "50000.00"
        outflow: "145750.00"
      - name: extension
        value: "0.00"
        inflow: "0.00"
        outflow: "50000.00"
      - name: quick_visits
        value: "16"
    registers: []
    joins: []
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
      verdict: PROVEN
      summary: "invariant method"
    - property: ceiling-safety
      verdict: BOUNDED
      summary: "model-checked to depth 25 events"
    - property: range-safety
      verdict: PROVEN
      summary: "no negative amount, no value out of range, no division by zero"
    - property: claims
      verdict: PROVEN
      summary: "no claim declared"
    - property: dead-joins
      verdict: PROVEN
      summary: "no join declared"
    - property: dead-branches
      verdict: PROVEN
      summary: "3 events, all reachable"
    - property: fragment-exits
      verdict: DECLARED
      summary: "quick_visits * quick_visits is not linear"
  obligations:
    - id: conservation/SEK
      statement: "pools and accounts keep their total of SEK"
      verdict: PROVEN
      method: invariant
      invariants: [1, 2]
    - id: pool-safety/budget/floor
      statement: "budget >= 0 SEK"
      verdict: PROVEN
      method: invariant
      invariants: [3]
    - id: pool-safety/budget/capacity
      statement: "budget <= 200_000 SEK"
      verdict: PROVEN
      method: invariant
      invariants: [4]
    - id: pool-safety/extension/floor
      statement: "extension >= 0 SEK"
      verdict: PROVEN
      method: invariant
      invariants: [5]
    - id: pool-safety/extension/capacity
      statement: "extension <= 50_000 SEK"
      verdict: PROVEN
      method: invariant
      invariants: [6]
    - id: ceiling-safety/contract_value
      statement: "fees <= 250_000 SEK"
      prose: "Clause 3.1: the fees never pass the contract value."
      verdict: PROVEN
      method: invariant
      invariants: [1, 7, 8, 9]
    - id: ceiling-safety/bonus_cap
      statement: "bonuses <= 40_000 SEK"
      prose: "Clause 3.4: the bonuses have a cap of their own."
      verdict: BOUNDED
      method: bounded-events
      depth: 25
    - id: range-safety/call_out/amount-ceaacc
      statement: "move fee from budget to fees"
      verdict: PROVEN
      method: invariant
    - id: range-safety/release_extension/amount-f871e8
      statement: "move extension from extension to budget"
      verdict: PROVEN
      method: invariant
      invariants: [5]
    - id: range-safety/confirm_quick_visit/set-2c5c30
      statement: "set quick_visits = quick_visits + 1"
      verdict: PROVEN
      method: invariant
    - id: range-safety/confirm_quick_visit/amount-232a6b
      statement: "move round_down(quick_visits * quick_visits * 0.01 SEK / 6) from owner_bank to bonuses"
      verdict: PROVEN
      method: invariant
    - id: dead-branches/call_out
      statement: "event call_out"
      verdict: PROVEN
      method: replay
    - id: dead-branches/release_extension
      statement: "event release_extension"
      prose: "Clause 3.2: the auditor releases the extension as the budget makes room for it."
      verdict: PROVEN
      method: replay
    - id: dead-branches/confirm_quick_visit
      statement: "event confirm_quick_visit"
      prose: "Clause 3.3: each bonus is larger than the last, for at most 400 visits."
      verdict: PROVEN
      method: replay
    - id: fragment-exits/confirm_quick_visit/nonlinear-5d7f64
      statement: "quick_visits * quick_visits is not linear"
      verdict: DECLARED
      method: static
  invariants:
    - "owner_bank + fees + bonuses + budget + extension <= 250_000 SEK"
    - "owner_bank + fees + bonuses + budget + extension >= 250_000 SEK"
    - "budget >= 0 SEK"
    - "budget <= 200_000 SEK"
    - "extension >= 0 SEK"
    - "extension <= 50_000 SEK"
    - "fees <= 251_999.99 SEK"
    - "owner_bank + bonuses >= 0 SEK"
    - "fees + budget <= 250_000 SEK"
  effect-matrix:
    rows:
      - owner_bank
      - fees
      - bonuses
      - budget
      - extension
    columns:
      - "call_out.1: budget -> fees => fees +1, budget -1"
      - "release_extension.1: extension -> budget => budget +1, extension -1"
      - "confirm_quick_visit.1: owner_bank -> bonuses => owner_bank -1, bonuses +1"
  source: |2+
    /// Lift repairs at a fixed fee for each call-out, with a bonus that the owner pays for a quick one.
    contract lifts

    party owner "Strandvik Housing Association"
    party contractor "Hiss & Lyft AB"
    party auditor

    unit SEK decimals 2
    const fee = 4_250 SEK

    account owner_bank: SEK
    account fees: SEK
    account bonuses: SEK
    pool budget: SEK = 200_000 SEK capacity 200_000 SEK
    pool extension: SEK = 50_000 SEK capacity 50_000 SEK
    var quick_visits: int[0 .. 400] = 0

    /// Clause 3.1: the fees never pass the contract value.
    ceiling contract_value: fees <= 250_000 SEK
    /// Clause 3.4: the bonuses have a cap of their own.
    ceiling bonus_cap: bonuses <= 40_000 SEK

    event call_out by contractor {
      require fee <= budget else "the budget is spent"
      move fee from budget to fees
    }

    /// Clause 3.2: the auditor releases the extension as the budget makes room for it.
    event release_extension by auditor {
      require budget + extension <= 200_000 SEK
      move extension from extension to budget
    }

    /// Clause 3.3: each bonus is larger than the last, for at most 400 visits.
    event confirm_quick_visit by owner {
      require quick_visits < 400
      set quick_visits = quick_visits + 1
      move round_down(quick_visits * quick_visits * 0.01 SEK / 6) from owner_bank to bonuses
    }
  evidence:
    model-version: 1
    searches:
      - depth: 25
        enforcement: false
        obligations:
          - ceiling-safety/bonus_cap
    witnesses:
      - obligation: dead-branches/call_out
        log:
          - '{"event": "call_out", "by": "contractor"}'
      - obligation: dead-branches/release_extension
        log:
          - '{"event": "call_out", "by": "contractor"}'
          - '{"event": "confirm_quick_visit", "by": "owner"}'
          - '{"event": "call_out", "by": "contractor"}'
          - '{"event": "confirm_quick_visit", "by": "owner"}'
          - '{"event": "call_out", "by": "contractor"}'
          - '{"event": "confirm_quick_visit", "by": "owner"}'
          - '{"event": "call_out", "by": "contractor"}'
          - '{"event": "confirm_quick_visit", "by": "owner"}'
          - '{"event": "call_out", "by": "contractor"}'
          - '{"event": "confirm_quick_visit", "by": "owner"}'
          - '{"event": "call_out", "by": "contractor"}'
          - '{"event": "confirm_quick_visit", "by": "owner"}'
          - '{"event": "call_out", "by": "contractor"}'
          - '{"event": "confirm_quick_visit", "by": "owner"}'
          - '{"event": "call_out", "by": "contractor"}'
          - '{"event": "confirm_quick_visit", "by": "owner"}'
          - '{"event": "call_out", "by": "contractor"}'
          - '{"event": "confirm_quick_visit", "by": "owner"}'
          - '{"event": "call_out", "by": "contractor"}'
          - '{"event": "confirm_quick_visit", "by": "owner"}'
          - '{"event": "call_out", "by": "contractor"}'
          - '{"event": "confirm_quick_visit", "by": "owner"}'
          - '{"event": "call_out", "by": "contractor"}'
          - '{"event": "release_extension", "by": "auditor"}'
      - obligation: dead-branches/confirm_quick_visit
        log:
          - '{"event": "confirm_quick_visit", "by": "owner"}'
    certificates:
      - from: opening
        model-sha256: "2e482b2840673b9220cfe64dec82d5f27f9c4eab9a97020b3129aecc10f7ed3b"
        steps:
          - "lemma (25000000-1x0-1x1-1x2-1x3-1x4)"
          - "lemma (-25000000+1x0+1x1+1x2+1x3+1x4)"
          - "lemma (0+1x3)"
          - "rule 1 0+r0"
          - "rule 2 r1+0+l2"
          - "lemma (20000000-1x3)"
          - "rule 2 0+r0"
          - "lemma (0+1x4)"
          - "rule 2 0"
          - "lemma (5000000-1x4)"
          - "rule 2 0"
          - "lemma (25199999-1x1)"
          - "rule 1 r0+0+l8"
          - "lemma (0+1x0+1x2)"
          - "lemma (25000000-1x1-1x3)"
          - "rule 2 0+l7+l0"
          - "target 0"
          - "hit 0 0+l0"
          - "hit 1 0+l1"
          - "target 1"
          - "hit 0 1+l2"
          - "target 2"
          - "hit 0 1+l3"
          - "target 3"
          - "hit 0 0+l4"
          - "target 4"
          - "hit 0 0+l5"
          - "target 5"
          - "hit 0 0+l6"
          - "target 7"
          - "target 8"
          - "hit 0 0+l4"
          - "target 9"
          - "hit 0 0+r0"
          - "target 10"
