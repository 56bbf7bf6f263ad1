proof-manifest:
  format: 1
  contract: call_off_limits
  parties:
    - name: north_office
      legal-name: "Harbour Agency North"
    - name: south_office
      legal-name: "Harbour Agency South"
    - name: contractor
      legal-name: "Birchline Furniture Inc."
  source-sha256: "32047854bea4e54b925666aac17592435f31382900c4a8b45587c1306e434320"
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
      summary: "place invariants; 3 pools, 1 boundary account"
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
      summary: "2 invariants, 1 possible"
    - property: dead-joins
      verdict: PROVEN
      summary: "no join declared"
    - property: dead-branches
      verdict: PROVEN
      summary: "4 events and 3 branches, all reachable"
    - property: fragment-exits
      verdict: PROVEN
      summary: "no exit from the bounded linear fragment"
  obligations:
    - id: conservation/USD
      statement: "pools and accounts keep their total of USD"
      verdict: PROVEN
      method: invariant
      invariants: [1, 2]
    - id: pool-safety/unordered/floor
      statement: "unordered >= 0 USD"
      verdict: PROVEN
      method: invariant
      invariants: [3]
    - id: pool-safety/unordered/capacity
      statement: "unordered <= 3_000_000 USD"
      verdict: PROVEN
      method: invariant
      invariants: [1, 4, 5, 6, 7, 8, 9]
    - id: pool-safety/offered/floor
      statement: "offered[Party] >= 0 USD"
      verdict: PROVEN
      method: invariant
      invariants: [5, 6, 7]
    - id: pool-safety/offered/capacity
      statement: "offered[Party] <= 1_000_000 USD"
      verdict: PROVEN
      method: invariant
      invariants: [10, 11, 12]
    - id: pool-safety/binding/floor
      statement: "binding[Party] >= 0 USD"
      verdict: PROVEN
      method: invariant
      invariants: [7, 13, 14, 15]
    - id: pool-safety/binding/capacity
      statement: "binding[Party] <= 3_000_000 USD"
      verdict: PROVEN
      method: invariant
      invariants: [1, 3, 5, 6, 7, 8, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22]
    - id: ceiling-safety/stated_maximum
      statement: "sum(binding[p] + paid_for[p] for p in Party) <= maximum"
      prose: "Clause 2: the offices together never owe or pay more than the stated maximum."
      verdict: PROVEN
      method: invariant
      invariants: [1, 3, 5, 6, 7, 23]
    - id: range-safety/order/set-14d1c3
      statement: "set series_total[sender] = 0"
      verdict: PROVEN
      method: invariant
    - id: range-safety/order/set-a8e1aa
      statement: "set series_total[sender] = series_total[sender] + amount"
      verdict: PROVEN
      method: invariant
    - id: range-safety/order/amount-1a6e4b
      statement: "move amount from unordered to binding[sender]"
      verdict: PROVEN
      method: invariant
    - id: range-safety/order/amount-f49507
      statement: "move amount from unordered to offered[sender]"
      verdict: PROVEN
      method: invariant
    - id: range-safety/send_back/amount-28448e
      statement: "move offered[office] from offered[office] to unordered"
      verdict: PROVEN
      method: invariant
    - id: range-safety/note_silence/amount-8c4e5c
      statement: "move offered[office] from offered[office] to binding[office]"
      verdict: PROVEN
      method: invariant
    - id: range-safety/invoice/amount-cd91d5
      statement: "move amount from binding[office] to paid_for[office]"
      verdict: PROVEN
      method: invariant
    - id: claims/only_offices_order
      statement: "offered[contractor] + binding[contractor] + paid_for[contractor] == 0"
      prose: "Clause 3: the contractor cannot order from itself."
      verdict: PROVEN
      method: invariant
      invariants: [7, 8, 16, 19]
    - id: claims/no_small_offers
      statement: "all(offered[p] == 0 or offered[p] >= 100 USD for p in Party)"
      prose: "Clause 4: the contractor is never asked to answer an order below the minimum."
      verdict: PROVEN
      method: invariant
      invariants: [5, 6, 7, 24, 25, 26]
    - id: claims/silence_binds
      statement: "outflow(offered[south_office]) > series_limit and binding[south_office] > series_limit"
      prose: "Clause 6: an order above the limit can come to bind."
      verdict: PROVEN
      method: replay
    - id: dead-branches/order
      statement: "event order"
      prose: "Clause 5: an office's order opens a series of seven days. What exceeds the series limit is only an offer."
      verdict: PROVEN
      method: replay
    - id: dead-branches/send_back
      statement: "event send_back"
      prose: "Clause 6: the contractor has five days to send an offer back."
      verdict: PROVEN
      method: replay
    - id: dead-branches/note_silence
      statement: "event note_silence"
      verdict: PROVEN
      method: replay
    - id: dead-branches/invoice
      statement: "event invoice"
      verdict: PROVEN
      method: replay
    - id: dead-branches/order/then-a5dcb4
      statement: "if now >= series_ends[sender]"
      verdict: PROVEN
      method: replay
    - id: dead-branches/order/then-059289
      statement: "if series_total[sender] + amount <= series_limit"
      verdict: PROVEN
      method: replay
    - id: dead-branches/order/else-059289
      statement: "if series_total[sender] + amount <= series_limit {} else"
      verdict: PROVEN
      method: replay
  invariants:
    - "paid_for[north_office] + paid_for[south_office] + paid_for[contractor] + unordered + offered[north_office] + offered[south_office] + offered[contractor] + binding[north_office] + binding[south_office] + binding[contractor] <= 3_000_000 USD"
    - "paid_for[north_office] + paid_for[south_office] + paid_for[contractor] + unordered + offered[north_office] + offered[south_office] + offered[contractor] + binding[north_office] + binding[south_office] + binding[contractor] >= 3_000_000 USD"
    - "unordered >= 0 USD"
    - "unordered <= 3_000_000 USD"
    - "offered[south_office] >= 0 USD"
    - "offered[north_office] >= 0 USD"
    - "offered[contractor] >= 0 USD"
    - "offered[contractor] <= 0 USD"
    - "paid_for[north_office] + paid_for[south_office] + paid_for[contractor] + binding[north_office] + binding[south_office] + binding[contractor] >= 0 USD"
    - "offered[north_office] <= 1_000_000 USD"
    - "offered[south_office] <= 1_000_000 USD"
    - "offered[contractor] <= 1_000_000 USD"
    - "binding[north_office] >= 0 USD"
    - "binding[south_office] >= 0 USD"
    - "binding[contractor] >= 0 USD"
    - "paid_for[contractor] + offered[contractor] + binding[contractor] <= 0 USD"
    - "binding[north_office] <= 3_000_000 USD"
    - "binding[south_office] <= 3_000_000 USD"
    - "paid_for[contractor] + offered[contractor] + binding[contractor] >= 0 USD"
    - "paid_for[contractor] >= 0 USD"
    - "paid_for[north_office] >= 0 USD"
    - "paid_for[south_office] >= 0 USD"
    - "paid_for[north_office] + paid_for[south_office] + paid_for[contractor] + binding[north_office] + binding[south_office] + binding[contractor] <= 3_000_000 USD"
    - "offered[north_office] <= 0 USD or offered[north_office] >= 100 USD"
    - "offered[contractor] <= 0 USD or offered[contractor] >= 100 USD"
    - "offered[south_office] <= 0 USD or offered[south_office] >= 100 USD"
  effect-matrix:
    rows:
      - paid_for
      - unordered
      - offered
      - binding
    columns:
      - "order.1: unordered -> binding => unordered -1, binding +1"
      - "order.2: unordered -> offered => unordered -1, offered +1"
      - "send_back.1: offered -> unordered => unordered +1, offered -1"
      - "note_silence.1: offered -> binding => offered -1, binding +1"
      - "invoice.1: binding -> paid_for => paid_for +1, binding -1"
  source: |2+
    /// Furniture on call-off for two offices, with a smallest order and a limit on each series of orders.
    contract call_off_limits
    term 2027-01-01 .. 2027-12-31

    party north_office "Harbour Agency North"
    party south_office "Harbour Agency South"
    party contractor "Birchline Furniture Inc."

    unit USD decimals 2
    const maximum = 3_000_000 USD
    const series_limit = 250_000 USD

    account paid_for[Party]: USD
    pool unordered: USD = maximum capacity maximum
    pool offered[Party]: USD capacity 1_000_000 USD
    pool binding[Party]: USD capacity maximum
    var series_ends[Party]: date = 2027-01-01
    var series_total[Party]: USD[0 .. 250_000] = 0
    var answer_by[Party]: date = 2027-01-01

    /// Clause 2: the offices together never owe or pay more than the stated maximum.
    ceiling stated_maximum: sum(binding[p] + paid_for[p] for p in Party) <= maximum
    /// Clause 3: the contractor cannot order from itself.
    invariant only_offices_order: offered[contractor] + binding[contractor] + paid_for[contractor] == 0
    /// Clause 4: the contractor is never asked to answer an order below the minimum.
    invariant no_small_offers: all(offered[p] == 0 or offered[p] >= 100 USD for p in Party)
    /// Clause 6: an order above the limit can come to bind.
    possible silence_binds: outflow(offered[south_office]) > series_limit and binding[south_office] > series_limit

    /// Clause 5: an office's order opens a series of seven days. What exceeds the series limit is only an offer.
    event order(amount: USD[100 .. 1_000_000]) by north_office, south_office {
      require amount <= unordered else "the contract is spent"
      require offered[sender] == 0 else "an earlier order awaits an answer"
      if now >= series_ends[sender] {
        set series_ends[sender] = now + 7 days
        set series_total[sender] = 0
      }
      if series_total[sender] + amount <= series_limit {
        set series_total[sender] = series_total[sender] + amount
        move amount from unordered to binding[sender]
      } else {
        set answer_by[sender] = now + 5 days
        move amount from unordered to offered[sender]
      }
    }

    /// Clause 6: the contractor has five days to send an offer back.
    event send_back(office: Party) by contractor {
      require offered[office] > 0 and now <= answer_by[office]
      move offered[office] from offered[office] to unordered
    }

    event note_silence(office: Party) {
      require offered[office] > 0 and now > answer_by[office]
      move offered[office] from offered[office] to binding[office]
    }

    event invoice(office: Party, amount: USD[0.01 .. 1_000_000]) by contractor {
      require amount <= binding[office] else "more than that office has ordered"
      move amount from binding[office] to paid_for[office]
    }
  evidence:
    model-version: 1
    witnesses:
      - obligation: claims/silence_binds
        log:
          - '{"event": "order", "by": "south_office", "date": "2027-01-01", "args": {"amount": "1000000.00"}}'
          - '{"event": "note_silence", "by": "north_office", "date": "2027-01-08", "args": {"office": "south_office"}}'
      - obligation: dead-branches/order
        log:
          - '{"event": "order", "by": "north_office", "date": "2027-01-01", "args": {"amount": "900000.00"}}'
      - obligation: dead-branches/send_back
        log:
          - '{"event": "order", "by": "north_office", "date": "2027-02-22", "args": {"amount": "1000000.00"}}'
          - '{"event": "send_back", "by": "contractor", "date": "2027-02-22", "args": {"office": "north_office"}}'
      - obligation: dead-branches/note_silence
        log:
          - '{"event": "order", "by": "north_office", "date": "2027-01-01", "args": {"amount": "1000000.00"}}'
          - '{"event": "note_silence", "by": "north_office", "date": "2027-01-17", "args": {"office": "north_office"}}'
      - obligation: dead-branches/invoice
        log:
          - '{"event": "order", "by": "south_office", "date": "2027-01-01", "args": {"amount": "250000.00"}}'
          - '{"event": "invoice", "by": "contractor", "date": "2027-01-01", "args": {"office": "south_office", "amount": "200000.00"}}'
      - obligation: dead-branches/order/then-a5dcb4
        log:
          - '{"event": "order", "by": "north_office", "date": "2027-01-01", "args": {"amount": "900000.00"}}'
      - obligation: dead-branches/order/then-059289
        log:
          - '{"event": "order", "by": "south_office", "date": "2027-01-01", "args": {"amount": "200000.00"}}'
      - obligation: dead-branches/order/else-059289
        log:
          - '{"event": "order", "by": "north_office", "date": "2027-01-01", "args": {"amount": "900000.00"}}'
    certificates:
      - from: first-state
        model-sha256: "9aa7b1d6f45a681d5d3bb60ad6bdcaeae4a181c8a9584bb5dc830b017b106436"
        steps:
          - "lemma (300000000-1x0-1x1-1x2-1x3-1x4-1x5-1x6-1x10-1x11-1x12)"
          - "lemma (-300000000+1x0+1x1+1x2+1x3+1x4+1x5+1x6+1x10+1x11+1x12)"
          - "lemma (0+1x3)"
          - "rule 1 (-1+1x48) r8+0+1+r168 ?r124 ?r167 0+1 r8+r125+3+0 0+1"
          - "rule 2 r26+0+l2"
          - "lemma (300000000-1x0-1x1-1x2-1x10-1x11-1x12)"
          - "rule 1 r8+l5+l9+r125+l0+0+l10"
          - "rule 3 (-1-1x4+1x28) l10+l5+l2+l0+1+0 ?r18 0+1 ?r16 0+1 (-1-1x6+1x27) 0+l5+1+l2+l0+4+l9 ?r12 0+1 ?r14 0+3+l9+l2+l0+6+l10 0+1"
          - "lemma (300000000-1x3)"
          - "rule 1 l4+r122+0+r165"
          - "rule 2 (-1-1x4+1x27) l10+l5+1+l0+l23+0 ?r16 0+1 ?r14 0+1 (-1-1x6+1x26) l22+0+1+r26 ?r10 0+1 ?r12 l10+0+3+6+l0+l23+l9 0+1"
          - "lemma (0+1x5)"
          - "rule 1 r175+0+l5"
          - "rule 2 (-1+1x31) l5+1+0 ?r33 ?r7 ?r12 ?r35 0+3 ?r14 0+3 2+0+6+1 0+2 0+1 0+1"
          - "rule 3 (0-1x26) ?r9 ?r14 ?r37 0+3 ?r16 0+3 2+0+5+1 0+2 0+1 ?r35 0+1 0+2+l5"
          - "lemma (0-1x2-1x6-1x12)"
          - "rule 1 (-1+1x48-1x49|-1+1x57) 1+r132+0+r170+l6+2+r175 (-1+1x57) ?1 ?r131 ?r13 0+1 0+r5 ?r136 0+1 r127+0+4+r170+l6+6+r175 0+1 0+1 ?r167 ?r124 0+1 (-1+1x57-1x58) 1+r127+0+r175+l6+5+r132 ?r174 ?r13 0+1 0+r5 ?r136 0+1 ?r179 0+2 r127+1+r170+0+l6+9 0+1 0+1"
          - "rule 2 (-1+1x24) ?r7 0+1 ?r31 0+2 ?r33 0+2 1+0+l6+4 ?r15 0+1 ?r29 0+2 (-1+1x25) ?r11 ?r33 0+2 1+4+3+0+l6+6+l10 0+1 ?r35 0+1 2+l6+5+0"
          - "lemma (0-1x4|-10000+1x4)"
          - "rule 1 (-1+1x57-1x58|-1+1x25-1x57) r6+l9+0+1+2 (-1+1x58|-1+1x4) 0+1+4 (0-1x58) ?r172 ?r174 0+1 ?4 0+1 ?r169 ?r167 0+1 0+5+r173 0+1 0+1 ?1 0+1 ?l7 0+1 0+r170+5"
          - "rule 2 (-1+1x24) ?r17 ?r32 0+2 1+4+0 0+1 ?r29 0+1 ?r30 0+2 (-1+1x4) 0+5+1 ?l7 0+1 0+3+5"
          - "rule 3 (-1+1x25) ?r19 ?r34 0+2 1+4+0 0+1 ?r31 0+1 ?r32 0+2 (-1+1x4) 0+1+5 ?l7 0+1 0+3+5"
          - "lemma (0-1x6|-10000+1x6)"
          - "rule 1 (-1+1x57-1x58|-1+1x6) 0+r175+3+1 (-1+1x6) ?1 ?r174 ?r13 0+1 0+r5 ?r179 0+1 4+r170+0+7 0+1 0+1 ?l8 0+1 (-1+1x59) 1+r173+0+4 ?r177 ?r11 ?r172 0+1 4+0+r178+7 0+1 0+1"
          - "rule 2 (-1+1x6|-1+1x31|-1-1x27+1x30) 2+0+1+4 (-1+1x24) ?r7 0+1 ?r31 0+2 ?r32 0+3 ?r33 0+3 ?r34 0+4 ?6 ?l8 0+1 0+4+2+9 0+2 0+4 ?r15 0+1 ?r29 0+2 ?r30 0+3 (-1+1x25) ?r11 ?r33 0+2 1+4+0+9+5 0+1 ?r35 0+1 ?r36 0+2 (-1+1x6) 5+2+10+0 ?l8 0+1 0+5+2+10"
          - "rule 3 (-1+1x6|-1+1x32|-1-1x28+1x31) 2+0+1+4 (-1+1x25) ?r9 0+1 ?r33 0+2 ?r34 0+3 ?r35 0+3 ?r36 0+4 ?6 ?l8 0+1 0+4+2+9 0+2 0+4 ?r17 0+1 ?r31 0+2 ?r32 0+3 (-1+1x26) ?r13 ?r35 0+2 1+5+4+0+9 0+1 ?r37 0+1 ?r38 0+2 (-1+1x6) 0+5+2+10 ?l8 0+1 0+5+2+10"
          - "lemma (0+1x4)"
          - "rule 1 r170+0+l9"
          - "rule 2 (-1+1x24) ?r16 ?r31 0+2 1+3+0 0+1 ?r29 0+1 0+2+l9"
          - "rule 3 (-1+1x25) ?r18 ?r33 0+2 1+3+0 0+1 ?r31 0+1 0+2+l9"
          - "lemma (0+1x6)"
          - "rule 1 (-1+1x59) l10+r173+0+1 ?r177 ?r11 ?r172 0+1 l10+0+r178+4 0+1 0+1"
          - "rule 2 (0-1x25) ?r7 ?r36 0+2 ?r30 0+2 l10+0+4+1 0+1 ?r10 ?r34 0+2 (-1+1x27-1x30) 0+1+4+l10 ?r32 ?r14 0+1 ?r30 0+2 5+1+4+7+0 0+1 0+1"
          - "rule 3 (0-1x26) ?r9 ?r38 0+2 ?r32 0+2 l10+0+4+1 0+1 ?r12 ?r36 0+2 (-1+1x28-1x31) 0+1+4+l10 ?r34 ?r16 0+1 ?r32 0+2 5+1+4+7+0 0+1 0+1"
          - "lemma (100000000-1x4)"
          - "rule 1 (-1+1x4-1x28) r22+0+1+r171 ?r21 0+1 ?r172 0+1 0+3+l11"
          - "rule 2 (-1+1x24) ?r17 ?r32 0+2 1+3+0 0+1 ?r30 0+1 0+2+l11"
          - "rule 3 (-1+1x25) ?r19 ?r34 0+2 1+3+0 0+1 ?r32 0+1 l11+2+0"
          - "lemma (100000000-1x5)"
          - "rule 1 (0-1x26) ?r11 ?r17 ?r19 0+2 1+r22+0+4+r176 0+2 0+1 ?r177 0+1 0+2+l12"
          - "rule 2 (0-1x25) ?r7 ?r13 ?r36 0+3 ?r15 0+3 2+0+5+1 0+2 0+1 ?r34 0+1 0+2+l12"
          - "rule 3 (-1+1x28-1x32) l12+0+1+r28 ?r38 ?r36 0+1 l12+3+0 0+1"
          - "lemma (100000000-1x6)"
          - "rule 1 (-1+1x57-1x58) 0+r175+1+l13 ?r174 ?r13 0+1 0+r5 ?r179 0+1 r170+0+4+l13 0+1"
          - "rule 2 (0-1x25) ?r7 ?r35 0+2 ?r29 0+2 l13+0+4+1 0+1 ?r33 0+1 (-1-1x27+1x30) l13+1+3+0 ?r31 ?r29 0+1 l13+0+3+5+r26 0+1"
          - "rule 3 (0-1x26) ?r9 ?r37 0+2 ?r31 0+2 l13+0+4+1 0+1 ?r35 0+1 (-1-1x28+1x31) l13+1+3+0 ?r33 ?r31 0+1 l13+0+3+5+r28 0+1"
          - "lemma (0+1x10)"
          - "rule 1 l14+0+r127"
          - "rule 3 (-1-1x31) l14+1+0 ?r32 ?r34 0+1 r28+l14+3+0 0+1"
          - "rule 4 (-1-1x10+1x28) 0+r20+1+r24 ?r18 0+1 ?r23 0+1 0+3+l14"
          - "lemma (0+1x11)"
          - "rule 1 r132+0+l15"
          - "rule 3 (-1-1x32) l15+1+0 ?r36 ?r38 0+1 r28+l15+3+0 0+1"
          - "rule 4 (0-1x26) ?r9 ?r14 ?r16 0+2 1+0+r20+4+r29 0+2 0+1 ?r28 0+1 0+2+l15"
          - "lemma (0+1x12)"
          - "rule 1 (-1+1x50) r130+0+l16+1 ?r134 ?r11 ?r129 0+1 0+r135+l16+4 0+1 0+1"
          - "rule 3 (0-1x26) ?r9 ?r37 0+2 ?r31 0+2 0+l16+4+1 0+1 ?r13 ?r35 0+2 (-1-1x28+1x31) 1+l16+4+0 ?r33 ?r17 0+1 ?r31 0+2 5+1+0+4+l16+7+l10 0+1 0+1"
          - "rule 4 (-1-1x12+1x27|-1-1x27+1x28) 1+0+r20+r26+2+r21 (-1+1x25-1x30) r21+0+2+l16 ?r30 0+1 ?r12 ?3 0+1 ?r16 ?r25 0+1 l16+0+7+r26 0+1 0+1"
          - "lemma (300000000-1x10)"
          - "rule 1 r8+l5+r125+r130+l24+l25+l15+l0+l20+0+l9"
          - "rule 3 (-1+1x25) ?r18 ?r33 0+2 l10+1+0+l21+l16+l24+l25+l2+l15+l0+3+l5 0+1 ?r31 0+1 l10+l5+0+l21+l16+l24+l25+l2+l15+l0+2+l9"
          - "rule 4 l17+0+r21"
          - "lemma (300000000-1x11)"
          - "rule 1 r8+l5+l9+r125+r135+l24+l25+l0+l20+0+l14"
          - "rule 3 (-1+1x25) ?r9 0+1 ?r18 ?r35 0+2 l10+l5+r28+1+0+l21+l16+l24+l25+l2+l0+4+l14 0+2 ?r16 0+1 (-1-1x6+1x27) l22+r28+1+0 ?r12 0+1 ?r14 ?r37 0+2 l10+1+4+0+l21+l16+l24+l25+l2+l14+l0+6+l9 0+1"
          - "rule 4 l18+r26+0"
          - "lemma (0-1x5|-10000+1x5)"
          - "rule 1 (-1+1x57-1x59|-1+1x25-1x57) r6+l5+0+1+2 (-1+1x59|-1+1x5) 0+1+4 (0-1x59) ?r177 ?r179 0+1 ?4 0+1 ?r169 ?r167 0+1 0+5+r178 0+1 0+1 ?1 0+1 ?l19 0+1 0+r175+5"
          - "rule 2 (0-1x25|-1+1x5) ?r7 ?r12 ?r14 0+2 3+1+0+r26 0+3 0+2 (-1+1x5) ?1 ?r34 0+1 2+0+5 0+1 ?l19 0+1 (0-1x25) ?r7 ?r13 ?r36 0+3 ?r15 0+3 2+0+1+9 0+2 0+1 ?r33 0+1 2+0+5"
          - "rule 3 (0-1x26|-1+1x5) ?r9 ?r14 ?r16 0+2 3+1+0+r28 0+3 0+2 (-1+1x5) ?1 ?r36 0+1 2+0+5 0+1 ?l19 0+1 (0-1x26) ?r9 ?r15 ?r38 0+3 ?r17 0+3 2+0+1+9 0+2 0+1 ?r35 0+1 2+0+5"
          - "lemma (0+1x2+1x6+1x12)"
          - "rule 1 (0-1x24) ?r129 0+1 ?r172 0+2 1+r135+r178+l20+3+0 ?r11 0+1 ?r134 0+1 ?r177 0+2 r130+r173+0+l20+4+1"
          - "rule 2 (-1+1x24) ?r7 0+1 ?r32 0+2 ?r34 0+2 1+0+l20+4 ?r14 0+1 ?r30 0+2 (-1-1x6+1x26) l22+0+2+r26 ?r10 0+1 ?r36 0+1 3+0+l20+6"
          - "lemma (0+1x2)"
          - "rule 4 (-1+1x29) 0+l21+1+r29 ?r23 ?r9 0+1 ?r28 0+1 0+l21+4+r24 0+1"
          - "lemma (0-1x6)"
          - "rule 1 (-1+1x57-1x59) l22+r170+0+1 ?r179 ?r13 ?r174 0+1 l22+0+r175+4 0+r5 0+1 0+1"
          - "rule 2 (-1+1x24) ?r7 0+1 ?r31 0+2 ?r33 0+2 l22+0+4+1 ?r14 0+1 ?r29 0+2 (-1-1x6+1x26) l22+r26+2+0 ?r10 0+1 ?r35 0+1 l22+3+6+0"
          - "rule 3 (-1+1x25) ?r9 0+1 ?r33 0+2 ?r35 0+2 l22+0+4+1 ?r16 0+1 ?r31 0+2 (-1-1x6+1x27) l22+r28+2+0 ?r12 0+1 ?r37 0+1 l22+3+6+0"
          - "lemma (0+1x0+1x1+1x2+1x10+1x11+1x12)"
          - "rule 1 r122+0+l23"
          - "rule 3 0+l23+r28"
          - "lemma (0+1x0)"
          - "rule 4 l24+0+r21"
          - "lemma (0+1x1)"
          - "rule 4 r26+l25+0"
          - "target 0"
          - "hit 0 0+l0"
          - "hit 1 0+l1"
          - "target 1"
          - "hit 0 0+l2"
          - "target 2"
          - "hit 0 0+l4"
          - "target 3"
          - "hit 0 0+l9"
          - "hit 1 0+l5"
          - "hit 2 0+l10"
          - "target 4"
          - "hit 0 0+l11"
          - "hit 1 0+l12"
          - "hit 2 0+l13"
          - "target 5"
          - "hit 0 0+l14"
          - "hit 1 0+l15"
          - "hit 2 0+l16"
          - "target 6"
          - "hit 0 0+l17"
          - "hit 1 0+l18"
          - "hit 2 l21+0+l6+l10"
          - "target 7"
          - "hit 0 0+l3"
          - "target 8"
          - "target 9"
          - "hit 0 0+1"
          - "target 10"
          - "target 11"
          - "target 12"
          - "hit 0 0+r26"
          - "target 13"
          - "hit 0 0+r28"
          - "target 14"
          - "target 15"
          - "hit 0 0+l6"
          - "hit 1 0+l20"
          - "target 16"
          - "hit 0 ?l7 0+2 0+1"
          - "hit 1 0+l9"
          - "hit 2 ?l19 0+2 0+1"
          - "hit 3 0+l5"
          - "hit 4 ?l8 0+2 0+1"
          - "hit 5 0+l10"
