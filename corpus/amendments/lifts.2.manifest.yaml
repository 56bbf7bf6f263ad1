proof-manifest:
  format: 1
  contract: lifts
  parties:
    - name: owner
      legal-name: "Strandvik Housing Association"
    - name: contractor
      legal-name: "Hiss & Lyft AB"
    - name: auditor
  source-sha256: a1b871853f4539b62eb3509d55beee713e2dc85fc75a29f34414218be998f41a
  sequence: 2
  previous: de939b8830305c42dbfed4bc205dc7ac9f4ba428c6602299f1723577f3788c33
  proven-from: "the opening"
  options:
    depth: 25
    budget: "50000000"
    list-cap: 5000
    strict: false
    least: {}
  allowed: []
  accepted:
    - ceiling-safety/contract_value
  opening:
    log-sha256: ca3217f1288a3b60bca6486b6e8bb4699955f63924b1c9f929a510eca3db3522
    entries:
      - name: owner_bank
        value: "-1400.00"
        inflow: "0.00"
        outflow: "1400.00"
      - name: fees
        value: "133000.00"
        inflow: "133000.00"
        outflow: "0.00"
      - name: bonuses
        value: "1400.00"
        inflow: "1400.00"
        outflow: "0.00"
      - name: budget
        value: "67000.00"
        inflow: "0.00"
        outflow: "133000.00"
      - name: extension
        value: "50000.00"
        inflow: "0.00"
        outflow: "0.00"
      - name: quick_visits
        value: "14"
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
      verdict: PROVEN
      summary: "invariant method"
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
      verdict: PROVEN
      summary: "no exit from the bounded linear fragment"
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
      invariants: [5, 7, 8]
    - id: ceiling-safety/bonus_cap
      statement: "bonuses <= 40_000 SEK"
      prose: "Clause 3.4: the bonuses have a cap of their own."
      verdict: PROVEN
      method: invariant
      invariants: [9, 10, 11]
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
    - id: range-safety/confirm_quick_visit/amount-54aae6
      statement: "move 100 SEK from owner_bank to bonuses"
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
      prose: "Clause 3.3: a flat bonus, for at most 400 visits."
      verdict: PROVEN
      method: replay
  invariants:
    - "owner_bank + fees + bonuses + budget + extension <= 250_000 SEK"
    - "owner_bank + fees + bonuses + budget + extension >= 250_000 SEK"
    - "budget >= 0 SEK"
    - "budget <= 200_000 SEK"
    - "extension >= 0 SEK"
    - "extension <= 50_000 SEK"
    - "fees <= 251_999.99 SEK"
    - "fees + budget + extension <= 250_000 SEK"
    - "bonuses <= 40_000 SEK"
    - "100 SEK * quick_visits + owner_bank >= 0 SEK"
    - "owner_bank + bonuses <= 0 SEK"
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

    /// Clause 3.3: a flat bonus, for at most 400 visits.
    event confirm_quick_visit by owner {
      require quick_visits < 400
      set quick_visits = quick_visits + 1
      move 100 SEK from owner_bank to bonuses
    }
  evidence:
    model-version: 1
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
        model-sha256: "320ad3448dd61a8b374ed0cb121e534358b1941ebc01122d71c56df8274243f8"
        steps:
          - "lemma (25000000-1x0-1x1-1x2-1x3-1x4)"
          - "lemma (-25000000+1x0+1x1+1x2+1x3+1x4)"
          - "lemma (0+1x3)"
          - "rule 1 0+r0"
          - "rule 2 l2+0+r1"
          - "lemma (20000000-1x3)"
          - "rule 2 0+r0"
          - "lemma (0+1x4)"
          - "rule 2 0"
          - "lemma (5000000-1x4)"
          - "rule 2 0"
          - "lemma (25199999-1x1)"
          - "rule 1 r0+0+l4+l10"
          - "lemma (4000000-1x2)"
          - "rule 3 0+l8+l9+10000*r0"
          - "lemma (0+1x0+10000x5)"
          - "lemma (0-1x0-1x2)"
          - "lemma (25000000-1x1-1x3-1x4)"
          - "target 0"
          - "hit 0 1+l0"
          - "hit 1 1+l1"
          - "target 1"
          - "hit 0 1+l2"
          - "target 2"
          - "hit 0 1+l3"
          - "target 3"
          - "hit 0 1+l4"
          - "target 4"
          - "hit 0 1+l5"
          - "target 5"
          - "hit 0 0+l6"
          - "target 6"
          - "hit 0 1+l7"
          - "target 7"
          - "target 8"
          - "hit 0 1+l4"
          - "target 9"
          - "hit 0 0+r0"
          - "target 10"
