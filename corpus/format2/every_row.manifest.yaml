proof-manifest:
  format: 2
  contract: every_row
  parties:
    - name: buyer
    - name: supplier
  source-sha256: "34f4bd9d6b2160fd3eeb5a50305479bc8b2ba8d1137e4502858c61c93d29f439"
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
      summary: "2 PROVEN by invariant"
    - property: pool-safety
      verdict: PROVEN
      summary: "5 PROVEN by invariant"
    - property: ceiling-safety
      verdict: PROVEN
      summary: "1 PROVEN by invariant"
    - property: range-safety
      verdict: PROVEN
      summary: "5 PROVEN by invariant"
    - property: claims
      verdict: PROVEN
      summary: "no obligations"
    - property: dead-joins
      verdict: PROVEN
      summary: "2 PROVEN by replay"
    - property: dead-branches
      verdict: PROVEN
      summary: "5 PROVEN by replay"
    - property: fragment-exits
      verdict: DECLARED
      summary: "3 DECLARED"
  exposure:
    - place: treasury
      unit: SEK
      least:
        bound: "0.00"
        reached: "0.00"
        gap: "0.00"
      most:
        bound: "900.00"
        reached: "900.00"
        gap: "0.00"
    - place: supplier_bank
      unit: SEK
      least:
        bound: "0.00"
        reached: "0.00"
        gap: "0.00"
      most:
        bound: "1000.00"
        reached: "1000.00"
        gap: "0.00"
    - place: reporters
      unit: ticket
      least:
        bound: unknown
        reached: "-100"
        gap: unknown
      most:
        bound: "0"
        reached: "0"
        gap: "0"
    - place: insurer
      unit: SEK
      least:
        bound: "0.00"
        reached: "0.00"
        gap: "0.00"
      most:
        bound: "100.00"
        reached: "100.00"
        gap: "0.00"
    - place: budget
      unit: SEK
      least:
        bound: "0.00"
        reached: "0.00"
        gap: "0.00"
      most:
        bound: "2000.00"
        reached: "2000.00"
        gap: "0.00"
    - place: holdback
      unit: SEK
      least:
        bound: "0.00"
        reached: "0.00"
        gap: "0.00"
      most:
        bound: "1000.00"
        reached: "1000.00"
        gap: "0.00"
    - place: support.tickets
      unit: ticket
      least:
        bound: "0"
        reached: "0"
        gap: "0"
      most:
        bound: unknown
        reached: "100"
        gap: unknown
  obligations:
    - id: conservation/SEK
      statement: "unit SEK"
      verdict: PROVEN
      method: invariant
      invariants: [1, 2]
    - id: conservation/ticket
      statement: "unit ticket"
      verdict: PROVEN
      method: invariant
      invariants: [3, 4]
    - id: pool-safety/budget/floor
      statement: "budget >= 0 SEK"
      verdict: PROVEN
      method: invariant
      invariants: [5, 6]
    - id: pool-safety/budget/capacity
      statement: "budget <= 2_000 SEK"
      verdict: PROVEN
      method: invariant
      invariants: [7, 8]
    - id: pool-safety/holdback/floor
      statement: "holdback >= 0 SEK"
      verdict: PROVEN
      method: invariant
      invariants: [9]
    - id: pool-safety/holdback/capacity
      statement: "holdback <= 1_000 SEK"
      verdict: PROVEN
      method: invariant
      invariants: [1, 5, 6, 10, 11, 12, 13]
    - id: pool-safety/support.tickets/floor
      statement: "support.tickets >= 0 ticket"
      verdict: PROVEN
      method: invariant
      invariants: [4, 14]
    - id: ceiling-safety/escalation
      statement: "points <= reports() * reports()"
      verdict: PROVEN
      method: invariant
      invariants: [15]
    - id: range-safety/report/amount-9cd73f
      statement: "move 1 ticket from reporters to support.tickets"
      verdict: PROVEN
      method: invariant
    - id: range-safety/delivery/amount-228ca5
      statement: "move 1_000 SEK from budget to holdback"
      verdict: PROVEN
      method: invariant
    - id: range-safety/delivery/amount-5972ec
      statement: "move 900 SEK from budget to treasury"
      verdict: PROVEN
      method: invariant
    - id: range-safety/delivery/amount-f50283
      statement: "move 100 SEK from budget to insurer"
      verdict: PROVEN
      method: invariant
    - id: range-safety/payment/amount-c973a6
      statement: "move holdback from holdback to supplier_bank"
      verdict: PROVEN
      method: invariant
    - id: dead-joins/delivery
      statement: "join delivery"
      verdict: PROVEN
      method: replay
    - id: dead-joins/payment
      statement: "join payment"
      verdict: PROVEN
      method: replay
    - id: dead-branches/report
      statement: "event report"
      verdict: PROVEN
      method: replay
    - id: dead-branches/deliver
      statement: "event deliver"
      verdict: PROVEN
      method: replay
    - id: dead-branches/accept
      statement: "event accept"
      verdict: PROVEN
      method: replay
    - id: dead-branches/invoice
      statement: "event invoice"
      verdict: PROVEN
      method: replay
    - id: dead-branches/approve
      statement: "event approve"
      verdict: PROVEN
      method: replay
    - id: fragment-exits/support.tickets/unlimited
      statement: "pool support.tickets"
      verdict: DECLARED
      method: static
    - id: fragment-exits/points/variable
      statement: "var points"
      verdict: DECLARED
      method: static
    - id: fragment-exits/escalation/nonlinear-18ce7a
      statement: "reports() * reports()"
      verdict: DECLARED
      method: static
  invariants:
    - "treasury + supplier_bank + insurer + budget + holdback <= 2_000 SEK"
    - "treasury + supplier_bank + insurer + budget + holdback >= 2_000 SEK"
    - "reporters + support.tickets <= 0 ticket"
    - "reporters + support.tickets >= 0 ticket"
    - "20 * treasury + 9 * budget >= 18_000 SEK"
    - "treasury <= 900 SEK * (if delivered then 1 else 0)"
    - "treasury + budget <= 2_000 SEK"
    - "treasury >= 0 SEK"
    - "holdback >= 0 SEK"
    - "holdback <= 1_000 SEK"
    - "supplier_bank >= 0 SEK"
    - "insurer >= 0 SEK"
    - "9 * supplier_bank + 9 * holdback <= 10 * treasury"
    - "reporters <= 0 ticket"
    - "1 ticket * 1 ticket * points <= support.tickets * support.tickets"
  effect-matrix:
    rows:
      - treasury
      - supplier_bank
      - reporters
      - insurer
      - budget
      - holdback
      - support.tickets
    columns:
      - "report.1: reporters -> support.tickets => reporters -1, support.tickets +1"
      - "delivery.1: budget -> holdback => budget -1, holdback +1"
      - "delivery.2: budget -> treasury => treasury +1, budget -1"
      - "delivery.3: budget -> insurer => insurer +1, budget -1"
      - "payment.1: holdback -> supplier_bank => supplier_bank +1, holdback -1"
  source: |2+
    // expect ceiling-safety/escalation BOUNDED|PROVEN
    // expect fragment-exits DECLARED
    /// One contract with every kind of manifest row: three pools, four accounts and two joins.
    /// The escalation ceiling is true, but not linear.
    contract every_row

    party buyer
    party supplier

    unit SEK decimals 2
    unit ticket

    account treasury: SEK
    account supplier_bank: SEK
    account reporters: ticket
    account insurer: SEK
    pool budget: SEK = 2_000 SEK capacity 2_000 SEK
    pool holdback: SEK capacity 1_000 SEK
    pool support.tickets: ticket capacity unlimited
    var points: int = 0
    var delivered: bool = false

    fn reports() -> int { return support.tickets / 1 ticket }

    ceiling escalation: points <= reports() * reports()

    event report {
      set points = points + 2 * reports() + 1
      move 1 ticket from reporters to support.tickets
    }

    event deliver by supplier { require not delivered }
    event accept by buyer { require not delivered }
    event invoice by supplier { require holdback > 0 }
    event approve by buyer { require holdback > 0 }

    join delivery when all of deliver, accept {
      move 1_000 SEK from budget to holdback
      move 900 SEK from budget to treasury
      move 100 SEK from budget to insurer
      set delivered = true
    }

    join payment when all of invoice, approve {
      move holdback from holdback to supplier_bank
    }
  evidence:
    model-version: 2
    witnesses:
      - obligations:
          - dead-branches/deliver
          - dead-branches/accept
          - dead-branches/invoice
          - dead-branches/approve
          - dead-joins/delivery
          - dead-joins/payment
        log:
          - '{"event": "deliver", "by": "supplier"}'
          - '{"event": "accept", "by": "buyer"}'
          - '{"event": "invoice", "by": "supplier"}'
          - '{"event": "approve", "by": "buyer"}'
      - obligations:
          - dead-branches/report
        log:
          - '{"event": "report", "by": "buyer"}'
    certificates:
      - from: first-state
        model-sha256: c261c7736f0457a4a9156950f641b9345cbaadd6b90a739ba0fa31435579153b
        steps:
          - "modulus 0 90000"
          - "modulus 3 10000"
          - "modulus 4 200000"
          - "lemma (200000-1x0-1x4)"
          - "rule 2 ?congruent[-200001+1x0+1x4-110000x13] 0+1 0+l0+110000*r1"
          - "rule 3 ?congruent[-200001+1x0+1x4-110000x13] 0+1 110000*r1+0+l0"
          - "lemma (200000-1x0-1x1-1x3-1x4-1x5)"
          - "lemma (0+1x0)"
          - "rule 2 ?congruent[-1-1x0-90000x13] 0+1 90000*r1+0+l2"
          - "rule 3 ?congruent[-1-1x0-90000x13] 0+1 90000*r1+0+l2"
          - "lemma (-200000+1x0+1x1+1x3+1x4+1x5)"
          - "lemma (0-1x2)"
          - "lemma (0-1x2-1x6)"
          - "lemma (0+1x2+1x6)"
          - "lemma (0+1x5)"
          - "rule 2 100000*r1+0+l7"
          - "rule 3 100000*r1+0+l7"
          - "rule 4 ?r8 0+1 ?r6 0+1 r0+0+2"
          - "rule 5 ?r8 0+1 ?r6 0+1 r0+0+2"
          - "lemma (100000-1x5)"
          - "rule 2 990000*r0+900000*r2+9*l9+9*l10+9*l1+11*l14+l13+9*0"
          - "rule 3 900000*r0+900000*r2+9*l9+l12+10*l14+9*0"
          - "rule 4 ?r9 0+1 ?r7 0+1 0+2+l8"
          - "rule 5 ?r9 0+1 ?r7 0+1 0+2+l8"
          - "lemma (0+1x1)"
          - "rule 4 (-1+1x5-1x14) 0+l9+1+r0 ?r9 0+1 ?r7 0+1 l9+3+0"
          - "rule 5 (-1+1x5-1x14) 0+l9+1+r0 ?r9 0+1 ?r7 0+1 l9+3+0"
          - "lemma (0+1x3)"
          - "rule 2 ?congruent[-1-1x3-10000x13] 0+1 l10+0+10000*r1"
          - "rule 3 ?congruent[-1-1x3-10000x13] 0+1 10000*r1+l10+0"
          - "lemma (0-1x7+1x6x6)"
          - "rule 1 0+l11"
          - "lemma (0+10x0-9x1-9x5)"
          - "lemma (-1800000+20x0+9x4)"
          - "lemma (0-1x0+90000x8)"
          - "rule 2 ?congruent[-1+1x0+90000x13-90000x14] 0+1 (-1+1x10) ?r3 0+1 ?r6 90000*1+l14+3+90000*0 0+2 ?r8 0+1 90000*r0+90000*r2+l14+2+90000*0"
          - "rule 3 ?congruent[-1+1x0+90000x13-90000x14] 0+1 (0-1x14) 90000*r0+90000*0+l14+1+90000*r2 ?r8 ?r3 0+1 ?r6 90000*1+l14+4+90000*0 0+2 0+1"
          - "target 0"
          - "hit 0 0+l1"
          - "hit 1 0+l3"
          - "target 1"
          - "hit 0 0+l5"
          - "hit 1 0+l6"
          - "target 2"
          - "hit 0 ?congruent[-1-1x4] 0+1 9*0+20*l14+l13+1800000*g1"
          - "target 3"
          - "hit 0 ?congruent[-200001+1x4] 0+1 l2+0+l0"
          - "target 4"
          - "hit 0 0+l7"
          - "target 5"
          - "hit 0 0+l8"
          - "target 6"
          - "hit 0 0+l6+l4"
          - "target 7"
          - "hit 0 0+l11"
          - "target 8"
          - "target 9"
          - "target 10"
          - "target 11"
          - "target 12"
          - "hit 0 1+r0"
          - "hit 1 1+r0"
    exposure:
      runs:
        - log:
            - '{"event": "report", "by": "buyer", "repeat": 100}'
        - log:
            - '{"event": "deliver", "by": "supplier"}'
            - '{"event": "accept", "by": "buyer"}'
            - '{"event": "invoice", "by": "supplier"}'
            - '{"event": "approve", "by": "buyer"}'
      certificate:
        model-sha256: b71ebca728f3824ec62aa83db6e0c66470982a09e96f94a9bd16f51f7d1d3daf
        steps:
          - "modulus 0 90000"
          - "modulus 3 10000"
          - "modulus 4 200000"
          - "lemma (10000-1x3)"
          - "rule 2 ?congruent[-10001+1x3+10000x13] 0+1 990000*r0+90000*r2+9*0+9*g19+9*g17+9*g11+11*g24+g23"
          - "rule 3 ?congruent[-10001+1x3+10000x13] 0+1 990000*r0+90000*r2+9*0+9*g19+9*g17+9*g11+11*g24+g23"
          - "target 0"
          - "hit 0 0+g12"
          - "target 1"
          - "hit 0 ?congruent[-90001+1x0] 0+1 0+g24+90000*g1"
          - "target 2"
          - "hit 0 0+g19"
          - "target 3"
          - "hit 0 9*0+g22+900000*g1+10*g24+9*g17"
          - "target 5"
          - "hit 0 0+g14"
          - "target 6"
          - "hit 0 0+g20"
          - "target 7"
          - "hit 0 0+l0"
          - "target 8"
          - "hit 0 ?congruent[-1-1x4] 0+1 9*0+1800000*g1+20*g24+g23"
          - "target 9"
          - "hit 0 ?congruent[-200001+1x4] 0+1 g20+g19+0+g17+g11+g12"
          - "target 10"
          - "hit 0 0+g17"
          - "target 11"
          - "hit 0 0+g18"
          - "target 12"
          - "hit 0 0+g16+g14"
