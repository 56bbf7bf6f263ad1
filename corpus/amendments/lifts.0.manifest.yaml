proof-manifest:
  format: 1
  contract: lifts
  parties:
    - name: owner
      legal-name: "Strandvik Housing Association"
    - name: contractor
      legal-name: "Hiss & Lyft AB"
  source-sha256: "5b6f5acdf1d67cf4fa7053dd693c90aceb881283a681e44c98635166addf768b"
  sequence: 0
  proven-from: "the declared first state"
  options:
    depth: 25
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
      summary: "place invariants; 1 pool, 3 boundary accounts"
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
      summary: "2 events, both reachable"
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
    - id: ceiling-safety/contract_value
      statement: "fees <= 200_000 SEK"
      prose: "Clause 3.1: the fees never pass the contract value."
      verdict: PROVEN
      method: invariant
      invariants: [5, 6]
    - id: ceiling-safety/bonus_cap
      statement: "bonuses <= 40_000 SEK"
      prose: "Clause 3.4: the bonuses have a cap of their own."
      verdict: PROVEN
      method: invariant
      invariants: [7, 8, 9]
    - id: range-safety/call_out/amount-ceaacc
      statement: "move fee from budget to fees"
      verdict: PROVEN
      method: invariant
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
    - id: dead-branches/confirm_quick_visit
      statement: "event confirm_quick_visit"
      prose: "Clause 3.3: a flat bonus, for at most 400 visits."
      verdict: PROVEN
      method: replay
  invariants:
    - "owner_bank + fees + bonuses + budget <= 200_000 SEK"
    - "owner_bank + fees + bonuses + budget >= 200_000 SEK"
    - "budget >= 0 SEK"
    - "budget <= 200_000 SEK"
    - "fees <= 203_999.99 SEK"
    - "fees + budget <= 200_000 SEK"
    - "bonuses <= 40_000 SEK"
    - "100 SEK * quick_visits + owner_bank >= 0 SEK"
    - "owner_bank + bonuses <= 0 SEK"
  effect-matrix:
    rows:
      - owner_bank
      - fees
      - bonuses
      - budget
    columns:
      - "call_out.1: budget -> fees => fees +1, budget -1"
      - "confirm_quick_visit.1: owner_bank -> bonuses => owner_bank -1, bonuses +1"
  source: |2+
    /// Lift repairs at a fixed fee for each call-out, with a bonus that the owner pays for a quick one.
    contract lifts

    party owner "Strandvik Housing Association"
    party contractor "Hiss & Lyft AB"

    unit SEK decimals 2
    const fee = 4_000 SEK

    account owner_bank: SEK
    account fees: SEK
    account bonuses: SEK
    pool budget: SEK = 200_000 SEK capacity 200_000 SEK
    var quick_visits: int[0 .. 400] = 0

    /// Clause 3.1: the fees never pass the contract value.
    ceiling contract_value: fees <= 200_000 SEK
    /// Clause 3.4: the bonuses have a cap of their own.
    ceiling bonus_cap: bonuses <= 40_000 SEK

    event call_out by contractor {
      require fee <= budget else "the budget is spent"
      move fee from budget to fees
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
      - obligation: dead-branches/confirm_quick_visit
        log:
          - '{"event": "confirm_quick_visit", "by": "owner"}'
    certificates:
      - from: first-state
        model-sha256: "4e097fa4adca119e7c480c17180a8177addd8019df1833412b08dbeda659749b"
        steps:
          - "lemma (20000000-1x0-1x1-1x2-1x3)"
          - "lemma (-20000000+1x0+1x1+1x2+1x3)"
          - "lemma (0+1x3)"
          - "rule 1 0+r0"
          - "lemma (20000000-1x3)"
          - "lemma (20399999-1x1)"
          - "rule 1 r0+0+l8"
          - "lemma (4000000-1x2)"
          - "rule 2 0+l6+l7+10000*r0"
          - "lemma (0+1x0+10000x4)"
          - "lemma (0-1x0-1x2)"
          - "lemma (20000000-1x1-1x3)"
          - "target 0"
          - "hit 0 1+l0"
          - "hit 1 1+l1"
          - "target 1"
          - "hit 0 1+l2"
          - "target 2"
          - "hit 0 1+l3"
          - "target 3"
          - "hit 0 0+l4"
          - "target 4"
          - "hit 0 1+l5"
          - "target 5"
          - "target 6"
          - "hit 0 0+r0"
          - "target 7"
