proof-manifest:
  format: 1
  contract: escrow_with_cure
  parties:
    - name: buyer
      legal-name: "Tornby Joinery"
    - name: seller
      legal-name: "Maschinenhof Auerling"
  source-sha256: bd5578fffa921a04d2fc8793b5805ff7fa74e525d75a8c28619d4021e2f91fac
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
      summary: "2 invariants, 2 possible"
    - property: dead-joins
      verdict: PROVEN
      summary: "no join declared"
    - property: dead-branches
      verdict: PROVEN
      summary: "4 events, 1 schedule and 2 branches, all reachable"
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
      statement: "held <= 64_000 EUR"
      verdict: PROVEN
      method: invariant
      invariants: [6, 7]
    - id: ceiling-safety/paid_once
      statement: "seller_bank <= price"
      verdict: PROVEN
      method: invariant
      invariants: [8, 9, 10]
    - id: range-safety/deposit/amount-f03b58
      statement: "move price from buyer_bank to held"
      verdict: PROVEN
      method: invariant
    - id: range-safety/accept/amount-c8a3f0
      statement: "move price from held to seller_bank"
      verdict: PROVEN
      method: invariant
    - id: range-safety/expiry/amount-c8a3f0
      statement: "move price from held to seller_bank"
      verdict: PROVEN
      method: invariant
    - id: range-safety/expiry/amount-b20a35
      statement: "move price from held to buyer_bank"
      verdict: PROVEN
      method: invariant
    - id: claims/nothing_locked
      statement: "now > deadline implies held == 0"
      prose: "Clause 8.1: no money outlives the deadline."
      verdict: PROVEN
      method: invariant
      invariants: [3, 4, 5, 6, 7, 11, 12, 13, 14, 15, 16, 17]
    - id: claims/ends_in_time
      statement: "now > long_stop implies stage == closed"
      prose: "Clause 8.2: however often a defect comes back, the matter ends by the long stop date."
      verdict: PROVEN
      method: invariant
      invariants: [3, 4, 5, 6, 7, 11, 12, 13, 14, 15, 16, 17]
    - id: claims/refunded
      statement: "inflow(buyer_bank) == price"
      verdict: PROVEN
      method: replay
    - id: claims/still_open_in_may
      statement: "now >= 2027-05-01 and held > 0"
      verdict: PROVEN
      method: replay
    - id: dead-branches/deposit
      statement: "event deposit"
      verdict: PROVEN
      method: replay
    - id: dead-branches/report_defect
      statement: "event report_defect"
      prose: "Clause 5: a defect gives the seller thirty days to cure it."
      verdict: PROVEN
      method: replay
    - id: dead-branches/report_cure
      statement: "event report_cure"
      verdict: PROVEN
      method: replay
    - id: dead-branches/accept
      statement: "event accept"
      verdict: PROVEN
      method: replay
    - id: dead-branches/expiry
      statement: "schedule expiry"
      prose: "Clause 6: a silent buyer has accepted, and a silent seller has failed."
      verdict: PROVEN
      method: replay
    - id: dead-branches/expiry/arm-d97655
      statement: "inspecting =>"
      verdict: PROVEN
      method: replay
    - id: dead-branches/expiry/arm-395ee3
      statement: "curing =>"
      verdict: PROVEN
      method: replay
  invariants:
    - "buyer_bank + seller_bank + held <= 0 EUR"
    - "buyer_bank + seller_bank + held >= 0 EUR"
    - "held >= 0 EUR"
    - "held >= 64_000 EUR or stage == unfunded or stage == inspecting or stage == closed"
    - "held >= 64_000 EUR or stage == unfunded or stage == curing or stage == closed"
    - "held <= 64_000 EUR"
    - "held <= 0 EUR or stage != unfunded"
    - "seller_bank <= 64_000 EUR"
    - "seller_bank <= 0 EUR or stage == curing or stage == closed"
    - "seller_bank <= 0 EUR or stage == closed"
    - "held <= 0 EUR or now < deadline"
    - "deadline <= 2027-06-30"
    - "held <= 0 EUR or stage != closed"
    - "deadline <= 2027-07-01"
    - "stage != unfunded or now < deadline"
    - "(deadline - 2027-03-01) <= 19 days * position(stage) + 103 days"
    - "(deadline - 2027-03-01) <= 19 days * position(stage) + 102 days"
  effect-matrix:
    rows:
      - buyer_bank
      - seller_bank
      - held
    columns:
      - "deposit.1: buyer_bank -> held => buyer_bank -1, held +1"
      - "accept.1: held -> seller_bank => seller_bank +1, held -1"
      - "expiry.1: held -> seller_bank => seller_bank +1, held -1"
      - "expiry.2: held -> buyer_bank => buyer_bank +1, held -1"
  source: |2+
    /// A machine is sold through escrow. Every wait has a deadline, and each deadline acts by itself.
    contract escrow_with_cure
    term 2027-03-01 .. 2027-12-31

    party buyer "Tornby Joinery"
    party seller "Maschinenhof Auerling"

    unit EUR decimals 2
    const price = 64_000 EUR
    const long_stop = 2027-06-30
    enum Stage { unfunded, inspecting, curing, closed }

    account buyer_bank: EUR
    account seller_bank: EUR
    pool held: EUR capacity price
    var stage: Stage = unfunded
    var deadline: date = 2027-03-15

    /// Clause 8.1: no money outlives the deadline.
    invariant nothing_locked: now > deadline implies held == 0
    /// Clause 8.2: however often a defect comes back, the matter ends by the long stop date.
    invariant ends_in_time: now > long_stop implies stage == closed
    ceiling paid_once: seller_bank <= price
    possible refunded: inflow(buyer_bank) == price
    possible still_open_in_may: now >= 2027-05-01 and held > 0

    event deposit by buyer {
      require stage == unfunded
      move price from buyer_bank to held
      set stage = inspecting
      set deadline = now + 20 days
    }

    /// Clause 5: a defect gives the seller thirty days to cure it.
    event report_defect by buyer {
      require stage == inspecting
      set stage = curing
      set deadline = min(now + 30 days, long_stop)
    }

    event report_cure by seller {
      require stage == curing
      set stage = inspecting
      set deadline = min(now + 10 days, long_stop)
    }

    event accept by buyer {
      require stage == inspecting or stage == curing
      move price from held to seller_bank
      set stage = closed
    }

    /// Clause 6: a silent buyer has accepted, and a silent seller has failed.
    schedule expiry on deadline {
      match stage {
        inspecting => { move price from held to seller_bank }
        curing => { move price from held to buyer_bank }
        unfunded | closed => {}
      }
      set stage = closed
    }
  evidence:
    model-version: 1
    witnesses:
      - obligation: claims/refunded
        log:
          - '{"event": "deposit", "by": "buyer", "date": "2027-03-01"}'
          - '{"event": "report_defect", "by": "buyer", "date": "2027-03-01"}'
          - '{"date": "2027-03-31"}'
      - obligation: claims/still_open_in_may
        log:
          - '{"event": "deposit", "by": "buyer", "date": "2027-03-14"}'
          - '{"event": "report_defect", "by": "buyer", "date": "2027-04-02"}'
          - '{"date": "2027-05-01"}'
      - obligation: dead-branches/deposit
        log:
          - '{"event": "deposit", "by": "buyer", "date": "2027-03-01"}'
      - obligation: dead-branches/report_defect
        log:
          - '{"event": "deposit", "by": "buyer", "date": "2027-03-01"}'
          - '{"event": "report_defect", "by": "buyer", "date": "2027-03-01"}'
      - obligation: dead-branches/report_cure
        log:
          - '{"event": "deposit", "by": "buyer", "date": "2027-03-01"}'
          - '{"event": "report_defect", "by": "buyer", "date": "2027-03-01"}'
          - '{"event": "report_cure", "by": "seller", "date": "2027-03-01"}'
      - obligation: dead-branches/accept
        log:
          - '{"event": "deposit", "by": "buyer", "date": "2027-03-01"}'
          - '{"event": "accept", "by": "buyer", "date": "2027-03-01"}'
      - obligation: dead-branches/expiry
        log:
          - '{"date": "2027-03-15"}'
      - obligation: dead-branches/expiry/arm-d97655
        log:
          - '{"event": "deposit", "by": "buyer", "date": "2027-03-01"}'
          - '{"date": "2027-03-21"}'
      - obligation: dead-branches/expiry/arm-395ee3
        log:
          - '{"event": "deposit", "by": "buyer", "date": "2027-03-01"}'
          - '{"event": "report_defect", "by": "buyer", "date": "2027-03-01"}'
          - '{"date": "2027-03-31"}'
    certificates:
      - from: first-state
        model-sha256: b5575919910d4f020fe5044901c9c4d556b37303cfcdac5ac6c2560ba7ff99d3
        steps:
          - "lemma (0-1x0-1x2-1x3)"
          - "lemma (0+1x0+1x2+1x3)"
          - "lemma (0+1x3)"
          - "rule 4 (-1+1x4) ?r7 0+1 0+1 ?l6 0+2 0+1 ?r4 0+1 ?l5 0+4 0+2 0+1"
          - "rule 5 (-1+1x7|6399999-1x3) 6400000*1+0+2+6400000*r8 (6399999-1x3) ?1 ?r5 ?r9 0+1 6400000*r3+3+5+6400000*0 0+1 0+1 (-1+1x4) ?r4 0+1 ?r9 0+2 6400000*1+6400000*0+5+l2 ?l6 0+2 0+1 ?r5 0+1 ?l5 0+4 0+2 ?r10 0+1 6400000*2+6400000*0+7+l2"
          - "lemma (6400000-1x3)"
          - "rule 1 ?l7 0+1 0+r4"
          - "rule 5 6400000*r2+6400000*r7+0+l3"
          - "lemma (6400000-1x2)"
          - "rule 4 ?l8 0+1 ?l9 0+2 ?r4 0+2 0+1"
          - "rule 5 (-1+1x2) 6400000*r3+0+1 ?l8 0+1 ?r5 0+1 6400000*0+3+l4"
          - "lemma (-6400000+1x3|1-1x4|-3+1x4)"
          - "rule 1 1"
          - "rule 2 ?l6 0+3 0+r5 0+r4"
          - "rule 3 1"
          - "rule 4 0"
          - "rule 5 0"
          - "lemma (-6400000+1x3|0-1x4|-2+1x4)"
          - "rule 1 2+l2"
          - "rule 2 0"
          - "rule 3 ?l5 0+3 0+r5 0+r4"
          - "rule 4 0"
          - "rule 5 0"
          - "lemma (0-1x3|-1+1x4)"
          - "rule 1 0"
          - "rule 2 0"
          - "rule 3 0"
          - "rule 4 0"
          - "rule 5 0"
          - "lemma (0-1x2|-2+1x4)"
          - "rule 1 ?l8 0+2 0+r4"
          - "rule 2 0"
          - "rule 3 ?l9 0+2 0+r4"
          - "rule 4 0"
          - "rule 5 0"
          - "lemma (0-1x2|-3+1x4)"
          - "rule 1 ?l8 0+2 0+r4"
          - "rule 2 ?l8 0+2 0+r4"
          - "rule 3 ?l9 0+2 0+r4"
          - "rule 4 0"
          - "rule 5 0"
          - "lemma (0-1x3|-1+1x5-1x6)"
          - "rule 1 0"
          - "rule 2 ?r9 0+1 ?l10 0+3 ?r3 0+1 0+19*r4+2+3+l16"
          - "rule 3 ?r9 0+1 ?l10 0+3 ?r3 0+1 0+2+3+l11"
          - "rule 4 1+l3"
          - "rule 5 (-1+1x3) 6400000*r2+6400000*r7+0+2 ?l12 0+1 ?l7 0+2 (0-1x8) 6400000*r2+6400000*0+l3+5 ?r11 ?r6 0+3 0+1 6400000*0+6400000*r7+l3+7 0+3 0+1"
          - "rule 6 ?l10 0+2 ?r3 0+1 0+2"
          - "lemma (20999-1x5)"
          - "rule 1 ?l14 0+r4 ?r3 0+1 2+0+19*r4+l16"
          - "rule 2 0+r7"
          - "rule 3 0+r7"
          - "lemma (0-1x3|2-1x4)"
          - "rule 1 0"
          - "rule 2 0"
          - "rule 3 0"
          - "rule 4 1+l3"
          - "rule 5 (-1+1x3) 6400000*r7+0+2+6400000*r2 ?l12 0+1 ?l7 0+2 (0-1x8) 6400000*0+l3+5+6400000*r2 ?r11 ?r6 0+3 0+1 6400000*r7+l3+7+6400000*0 0+3 0+1"
          - "lemma (21000-1x5)"
          - "rule 1 ?l14 0+r4 ?r3 0+1 2+0+19*r4+l15"
          - "rule 2 0+r7"
          - "rule 3 0+r7"
          - "lemma (-1+1x4|-1+1x5-1x6)"
          - "rule 1 1"
          - "rule 2 1"
          - "rule 3 1"
          - "rule 4 1"
          - "rule 5 1"
          - "rule 6 ?l14 0+2 ?r3 0+1 0+2"
          - "lemma (20981+19x4-1x5)"
          - "rule 1 ?l14 0+r4 ?r3 0+1 0+19*r4+l16+2"
          - "rule 2 0+r7"
          - "rule 3 0+r7"
          - "rule 4 0+l13"
          - "rule 5 0+l13"
          - "lemma (20980+19x4-1x5)"
          - "rule 1 ?l14 0+r4 ?r3 0+1 0+19*r4+l16+2"
          - "rule 2 0+r7"
          - "rule 3 0+r7"
          - "rule 4 0+l13"
          - "rule 5 0+l13"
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
          - "target 5"
          - "target 6"
          - "target 7"
          - "target 8"
          - "hit 0 ?l10 0+3 0+2"
          - "hit 1 2+l2"
          - "target 9"
          - "hit 0 (0-1x5+1x6) l13+1+0 ?l10 ?l14 ?l5 0+2 ?l6 0+3 0+2 0+1 0+5 0+2 0+1"
