proof-manifest:
  format: 1
  contract: escrow
  parties:
    - name: buyer
    - name: seller
    - name: mediator
  source-sha256: e0cae4211b2bd604662edda9719123c0a0f1f2ccf852655092031e899fe33501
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
      summary: "1 match, all covered"
    - property: type-physics
      verdict: PROVEN
      summary: "units, kinds and grain agree"
    - property: linearity
      verdict: PROVEN
      summary: "ownership check clean"
    - property: conservation
      verdict: PROVEN
      summary: "place invariants; 1 pool, 2 boundary accounts"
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
      summary: "1 invariant, 1 ensures, 1 possible"
    - property: dead-joins
      verdict: PROVEN
      summary: "no join declared"
    - property: dead-branches
      verdict: PROVEN
      summary: "4 events and 2 branches, all reachable"
    - property: fragment-exits
      verdict: PROVEN
      summary: "no exit from the bounded linear fragment"
  obligations:
    - id: conservation/EUR
      statement: "pools and accounts keep their total of EUR"
      verdict: PROVEN
      method: invariant
      invariants: [1, 2]
    - id: pool-safety/held/floor
      statement: "held >= 0 EUR"
      verdict: PROVEN
      method: invariant
      invariants: [3, 4, 5]
    - id: pool-safety/held/capacity
      statement: "held <= 48_500 EUR"
      verdict: PROVEN
      method: invariant
      invariants: [6, 7]
    - id: ceiling-safety/seller_paid_once
      statement: "seller_bank <= price"
      verdict: PROVEN
      method: invariant
      invariants: [8, 9]
    - id: range-safety/deposit/amount-f03b58
      statement: "move price from buyer_bank to held"
      verdict: PROVEN
      method: invariant
    - id: range-safety/decide/amount-3813b8
      statement: "let funds = take price from held"
      verdict: PROVEN
      method: invariant
    - id: range-safety/decide/split-36a589
      statement: "let back, rest = split funds at round_half_even(to_buyer of price)"
      verdict: PROVEN
      method: invariant
    - id: range-safety/time_out/amount-c8a3f0
      statement: "move price from held to seller_bank"
      verdict: PROVEN
      method: invariant
    - id: range-safety/time_out/amount-b20a35
      statement: "move price from held to buyer_bank"
      verdict: PROVEN
      method: invariant
    - id: claims/nothing_locked
      statement: "stage == closed implies held == 0"
      prose: "Clause 7: no money is left behind."
      verdict: PROVEN
      method: invariant
      invariants: [3, 4, 5, 6, 7, 10]
    - id: claims/refund
      statement: "stage == closed and inflow(buyer_bank) == price"
      verdict: PROVEN
      method: replay
    - id: claims/decide/ensures-53f091
      statement: "ensures held == 0"
      verdict: PROVEN
      method: invariant
      invariants: [3, 4, 5, 6, 7]
    - id: dead-branches/deposit
      statement: "event deposit"
      verdict: PROVEN
      method: replay
    - id: dead-branches/complain
      statement: "event complain"
      verdict: PROVEN
      method: replay
    - id: dead-branches/decide
      statement: "event decide"
      verdict: PROVEN
      method: replay
    - id: dead-branches/time_out
      statement: "event time_out"
      verdict: PROVEN
      method: replay
    - id: dead-branches/time_out/arm-ef2243
      statement: "funded =>"
      verdict: PROVEN
      method: replay
    - id: dead-branches/time_out/arm-ffe30e
      statement: "disputed =>"
      verdict: PROVEN
      method: replay
  invariants:
    - "buyer_bank + seller_bank + held <= 0 EUR"
    - "buyer_bank + seller_bank + held >= 0 EUR"
    - "held >= 0 EUR"
    - "held >= 48_500 EUR or stage == unfunded or stage == disputed or stage == closed"
    - "held >= 48_500 EUR or stage == unfunded or stage == funded or stage == closed"
    - "held <= 48_500 EUR"
    - "held <= 48_500 EUR * position(stage)"
    - "seller_bank <= 48_504.84 EUR"
    - "seller_bank <= 4.84 EUR or stage == closed"
    - "held <= 0 EUR or stage != closed"
  effect-matrix:
    rows:
      - buyer_bank
      - seller_bank
      - held
    columns:
      - "deposit.1: buyer_bank -> held => buyer_bank -1, held +1"
      - "decide.1: held -> buyer_bank => buyer_bank +1, held -1"
      - "decide.2: held -> seller_bank => seller_bank +1, held -1"
      - "time_out.1: held -> seller_bank => seller_bank +1, held -1"
      - "time_out.2: held -> buyer_bank => buyer_bank +1, held -1"
  source: |2+
    /// A sale through escrow. Silence at each deadline has a default outcome.
    contract escrow
    term 2027-03-01 .. 2027-12-31

    party buyer
    party seller
    party mediator

    unit EUR decimals 2
    const price = 48_500 EUR
    enum Stage { unfunded, funded, disputed, closed }

    account buyer_bank: EUR
    account seller_bank: EUR
    pool held: EUR capacity price
    var stage: Stage = unfunded
    var deadline: date = 2027-03-15

    /// Clause 7: no money is left behind.
    invariant nothing_locked: stage == closed implies held == 0
    ceiling seller_paid_once: seller_bank <= price
    possible refund: stage == closed and inflow(buyer_bank) == price

    event deposit by buyer {
      require stage == unfunded and now <= deadline
      move price from buyer_bank to held
      set stage = funded
      set deadline = now + 30 days
    }

    event complain by buyer {
      require stage == funded and now <= deadline
      set stage = disputed
      set deadline = now + 60 days
    }

    event decide(to_buyer: percent[0 .. 100]) by mediator {
      require stage == disputed
      let funds = take price from held
      let back, rest = split funds at round_half_even(to_buyer of price)
      give back to buyer_bank
      give rest to seller_bank
      set stage = closed
      ensures held == 0
    }

    event time_out {
      require now > deadline and stage != closed
      match stage {
        funded => { move price from held to seller_bank }
        disputed => { move price from held to buyer_bank }
        unfunded | closed => {}
      }
      set stage = closed
    }
  evidence:
    model-version: 1
    witnesses:
      - obligation: claims/refund
        log:
          - '{"event": "deposit", "by": "buyer", "date": "2027-03-01"}'
          - '{"event": "complain", "by": "buyer", "date": "2027-03-01"}'
          - '{"event": "decide", "by": "mediator", "date": "2027-03-01", "args": {"to_buyer": "100.00"}}'
      - obligation: dead-branches/deposit
        log:
          - '{"event": "deposit", "by": "buyer", "date": "2027-03-01"}'
      - obligation: dead-branches/complain
        log:
          - '{"event": "deposit", "by": "buyer", "date": "2027-03-01"}'
          - '{"event": "complain", "by": "buyer", "date": "2027-03-01"}'
      - obligation: dead-branches/decide
        log:
          - '{"event": "deposit", "by": "buyer", "date": "2027-03-01"}'
          - '{"event": "complain", "by": "buyer", "date": "2027-03-01"}'
          - '{"event": "decide", "by": "mediator", "date": "2027-03-01", "args": {"to_buyer": "100.00"}}'
      - obligation: dead-branches/time_out
        log:
          - '{"event": "time_out", "by": "buyer", "date": "2027-03-16"}'
      - obligation: dead-branches/time_out/arm-ef2243
        log:
          - '{"event": "deposit", "by": "buyer", "date": "2027-03-01"}'
          - '{"event": "time_out", "by": "seller", "date": "2027-04-30"}'
      - obligation: dead-branches/time_out/arm-ffe30e
        log:
          - '{"event": "deposit", "by": "buyer", "date": "2027-03-01"}'
          - '{"event": "complain", "by": "buyer", "date": "2027-03-01"}'
          - '{"event": "time_out", "by": "mediator", "date": "2027-06-28"}'
    certificates:
      - from: first-state
        model-sha256: "57115dc37f05431f02778904f402b443763dd303003e6bbfa646db63d37dee6f"
        steps:
          - "lemma (0-1x0-1x2-1x3)"
          - "lemma (0+1x0+1x2+1x3)"
          - "lemma (0+1x3)"
          - "rule 3 0+r8"
          - "rule 4 (-1+1x9|4849999-1x3) 4850000*1+0+2+4850000*r6 (4849999-1x3) ?1 ?r12 ?r8 0+1 4850000*r11+3+5+4850000*0 0+1 0+1 ?l8 0+1 ?r12 0+1 ?l7 0+3 ?r7 0+1 4850000*0+4850000*2+6+l2 0+2 0+r4"
          - "lemma (4850000-1x3)"
          - "rule 1 4850000*r3+l6+0"
          - "rule 4 4850000*r5+4850000*r10+0+l3"
          - "lemma (4850484-1x2)"
          - "rule 3 ?l9 485*r3+1+0 0+r5"
          - "rule 4 ?l9 0+1+4850000*r6 0+r4"
          - "lemma (0-1x3|2-1x4)"
          - "rule 1 0"
          - "rule 2 0"
          - "rule 3 1+r7"
          - "rule 4 (-1+1x4) 4850000*r5+4850000*r10+2+l6+4850000*0 (0-1x9) 4850000*r5+4850000*0+l3+3 ?r14 ?r9 0+3 0+1 4850000*0+4850000*r10+l3+5 0+r4 0+1"
          - "lemma (0-1x3+4850000x4)"
          - "rule 1 4850000*r3+l6+0"
          - "rule 2 0+l3"
          - "rule 3 0+r7"
          - "rule 4 4850000*r5+4850000*r10+0+l3"
          - "lemma (-4850000+1x3|0-1x4|-2+1x4)"
          - "rule 1 2+l2"
          - "rule 2 0"
          - "rule 3 0"
          - "rule 4 0"
          - "lemma (-4850000+1x3|1-1x4|-3+1x4)"
          - "rule 1 2+l2"
          - "rule 2 ?l7 0+3 0+r4 0+r3"
          - "rule 3 0"
          - "rule 4 0"
          - "lemma (484-1x2|-3+1x4)"
          - "rule 1 ?l9 0+2 0+r3"
          - "rule 2 ?l9 0+2 0+r3"
          - "rule 3 0"
          - "rule 4 0"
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
          - "target 5"
          - "target 6"
          - "target 7"
          - "target 8"
          - "target 9"
          - "hit 0 ?l5 0+3 0+2"
          - "hit 1 2+l2"
          - "target 11"
          - "hit 0 1+l3"
          - "hit 1 ?l8 0+2 0+r6 0+r5"
