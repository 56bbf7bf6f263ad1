proof-manifest:
  format: 2
  contract: lifts
  parties:
    - name: owner
      legal-name: "Strandvik Housing Association"
    - name: contractor
      legal-name: "Hiss & Lyft AB"
  source-sha256: "9de7be2178bc83814f8caa9918e8e63f89660ececf4e92c740dde4c5dce15ab0"
  sequence: 1
  previous: c0baa2ca4fc3b664cb4a03707c49fd7b84197a193c403e6e6f8617075c2ba35e
  proven-from: "the opening"
  options:
    depth: 10000
    budget: "50000000"
    list-cap: 5000
    strict: false
    least: {}
  allowed: []
  accepted:
    - event/call_out
    - exposure/fees/receives
  opening:
    log-sha256: b2ea4c185c50608941ee43538c9d8dec9ece7011b02b0bc2633dba354ed95056
    entries:
      - name: owner_bank
        value: "-500.00"
        inflow: "0.00"
        outflow: "500.00"
      - name: fees
        value: "48000.00"
        inflow: "48000.00"
        outflow: "0.00"
      - name: bonuses
        value: "500.00"
        inflow: "500.00"
        outflow: "0.00"
      - name: budget
        value: "152000.00"
        inflow: "0.00"
        outflow: "48000.00"
      - name: quick_visits
        value: "5"
    registers: []
    joins: []
  properties:
    - property: determinism
      verdict: PROVEN
      summary: static
    - property: totality
      verdict: PROVEN
      summary: static
    - property: exhaustiveness
      verdict: PROVEN
      summary: static
    - property: type-physics
      verdict: PROVEN
      summary: static
    - property: linearity
      verdict: PROVEN
      summary: static
    - property: conservation
      verdict: PROVEN
      summary: "1 PROVEN by invariant"
    - property: pool-safety
      verdict: PROVEN
      summary: "2 PROVEN by invariant"
    - property: ceiling-safety
      verdict: PROVEN
      summary: "2 PROVEN by invariant"
    - property: range-safety
      verdict: PROVEN
      summary: "3 PROVEN by invariant"
    - property: claims
      verdict: PROVEN
      summary: "no obligations"
    - property: dead-joins
      verdict: PROVEN
      summary: "no obligations"
    - property: dead-branches
      verdict: PROVEN
      summary: "2 PROVEN by replay"
    - property: fragment-exits
      verdict: PROVEN
      summary: "no obligations"
  exposure:
    - place: owner_bank
      unit: SEK
      least:
        bound: "-40000.00"
        reached: "-40000.00"
        gap: "0.00"
      most:
        bound: "-500.00"
        reached: "-500.00"
        gap: "0.00"
    - place: fees
      unit: SEK
      least:
        bound: "48000.00"
        reached: "48000.00"
        gap: "0.00"
      most:
        bound: "196750.00"
        reached: "196750.00"
        gap: "0.00"
    - place: bonuses
      unit: SEK
      least:
        bound: "500.00"
        reached: "500.00"
        gap: "0.00"
      most:
        bound: "40000.00"
        reached: "40000.00"
        gap: "0.00"
    - place: budget
      unit: SEK
      least:
        bound: "3250.00"
        reached: "3250.00"
        gap: "0.00"
      most:
        bound: "152000.00"
        reached: "152000.00"
        gap: "0.00"
  obligations:
    - id: conservation/SEK
      statement: "unit SEK"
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
      invariants: [1, 5, 6]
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
    - "budget <= 152_000 SEK"
    - "owner_bank + bonuses >= 0 SEK"
    - "fees <= 200_000 SEK"
    - "owner_bank + bonuses <= 0 SEK"
    - "bonuses <= 40_000 SEK"
    - "100 SEK * quick_visits + owner_bank >= 0 SEK"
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
    const fee = 4_250 SEK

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
    model-version: 2
    witnesses:
      - obligations:
          - dead-branches/call_out
        log:
          - '{"event": "call_out", "by": "contractor"}'
      - obligations:
          - dead-branches/confirm_quick_visit
        log:
          - '{"event": "confirm_quick_visit", "by": "owner"}'
    certificates:
      - from: opening
        model-sha256: "58e0f58918365f89eb6bce36d35b8f03a91a9fe807fff2f943654509e888f7ab"
        steps:
          - "modulus 1 425000"
          - "modulus 2 10000"
          - "modulus 3 425000"
          - "lemma (0-1x0-1x2)"
          - "lemma (20000000-1x0-1x1-1x2-1x3)"
          - "lemma (0+1x0+1x2)"
          - "lemma (-20000000+1x0+1x1+1x2+1x3)"
          - "lemma (0+1x3)"
          - "rule 1 0+r0"
          - "lemma (20000000-1x1)"
          - "rule 1 ?congruent[-425000+1x3] 0+r0 ?congruent[-19575001+1x1] 0+2 1+0+l1+l2"
          - "lemma (15200000-1x3)"
          - "lemma (4000000-1x2)"
          - "rule 2 ?congruent[-3990001+1x2] 0+1 0+l8+l0+10000*r0"
          - "lemma (0+1x0+10000x4)"
          - "target 0"
          - "hit 0 0+l1"
          - "hit 1 0+l3"
          - "target 1"
          - "hit 0 0+l4"
          - "target 2"
          - "hit 0 0+l6"
          - "target 3"
          - "hit 0 0+l5"
          - "target 4"
          - "hit 0 0+l7"
          - "target 5"
          - "target 6"
          - "hit 0 0+g0"
          - "hit 1 0+r0"
          - "target 7"
    exposure:
      runs:
        - log:
            - '{"event": "confirm_quick_visit", "by": "owner", "repeat": 395}'
        - log:
            - '{"event": "call_out", "by": "contractor", "repeat": 35}'
      certificate:
        model-sha256: "216604955a527795b9614ed4bbfd41ddcd52d09d3508a3c8a555a783f582c722"
        steps:
          - "modulus 0 10000"
          - "modulus 1 425000"
          - "modulus 2 10000"
          - "modulus 3 425000"
          - "lemma (-50000-1x0)"
          - "target 0"
          - "hit 0 ?congruent[-4000001-1x0] 0+1 0+g9+g4"
          - "target 1"
          - "hit 0 0+l0"
          - "target 2"
          - "hit 0 ?congruent[4799999-1x1] 0+1 g8+g5+g2+0"
          - "target 3"
          - "hit 0 ?congruent[-19675001+1x1] 0+1 0+g7"
          - "target 4"
          - "hit 0 ?congruent[49999-1x2] 0+1 l0+g4+0"
          - "target 5"
          - "hit 0 0+g9"
          - "target 6"
          - "hit 0 ?congruent[324999-1x3] 0+1 0+g6"
          - "target 7"
          - "hit 0 0+g8"
