proof-manifest:
  format: 1
  contract: royalty_advance
  parties:
    - name: publisher
      legal-name: "Heron Quay Books"
    - name: rights_holder
      legal-name: "The Wetland Survey Trust"
  source-sha256: dc66d15fc1a2d3bbd12d8931eb13972236fdc0094d6da00588c97d63842ac7bc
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
      summary: "place invariants; 0 pools, 2 boundary accounts"
    - property: pool-safety
      verdict: PROVEN
      summary: "no pool declared"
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
      summary: "3 events, 2 schedules and 1 branch, all reachable"
    - property: fragment-exits
      verdict: PROVEN
      summary: "no exit from the bounded linear fragment"
  obligations:
    - id: conservation/EUR
      statement: "pools and accounts keep their total of EUR"
      verdict: PROVEN
      method: invariant
      invariants: [1, 2]
    - id: ceiling-safety/earned_first
      statement: "trust_bank <= max(advance, royalty(shipped))"
      prose: "Clause 7.1: nothing beyond the advance is paid until shipments have earned it."
      verdict: PROVEN
      method: invariant
      invariants: [3, 4, 5, 6]
    - id: ceiling-safety/whole_print_run
      statement: "trust_bank <= 206_400 EUR"
      verdict: PROVEN
      method: invariant
      invariants: [3, 4, 5, 6]
    - id: range-safety/accept_manuscript/amount-903d24
      statement: "move advance from publisher_bank to trust_bank"
      verdict: PROVEN
      method: invariant
    - id: range-safety/ship/set-d6feae
      statement: "set shipped = shipped + copies"
      verdict: PROVEN
      method: invariant
    - id: range-safety/take_back/set-e39217
      statement: "set returned = returned + copies"
      verdict: PROVEN
      method: invariant
    - id: range-safety/statement/argument-69d10b
      statement: "shipped - returned"
      verdict: PROVEN
      method: invariant
      invariants: [7]
    - id: range-safety/statement/amount-66b939
      statement: "move payable - trust_bank from publisher_bank to trust_bank"
      verdict: PROVEN
      method: invariant
    - id: range-safety/last_statement/argument-69d10b
      statement: "shipped - returned"
      verdict: PROVEN
      method: invariant
      invariants: [7]
    - id: range-safety/last_statement/amount-cebdb1
      statement: "move max(0, royalty(shipped - returned) - trust_bank) from publisher_bank to trust_bank"
      verdict: PROVEN
      method: invariant
    - id: claims/advance_is_kept
      statement: "manuscript_accepted implies trust_bank >= advance"
      prose: "Clause 7.2: an unearned advance is not paid back."
      verdict: PROVEN
      method: invariant
      invariants: [7, 8, 9, 10]
    - id: claims/fully_accounted
      statement: "wound_up implies trust_bank >= royalty(shipped - returned)"
      prose: "Clause 7.3: in the end no reserve is held back."
      verdict: PROVEN
      method: invariant
      invariants: [11, 12]
    - id: claims/earns_out
      statement: "trust_bank > advance"
      verdict: PROVEN
      method: replay
    - id: claims/returns_exceed_the_reserve
      statement: "trust_bank > max(advance, royalty(shipped - returned))"
      verdict: PROVEN
      method: replay
    - id: dead-branches/accept_manuscript
      statement: "event accept_manuscript"
      verdict: PROVEN
      method: replay
    - id: dead-branches/ship
      statement: "event ship"
      verdict: PROVEN
      method: replay
    - id: dead-branches/take_back
      statement: "event take_back"
      verdict: PROVEN
      method: replay
    - id: dead-branches/statement
      statement: "schedule statement"
      prose: "Clause 8: each quarter's statement keeps a fifth in reserve against returns."
      verdict: PROVEN
      method: replay
    - id: dead-branches/last_statement
      statement: "schedule last_statement"
      verdict: PROVEN
      method: replay
    - id: dead-branches/statement/then-d00483
      statement: "if payable > trust_bank"
      verdict: PROVEN
      method: replay
  invariants:
    - "publisher_bank + trust_bank <= 0 EUR"
    - "publisher_bank + trust_bank >= 0 EUR"
    - "trust_bank <= 0.24 EUR per copy * max(15 * shipped - 5 * min(shipped, 5_000 copy) - 3 * min(shipped - min(shipped, 5_000 copy), 5_000 copy), 62_500 copy)"
    - "trust_bank + 15_000 EUR <= 0.24 EUR per copy * max(15 * shipped - 5 * min(shipped, 5_000 copy) - 3 * min(shipped - min(shipped, 5_000 copy), 5_000 copy), 62_500 copy) or manuscript_accepted"
    - "60 * shipped + 312_500 copy <= 60 * returned + 20 * min(shipped - returned, 5_000 copy) + 12 * min(shipped - returned - min(shipped - returned, 5_000 copy), 5_000 copy) + 5 * max(15 * shipped - 5 * min(shipped, 5_000 copy) - 3 * min(shipped - min(shipped, 5_000 copy), 5_000 copy), 62_500 copy) or manuscript_accepted"
    - "15 * shipped + 62_500 copy <= 15 * returned + 5 * min(shipped - returned, 5_000 copy) + 3 * min(shipped - returned - min(shipped - returned, 5_000 copy), 5_000 copy) + max(15 * shipped - 5 * min(shipped, 5_000 copy) - 3 * min(shipped - min(shipped, 5_000 copy), 5_000 copy), 62_500 copy) or manuscript_accepted"
    - "returned <= shipped"
    - "trust_bank >= 15_000 EUR or not manuscript_accepted"
    - "15 * returned + 5 * min(shipped - returned, 5_000 copy) + 3 * min(shipped - returned - min(shipped - returned, 5_000 copy), 5_000 copy) <= 15 * shipped"
    - "trust_bank >= 0 EUR"
    - "returned <= shipped or not wound_up"
    - "3.60 EUR per copy * shipped <= 3.60 EUR per copy * returned + 1.20 EUR per copy * min(shipped - returned, 5_000 copy) + 0.72 EUR per copy * min(shipped - returned - min(shipped - returned, 5_000 copy), 5_000 copy) + trust_bank or not wound_up"
  effect-matrix:
    rows:
      - publisher_bank
      - trust_bank
    columns:
      - "accept_manuscript.1: publisher_bank -> trust_bank => publisher_bank -1, trust_bank +1"
      - "statement.1: publisher_bank -> trust_bank => publisher_bank -1, trust_bank +1"
      - "last_statement.1: publisher_bank -> trust_bank => publisher_bank -1, trust_bank +1"
  source: |2+
    /// A field guide, published against an advance. Royalties rise with sales and first earn back the advance.
    contract royalty_advance
    term 2027-01-01 .. 2028-12-31

    party publisher "Heron Quay Books"
    party rights_holder "The Wetland Survey Trust"

    unit EUR decimals 2
    unit copy
    const cover_price = 24 EUR per copy
    const advance = 15_000 EUR
    type Copies = copy[0 .. 60_000]

    account publisher_bank: EUR
    account trust_bank: EUR
    var shipped: Copies = 0
    var returned: Copies = 0
    var manuscript_accepted: bool = false
    var wound_up: bool = false

    /// Clause 6: 10% on the first 5,000 copies, 12% on the next 5,000 and 15% after that.
    fn royalty(copies: Copies) -> EUR {
      let first = min(copies, 5_000 copy)
      let second = min(copies - first, 5_000 copy)
      let rest = copies - first - second
      return (10% of first + 12% of second + 15% of rest) * cover_price
    }

    /// Clause 7.1: nothing beyond the advance is paid until shipments have earned it.
    ceiling earned_first: trust_bank <= max(advance, royalty(shipped))
    ceiling whole_print_run: trust_bank <= 206_400 EUR
    /// Clause 7.2: an unearned advance is not paid back.
    invariant advance_is_kept: manuscript_accepted implies trust_bank >= advance
    /// Clause 7.3: in the end no reserve is held back.
    invariant fully_accounted: wound_up implies trust_bank >= royalty(shipped - returned)
    possible earns_out: trust_bank > advance
    possible returns_exceed_the_reserve: trust_bank > max(advance, royalty(shipped - returned))

    event accept_manuscript by publisher {
      require not manuscript_accepted and not wound_up
      move advance from publisher_bank to trust_bank
      set manuscript_accepted = true
    }

    event ship(copies: copy[1 .. 20_000]) by publisher {
      require manuscript_accepted and not wound_up
      require shipped + copies <= 60_000 copy else "the licence covers 60,000 copies"
      set shipped = shipped + copies
    }

    event take_back(copies: copy[1 .. 20_000]) by publisher {
      require not wound_up and returned + copies <= shipped
      set returned = returned + copies
    }

    /// Clause 8: each quarter's statement keeps a fifth in reserve against returns.
    schedule statement every quarter {
      let payable = round_half_up(80% of royalty(shipped - returned))
      if payable > trust_bank {
        move payable - trust_bank from publisher_bank to trust_bank
      }
    }

    schedule last_statement on 2028-12-31 {
      move max(0, royalty(shipped - returned) - trust_bank) from publisher_bank to trust_bank
      set wound_up = true
    }
  evidence:
    model-version: 1
    witnesses:
      - obligation: claims/earns_out
        log:
          - '{"event": "accept_manuscript", "by": "publisher", "date": "2027-01-01"}'
          - '{"event": "ship", "by": "publisher", "date": "2027-01-01", "args": {"copies": "20000"}}'
          - '{"date": "2027-04-01"}'
      - obligation: claims/returns_exceed_the_reserve
        log:
          - '{"event": "accept_manuscript", "by": "publisher", "date": "2027-01-01"}'
          - '{"event": "ship", "by": "publisher", "date": "2027-01-01", "args": {"copies": "20000"}}'
          - '{"event": "take_back", "by": "publisher", "date": "2028-01-01", "args": {"copies": "20000"}}'
      - obligation: dead-branches/accept_manuscript
        log:
          - '{"event": "accept_manuscript", "by": "publisher", "date": "2027-01-01"}'
      - obligation: dead-branches/ship
        log:
          - '{"event": "accept_manuscript", "by": "publisher", "date": "2027-01-01"}'
          - '{"event": "ship", "by": "publisher", "date": "2027-01-01", "args": {"copies": "1"}}'
      - obligation: dead-branches/take_back
        log:
          - '{"event": "accept_manuscript", "by": "publisher", "date": "2027-01-01"}'
          - '{"event": "ship", "by": "publisher", "date": "2027-01-01", "args": {"copies": "1"}}'
          - '{"event": "take_back", "by": "publisher", "date": "2027-01-01", "args": {"copies": "1"}}'
      - obligation: dead-branches/statement
        log:
          - '{"date": "2027-04-01"}'
      - obligation: dead-branches/last_statement
        log:
          - '{"date": "2028-12-31"}'
      - obligation: dead-branches/statement/then-d00483
        log:
          - '{"event": "accept_manuscript", "by": "publisher", "date": "2027-01-01"}'
          - '{"event": "ship", "by": "publisher", "date": "2027-01-01", "args": {"copies": "20000"}}'
          - '{"date": "2027-04-01"}'
    certificates:
      - from: first-state
        model-sha256: "3d7ae0d529cb4cbc3139a0c3f75bd673578d69bb734b65b30bab0cdbff22de44"
        steps:
          - "lemma (0-1x0-1x1)"
          - "lemma (0+1x0+1x1)"
          - "lemma (0-1x1+24x12)"
          - "rule 1 ?l9 0+1 0+r2"
          - "rule 2 (-1-15x2+5x10+3x11+1x12|-1+1x2-1x10-1x11|-1+1x2-1x10) 240*r2+72*r14+24*r18+3+l2+24*2+48*0+72*1+48*r10 (-62501+1x12) 24*r16+2+l2+24*0 ?g36 (-1+1x2-1x10-1x11) ?3 0+2 0+1 ?g28 0+1 288*r2+48*r9+72*r14+24*r18+6+l2+24*3+72*2+48*0 ?g32 0+1 (-1+1x2-1x10) 1+2+0 ?g28 0+1 360*r2+120*r9+72*r13+24*r18+7+l2+120*0+72*2+24*4 0+1"
          - "rule 4 (-1+1x2-1x3-1x13-1x14|-1+1x2-1x3-1x13|-1+1x1-1x17-1x18) 960*g2+r16+5*0+240*g27+360*g31+192*1+288*2+5*3+120*g35+240*g0 (-1+1x2-1x3-1x13|-1+1x1-1x17-1x18) ?2 ?g44 0+1 3+1+0 0+2 0+1 (-1+1x2-1x3-1x13-1x14|4999-1x13|-1+1x1-1x17-1x18) 1152*g2+192*1+r16+5*0+192*g26+288*g31+288*2+24*g33+5*5+96*g35 (-1+1x1-1x17-1x18) ?2 ?g40 0+1 ?3 ?g44 0+1 1800*g2+840*2+648*0+5*4+600*g26+360*g30+360*1+5*8+120*g35+r16 0+1 0+3 0+1 ?r23 0+1 ?r21 0+1 6+l2+0"
          - "rule 6 (-1+1x2-1x3-1x13-1x14|-1+1x2-1x3-1x13|-1+1x1-360x2+360x3+120x13+72x14+1x16) 0+288*1+72*2+24*g33+3+240*g38 (-1+1x2-1x3-1x13|-1+1x1-360x2+360x3+120x13+72x14+1x16) ?2 ?g44 0+1 240*g38+2+360*3+24*g33+5+72*0 0+2 0+1 (-1+1x2-1x3-1x13-1x14|4999-1x13|-1+1x1-360x2+360x3+120x13+72x14+1x16) 288*g2+48*1+0+48*g26+72*g31+72*2+5+24*g35 (-1+1x1-360x2+360x3+120x13+72x14+1x16) ?2 ?g40 0+1 ?3 ?g44 0+1 360*g2+120*2+72*0+4+120*g26+72*g30+24*g35+8 0+1 0+3 0+1 ?r5 0+1 0+l2+5"
          - "lemma (-1500000+1x1|0-1x4)"
          - "rule 1 1+l8"
          - "rule 4 ?l3 (0+1x1-1x17) ?r22 0+1 2+1+0+4 ?r20 0+1 2+4+0 0+1"
          - "rule 6 ?l3 r3+2+0 0+1"
          - "lemma (0+1x2-1x3|0-1x5)"
          - "rule 2 0+r5"
          - "rule 3 1+r5"
          - "rule 6 1+r2"
          - "lemma (0+1x1-360x2+360x3+120x13+72x14|0-1x5)"
          - "rule 2 0+r5"
          - "rule 3 0+r4"
          - "rule 4 ?l5 (0+1x1-1x17) r16+5*0+48*g39+72*g43+5*1+240*r12 ?r20 0+1 4+2+0 0+1"
          - "rule 6 1+r4"
          - "lemma (0+1x2-1x3)"
          - "rule 2 r2+0+l6"
          - "rule 3 0+r5"
          - "lemma (0+15x2-15x3-5x13-3x14)"
          - "rule 2 10*r2+2*r22+10*l6+0+3*r26"
          - "rule 3 10*r5+3*r13+0+2*r9"
          - "lemma (0+1x1)"
          - "rule 4 (-1-1x1+1x17+1x18) 96*l7+5*0+5*1+r15 ?r22 ?r20 0+1 1+2+0 0+1"
          - "rule 6 240*r2+48*g39+72*g43+0+r4"
          - "lemma (-1500000-1x1+24x12|-1+1x4)"
          - "rule 1 0"
          - "rule 2 0+r4"
          - "rule 4 ?l9 ?l10 (-1+1x1-1x17-1x18) 5*0+5*4+24*1+r16 ?r23 0+1 ?r21 0+1 0+6+4 0+2 0+1"
          - "rule 6 ?l9 ?l11 (-1+1x1-360x2+360x3+120x13+72x14+1x16) 4+24*1+0 ?r5 0+1 5+3+0 0+2 0+1"
          - "lemma (-312500-60x2+60x3+5x12+20x13+12x14|-1+1x4)"
          - "rule 1 0"
          - "rule 2 0+r4"
          - "rule 3 ?l11 (-1+1x2-1x3-1x16-1x17|-1+1x2-1x3-1x16-1x17-1x18) 50*r2+10*r5+12*0+10*g39+15*g43+4+5*2+8*1 (-1+1x2-1x3-1x16-1x17-1x18) ?1 ?r10 0+1 50*r2+2*r5+12*2+10*g39+15*g43+6+5*4+8*0 0+1 ?r14 0+1 (-1+1x2-1x3-1x16-1x17) 1+2+0 ?r10 0+1 75*r2+35*0+27*2+15*3+25*g38+15*g42+5*5+7 0+1"
          - "lemma (-62500-15x2+15x3+1x12+5x13+3x14|-1+1x4)"
          - "rule 1 0"
          - "rule 2 0+r4"
          - "rule 3 ?l11 (-1+1x2-1x3-1x16-1x17-1x18|-1+1x2-1x3-1x16-1x17) 10*r2+2*0+3*1+3*g43+2+4+2*g39 (-1+1x2-1x3-1x16-1x17) ?1 ?r14 0+1 2+1+0 0+1 ?r10 0+1 (-1+1x2-1x3-1x16-1x17-1x18) 12*r2+2*1+2*g38+3*g43+4+6+3*0 ?r14 0+1 15*r2+5*2+3*0+5*g38+5+7+3*g42 0+1"
          - "target 0"
          - "hit 0 0+l0"
          - "hit 1 0+l1"
          - "target 1"
          - "hit 0 0+l2"
          - "target 2"
          - "hit 0 (-1+1x2-1x10-1x11|-1-15x2+5x10+3x11+1x12) 2+l2+288*g1+72*1+24*0+48*g25 (-1+1x2-1x10|0-1x2+1x10+1x11) ?g32 0+1 2+0+1 (-1-15x2+5x10+3x11+1x12) ?2 ?g32 0+1 ?3 ?g28 0+1 7+l2+120*0+72*2+24*4+360*g1 0+2 0+1 ?g36 0+1 4+l2+24*0"
          - "target 3"
          - "target 4"
          - "hit 0 0+r6"
          - "target 5"
          - "hit 0 r5+0+g1"
          - "target 6"
          - "hit 0 0+l6"
          - "target 7"
          - "hit 0 0+1"
          - "target 8"
          - "hit 0 0+l6"
          - "target 9"
          - "target 10"
          - "hit 0 ?l3 0+2 0+1"
          - "target 11"
          - "hit 0 ?l4 0+2 0+1"
          - "hit 1 ?l5 0+2 0+1"
