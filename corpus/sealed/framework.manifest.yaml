proof-manifest:
  format: 1
  contract: framework
  parties:
    - name: authority
      legal-name: "Region Mitt"
    - name: supplier
  source-sha256: "00cd8486c9baf7ffe9ed162ea1ad82f7742ed5bce48bb76845dd9bbfc3edddeb"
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
    - id: pool-safety/committed/floor
      statement: "committed[Lot] >= 0 SEK"
      verdict: PROVEN
      method: invariant
      invariants: [3, 4, 5]
    - id: pool-safety/committed/capacity
      statement: "committed[Lot] <= 25_000_000 SEK"
      verdict: PROVEN
      method: invariant
      invariants: [1, 6, 7, 8, 9, 10, 11]
    - id: pool-safety/orders
      statement: "count(orders) <= 10_000"
      verdict: PROVEN
      method: invariant
      invariants: [12]
    - id: ceiling-safety/maximum_value
      statement: "sum(supplier_bank[l] for l in Lot) <= 40_000_000 SEK"
      prose: "Clause 2.3: the framework is spent at its stated maximum value."
      verdict: PROVEN
      method: invariant
      invariants: [1, 3, 4, 5, 6, 8, 9, 13, 14]
    - id: ceiling-safety/each_lot
      statement: "all(supplier_bank[l] <= lot_value(l) for l in Lot)"
      verdict: PROVEN
      method: invariant
      invariants: [1, 3, 5, 6, 8, 9, 15, 16, 17, 18]
    - id: range-safety/call_off/set-0981ae
      statement: "set ordered[lot] = ordered[lot] + amount"
      verdict: PROVEN
      method: invariant
    - id: range-safety/call_off/amount-6b3b6e
      statement: "move amount from treasury to committed[lot]"
      verdict: PROVEN
      method: invariant
    - id: range-safety/invoice/amount-ecf8ab
      statement: "move amount from committed[lot] to supplier_bank[lot]"
      verdict: PROVEN
      method: invariant
    - id: range-safety/cancel/amount-35f80b
      statement: "move amount from committed[lot] to treasury"
      verdict: PROVEN
      method: invariant
    - id: range-safety/cancel/set-f5ffd4
      statement: "set ordered[lot] = ordered[lot] - amount"
      verdict: PROVEN
      method: invariant
      invariants: [1, 6, 7, 8, 9, 10, 11]
    - id: dead-branches/call_off
      statement: "event call_off"
      verdict: PROVEN
      method: replay
    - id: dead-branches/invoice
      statement: "event invoice"
      verdict: PROVEN
      method: replay
    - id: dead-branches/cancel
      statement: "event cancel"
      verdict: PROVEN
      method: replay
  invariants:
    - "treasury + supplier_bank[hardware] + supplier_bank[software] + supplier_bank[services] + committed[hardware] + committed[software] + committed[services] <= 0 SEK"
    - "treasury + supplier_bank[hardware] + supplier_bank[software] + supplier_bank[services] + committed[hardware] + committed[software] + committed[services] >= 0 SEK"
    - "committed[hardware] >= 0 SEK"
    - "committed[software] >= 0 SEK"
    - "committed[services] >= 0 SEK"
    - "supplier_bank[hardware] + committed[hardware] <= ordered[hardware]"
    - "supplier_bank[hardware] >= 0 SEK"
    - "supplier_bank[software] + committed[software] <= ordered[software]"
    - "treasury + supplier_bank[hardware] + supplier_bank[software] + committed[hardware] + committed[software] + ordered[services] >= 0 SEK"
    - "supplier_bank[services] >= 0 SEK"
    - "supplier_bank[software] >= 0 SEK"
    - "count(orders) <= 10_000"
    - "supplier_bank[hardware] + supplier_bank[software] + supplier_bank[services] <= 40_000_000 SEK"
    - "ordered[hardware] + ordered[software] + ordered[services] <= 40_000_000 SEK"
    - "supplier_bank[software] <= 15_000_000 SEK"
    - "supplier_bank[services] <= 10_000_000 SEK"
    - "supplier_bank[software] + committed[software] <= 15_000_000 SEK"
    - "supplier_bank[services] + committed[services] <= 10_000_000 SEK"
  effect-matrix:
    rows:
      - treasury
      - supplier_bank
      - committed
    columns:
      - "call_off.1: treasury -> committed => treasury -1, committed +1"
      - "invoice.1: committed -> supplier_bank => supplier_bank +1, committed -1"
      - "cancel.1: committed -> treasury => treasury +1, committed -1"
  source: |2+
    /// A framework agreement in three lots. Orders commit money; invoices pay it out.
    contract framework

    party authority "Region Mitt"
    party supplier

    unit SEK decimals 2
    id OrderNo
    enum Lot { hardware, software, services }
    type Amount = SEK[0.01 .. 40_000_000]

    account treasury: SEK
    account supplier_bank[Lot]: SEK
    pool committed[Lot]: SEK capacity 25_000_000 SEK
    register orders: OrderNo capacity 10_000
    var ordered[Lot]: SEK[0 .. 25_000_000] = 0

    fn lot_value(lot: Lot) -> SEK {
      return match lot { hardware => 25_000_000 SEK, software => 15_000_000 SEK, services => 10_000_000 SEK }
    }

    /// Clause 2.3: the framework is spent at its stated maximum value.
    ceiling maximum_value: sum(supplier_bank[l] for l in Lot) <= 40_000_000 SEK
    ceiling each_lot: all(supplier_bank[l] <= lot_value(l) for l in Lot)

    event call_off(no: OrderNo, lot: Lot, amount: Amount) by authority {
      require no not in orders and count(orders) < 10_000
      require ordered[lot] + amount <= lot_value(lot) else "the lot is spent"
      require sum(ordered[l] for l in Lot) + amount <= 40_000_000 SEK else "the framework is spent"
      append no to orders
      set ordered[lot] = ordered[lot] + amount
      move amount from treasury to committed[lot]
    }

    event invoice(lot: Lot, amount: Amount) by supplier {
      require amount <= committed[lot]
      move amount from committed[lot] to supplier_bank[lot]
    }

    event cancel(lot: Lot, amount: Amount) by authority {
      require amount <= committed[lot]
      move amount from committed[lot] to treasury
      set ordered[lot] = ordered[lot] - amount
    }
  evidence:
    model-version: 1
    witnesses:
      - obligation: dead-branches/call_off
        log:
          - '{"event": "call_off", "by": "authority", "args": {"no": "orderno-1", "lot": "services", "amount": "0.01"}}'
      - obligation: dead-branches/invoice
        log:
          - '{"event": "call_off", "by": "authority", "args": {"no": "orderno-1", "lot": "hardware", "amount": "25000000.00"}}'
          - '{"event": "invoice", "by": "supplier", "args": {"lot": "hardware", "amount": "20000000.00"}}'
      - obligation: dead-branches/cancel
        log:
          - '{"event": "call_off", "by": "authority", "args": {"no": "orderno-1", "lot": "services", "amount": "0.01"}}'
          - '{"event": "cancel", "by": "authority", "args": {"lot": "services", "amount": "0.01"}}'
    certificates:
      - from: first-state
        model-sha256: "56832da3b8b1e25f252ae63157b334b87806be81eff98a4e07a2a51b7fb31721"
        steps:
          - "lemma (0-1x0-1x1-1x2-1x3-1x4-1x5-1x6)"
          - "lemma (0+1x0+1x1+1x2+1x3+1x4+1x5+1x6)"
          - "lemma (0+1x4)"
          - "rule 1 r59+0+l2"
          - "rule 2 (-1-1x4+1x16) 0+r17+1+r21 ?r15 0+1 ?r20 0+1 0+3+l2"
          - "rule 3 (-1-1x4+1x16) 0+r17+1+r21 ?r15 0+1 ?r20 0+1 0+3+l2"
          - "lemma (0+1x5)"
          - "rule 1 r64+0+l3"
          - "rule 2 (0-1x14) ?r6 ?r11 ?r13 0+2 1+0+r17+4+r26 0+2 0+1 ?r25 0+1 0+2+l3"
          - "rule 3 (0-1x14) ?r6 ?r11 ?r13 0+2 1+0+r17+4+r26 0+2 0+1 ?r25 0+1 0+2+l3"
          - "lemma (0+1x6)"
          - "rule 1 (-1+1x24) 0+l4+1+r67 ?r61 ?r13 0+1 ?r66 0+1 0+l4+4+r62 0+1"
          - "rule 2 (-1-1x6+1x15|-1-1x15+1x16) 1+0+r17+r23+2+r18 (-1+1x13-1x18) r18+0+2+l4 ?r27 0+1 ?r9 ?3 0+1 ?r13 ?r22 0+1 l4+0+7+r23 0+1 0+1"
          - "rule 3 (-1-1x6+1x15|-1-1x15+1x16) 1+0+r17+r23+2+r18 (-1+1x13-1x18) r18+0+2+l4 ?r27 0+1 ?r9 ?3 0+1 ?r13 ?r22 0+1 l4+0+7+r23 0+1 0+1"
          - "lemma (10000-1x11)"
          - "rule 1 r1+0+r10"
          - "lemma (4000000000-1x1-1x2-1x3)"
          - "rule 2 (-1-1x4+1x16) l4+l3+r17+l0+1+l9+l10+l7+l15+0 ?r15 0+1 ?r13 0+1 (-1-1x6+1x15) 0+l3+1+r17+l0+4+l9+l10+l7+l15+l2 ?r9 0+1 ?r11 0+3+l2+r17+l0+6+l9+l10+l7+l15+l4 0+1"
          - "lemma (0-1x1-1x4+1x7)"
          - "rule 1 (0-1x14) ?r44 ?r61 0+2 0+3+l7+1 0+1 ?r27 ?r46 0+2 1+0+3+l7+r62 0+1"
          - "rule 3 (-1+1x7-1x21) r18+l7+1+0 ?r44 0+1 ?r22 0+1 ?r39 ?r46 0+3 2+1+l7+5+0 0+2"
          - "lemma (0+1x1)"
          - "rule 2 r18+0+l8"
          - "lemma (0-1x2-1x5+1x8)"
          - "rule 1 (-1+1x16) ?r50 ?r66 0+2 0+3+l9+1 0+1 ?r13 ?r21 ?r52 ?r25 0+3 2+0+1+5+l9+r67 0+3 0+2 0+1"
          - "rule 3 (-1+1x8-1x22) r23+0+l9+1 ?r50 0+1 ?r6 ?r27 ?r33 ?r52 ?r37 0+4 3+2+0+l9+7+1 0+4 0+3 0+2 0+1"
          - "lemma (0+1x0+1x1+1x2+1x4+1x5+1x9)"
          - "rule 1 (-1+1x15-1x25|-1+1x9-1x23) 0+r59+2+l10+1 (-1+1x15-1x24|-1+1x9-1x23) 0+1+3+l10+r64 (-1+1x9-1x23) ?2 ?r68 0+1 ?r19 ?4 ?r63 ?r15 0+1 ?r25 0+2 ?r58 0+2 5+1+0+r64+11+l10+r59 0+4 0+1 0+4 0+1 0+1 ?r56 0+1 ?r14 0+1 ?r25 0+2 ?r58 0+3 ?r19 r7+0+2+1+5 0+3"
          - "rule 3 (-1+1x12) ?r6 0+1 ?r56 ?r25 0+2 0+1+l10+4+r21 0+2 ?r20 0+1 ?r37 0+2 (1-1x12) ?r7 0+1 ?r58 0+2 ?r25 0+2 ?r31 6+1+5+2+l10+8+0 0+3 ?r56 3+r26+l10+5+0 0+1"
          - "lemma (0+1x3)"
          - "rule 2 (-1+1x17) 0+l11+1+r26 ?r20 ?r6 0+1 ?r25 0+1 0+l11+4+r21 0+1"
          - "lemma (0+1x2)"
          - "rule 2 r23+0+l12"
          - "lemma (1500000000-1x2)"
          - "rule 2 (-1+1x18) l13+1+0 ?r25 ?r6 ?r11 ?r13 0+2 1+0+r17+5+l16+r26 0+2 0+1 0+1"
          - "lemma (1000000000-1x3)"
          - "rule 2 (-1+1x13-1x17) 0+l14+1+r23 ?r22 ?r13 0+1 (-1-1x6+1x15) 0+1+r17+r23+4+l17+r18 ?r9 0+1 ?r27 r18+0+6+l17+l4 0+1 0+1"
          - "lemma (4000000000-1x7-1x8-1x9)"
          - "rule 1 (-1-1x9+1x23|-1-1x8+1x22|-1-1x7+1x21) r7+r34+0+1+3+2 (-1-1x8+1x22|-1-1x7+1x21) ?2 ?r55 0+1 ?r14 0+1 ?r24 0+2 ?r57 0+3 ?r18 0+2+r34+6+7+9+1 0+3 0+2 0+1 (-1-1x7+1x21) ?1 ?r49 0+1 ?r13 ?r14 ?r20 ?r51 ?r24 0+4 ?r55 3+1+r34+8+0+11+2 0+4 0+4 0+3 0+2 0+1 0+1 ?r43 0+1 ?r13 0+1 ?r26 ?r45 0+3 ?r55 ?r49 3+r34+0+1+9+2 0+4 0+4 0+2"
          - "rule 3 (-1+1x12|-1-1x9+1x23) ?r6 0+2 ?r38 ?r45 0+4 ?r49 r2+2+1+4+6+l15+0 0+3 0+3 (-1-1x8+1x22|-1-1x9+1x23|-1-1x7+1x21) 0+1+4+l15+2 (-1-1x9+1x23|-1-1x7+1x21) ?3 ?r36 0+1 ?4 ?r49 0+1 ?r32 ?r51 r2+1+4+6+7+10+l15+0 0+2 0+1 0+4 0+3 0+2 (0+1x9-1x23) ?r55 0+1 ?r7 0+1 ?r36 0+2 ?r57 0+3 ?r30 r2+0+2+5+1 0+3 ?3 ?2 0+2 ?r43 0+1 0+2 0+1"
          - "lemma (1500000000-1x2-1x5)"
          - "rule 1 (0-1x16) ?r13 ?r21 ?r25 0+2 ?r30 0+3 500000000*r12+2+1+500000000*0+r33+l9+5+r67 0+2 0+1 ?r66 0+1 0+2+l16"
          - "rule 3 r23+l16+0"
          - "lemma (1000000000-1x3-1x6)"
          - "rule 1 (-1+1x15-1x25) r59+1+l17+0 ?r68 0+1 ?r19 (-1+1x15-1x24) 0+r64+4+l17 ?r63 ?r25 0+1 ?r30 0+2 500000000*5+4+1+500000000*0+r33+r64+l0+l10+7+r59 0+1 0+1"
          - "rule 3 (-1+1x17) 0+l17+1+r26 ?r20 ?r6 0+1 ?r25 0+1 0+l17+4+r21 0+1"
          - "target 0"
          - "hit 0 0+l0"
          - "hit 1 0+l1"
          - "target 1"
          - "hit 0 0+l2"
          - "hit 1 0+l3"
          - "hit 2 0+l4"
          - "target 2"
          - "hit 0 0+g1+l7+l8"
          - "hit 1 0+g3+l9+l12"
          - "hit 2 0+l0+g5+l10+l11"
          - "target 3"
          - "hit 0 0+l5"
          - "target 4"
          - "hit 0 0+l6"
          - "target 5"
          - "hit 0 l2+g1+l7+0"
          - "hit 1 0+l13"
          - "hit 2 0+l14"
          - "target 6"
          - "hit 0 500000000*r29+0+r33"
          - "target 7"
          - "target 8"
          - "target 9"
          - "target 10"
          - "hit 0 (-1+1x12) ?r15 ?r39 1+r17+0+3+l7+l8 0+2 0+1 ?r13 0+1 ?r37 0+2 (-1+1x14) ?r9 ?r31 1+4+r17+0+3+6+l0+l10+l11 0+2 0+1 ?r11 ?r33 1+4+r17+0+3+6+l9+l12 0+2 0+1"
