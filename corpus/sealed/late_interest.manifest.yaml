proof-manifest:
  format: 1
  contract: late_interest
  parties:
    - name: buyer
      legal-name: "Ashcombe Borough"
    - name: supplier
      legal-name: "Tern Road Surfacing Ltd"
    - name: rate_setter
      legal-name: "The Reference Rate Office"
  source-sha256: c0969bf2c766ffbafbd146ef5be9288efa57871e53c2b0a97c1fce0e0bfd7ad7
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
      summary: "place invariants; 2 pools, 4 boundary accounts"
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
      summary: "2 possible"
    - property: dead-joins
      verdict: PROVEN
      summary: "no join declared"
    - property: dead-branches
      verdict: PROVEN
      summary: "3 events and 1 branch, all reachable"
    - property: fragment-exits
      verdict: DECLARED
      summary: "2 exits, in pay"
  obligations:
    - id: conservation/EUR
      statement: "pools and accounts keep their total of EUR"
      verdict: PROVEN
      method: invariant
      invariants: [1, 2]
    - id: pool-safety/budget/floor
      statement: "budget >= 0 EUR"
      verdict: PROVEN
      method: invariant
      invariants: [3]
    - id: pool-safety/budget/capacity
      statement: "budget <= 3_000_000 EUR"
      verdict: PROVEN
      method: invariant
      invariants: [4]
    - id: pool-safety/owed/floor
      statement: "owed >= 0 EUR"
      verdict: PROVEN
      method: invariant
      invariants: [5]
    - id: pool-safety/owed/capacity
      statement: "owed <= 500_000 EUR"
      verdict: PROVEN
      method: invariant
      invariants: [6]
    - id: ceiling-safety/contract_value
      statement: "paid_principal <= 3_000_000 EUR"
      verdict: PROVEN
      method: invariant
      invariants: [3, 7, 8]
    - id: ceiling-safety/cost_of_delay
      statement: "paid_interest <= 247 EUR * ((last_paid_on - first_day) / 1 days)"
      prose: "Clause 11.3: delay costs at most 247 euros a day in interest."
      verdict: PROVEN
      method: invariant
      invariants: [6, 9, 10, 11]
    - id: ceiling-safety/fees
      statement: "paid_fees <= 23 * recovery_fee"
      prose: "Clause 11.4: each fee takes 31 days to arise, so two years hold 23 at most."
      verdict: PROVEN
      method: invariant
      invariants: [10, 12, 13]
    - id: range-safety/publish_rate/set-261949
      statement: "set reference_rate = rate"
      verdict: PROVEN
      method: invariant
    - id: range-safety/invoice/amount-ae4ee4
      statement: "move amount from budget to owed"
      verdict: PROVEN
      method: invariant
    - id: range-safety/pay/amount-020863
      statement: "move max(0, interest) from buyer_bank to paid_interest"
      verdict: PROVEN
      method: invariant
    - id: range-safety/pay/amount-dd582a
      statement: "move recovery_fee from buyer_bank to paid_fees"
      verdict: PROVEN
      method: invariant
    - id: range-safety/pay/amount-6b5c01
      statement: "move owed from owed to paid_principal"
      verdict: PROVEN
      method: invariant
    - id: claims/paid_on_time
      statement: "paid_principal > 0 and paid_fees == 0"
      verdict: PROVEN
      method: replay
    - id: claims/paid_late
      statement: "paid_interest > 0"
      verdict: PROVEN
      method: replay
    - id: dead-branches/publish_rate
      statement: "event publish_rate"
      verdict: PROVEN
      method: replay
    - id: dead-branches/invoice
      statement: "event invoice"
      verdict: PROVEN
      method: replay
    - id: dead-branches/pay
      statement: "event pay"
      prose: "Clause 11.2: interest runs from the day after the due date, at eight points above the rate on the day of payment."
      verdict: PROVEN
      method: replay
    - id: dead-branches/pay/then-2b1da3
      statement: "if now > due_on"
      verdict: PROVEN
      method: replay
    - id: fragment-exits/pay/nonlinear-7bbed6
      statement: "owed * (reference_rate + 8%) is not linear"
      verdict: DECLARED
      method: static
    - id: fragment-exits/pay/nonlinear-cc35e3
      statement: "owed * (reference_rate + 8%) * (now - due_on) is not linear"
      verdict: DECLARED
      method: static
  invariants:
    - "buyer_bank + paid_principal + paid_interest + paid_fees + budget + owed <= 3_000_000 EUR"
    - "buyer_bank + paid_principal + paid_interest + paid_fees + budget + owed >= 3_000_000 EUR"
    - "budget >= 0 EUR"
    - "budget <= 3_000_000 EUR"
    - "owed >= 0 EUR"
    - "owed <= 500_000 EUR"
    - "paid_principal <= 3_000_000 EUR"
    - "paid_principal + budget + owed <= 3_000_000 EUR"
    - "paid_interest <= 247 EUR per days * (last_paid_on - 2027-01-01)"
    - "last_paid_on <= now"
    - "paid_interest <= 247 EUR per days * (due_on - 2027-01-01) + 0.42 EUR or owed <= 0 EUR"
    - "owed <= 0 EUR or last_paid_on + 30 days <= due_on"
    - "31 * paid_fees <= 40 EUR per days * (last_paid_on - 2027-01-01)"
  effect-matrix:
    rows:
      - buyer_bank
      - paid_principal
      - paid_interest
      - paid_fees
      - budget
      - owed
    columns:
      - "invoice.1: budget -> owed => budget -1, owed +1"
      - "pay.1: buyer_bank -> paid_interest => buyer_bank -1, paid_interest +1"
      - "pay.2: buyer_bank -> paid_fees => buyer_bank -1, paid_fees +1"
      - "pay.3: owed -> paid_principal => paid_principal +1, owed -1"
  source: |2+
    // expect ceiling-safety/cost_of_delay UNKNOWN|BOUNDED|PROVEN
    // expect fragment-exits DECLARED
    /// A public buyer pays within 30 days, or owes interest and a fixed fee. One invoice is open at a time.
    /// The ceiling on interest is true, but not linear.
    contract late_interest
    term 2027-01-01 .. 2028-12-31

    party buyer "Ashcombe Borough"
    party supplier "Tern Road Surfacing Ltd"
    party rate_setter "The Reference Rate Office"

    unit EUR decimals 2
    const first_day = 2027-01-01
    const recovery_fee = 40 EUR

    account buyer_bank: EUR
    account paid_principal: EUR
    account paid_interest: EUR
    account paid_fees: EUR
    pool budget: EUR = 3_000_000 EUR capacity 3_000_000 EUR
    pool owed: EUR capacity 500_000 EUR
    var reference_rate: percent[-1 .. 10] = 2.15%
    var due_on: date = first_day
    var last_paid_on: date = first_day

    ceiling contract_value: paid_principal <= 3_000_000 EUR
    /// Clause 11.3: delay costs at most 247 euros a day in interest.
    ceiling cost_of_delay: paid_interest <= 247 EUR * ((last_paid_on - first_day) / 1 days)
    /// Clause 11.4: each fee takes 31 days to arise, so two years hold 23 at most.
    ceiling fees: paid_fees <= 23 * recovery_fee
    possible paid_on_time: paid_principal > 0 and paid_fees == 0
    possible paid_late: paid_interest > 0

    event publish_rate(rate: percent[-1 .. 10]) by rate_setter { set reference_rate = rate }

    event invoice(amount: EUR[1 .. 500_000]) by supplier {
      require owed == 0 else "an invoice is still open"
      require amount <= budget
      move amount from budget to owed
      set due_on = now + 30 days
    }

    /// Clause 11.2: interest runs from the day after the due date, at eight points above the rate on the day of payment.
    event pay by buyer {
      require owed > 0
      if now > due_on {
        let interest = round_up(owed * (reference_rate + 8%) * (now - due_on) / 365 days)
        move max(0, interest) from buyer_bank to paid_interest
        move recovery_fee from buyer_bank to paid_fees
      }
      move owed from owed to paid_principal
      set last_paid_on = now
    }
  evidence:
    model-version: 1
    witnesses:
      - obligation: claims/paid_on_time
        log:
          - '{"event": "invoice", "by": "supplier", "date": "2027-01-01", "args": {"amount": "200.00"}}'
          - '{"event": "pay", "by": "buyer", "date": "2027-01-01"}'
      - obligation: claims/paid_late
        log:
          - '{"event": "invoice", "by": "supplier", "date": "2027-01-01", "args": {"amount": "400000.00"}}'
          - '{"event": "pay", "by": "buyer", "date": "2027-05-10"}'
      - obligation: dead-branches/publish_rate
        log:
          - '{"event": "publish_rate", "by": "rate_setter", "date": "2027-01-01", "args": {"rate": "10.00"}}'
      - obligation: dead-branches/invoice
        log:
          - '{"event": "invoice", "by": "supplier", "date": "2027-01-01", "args": {"amount": "100.00"}}'
      - obligation: dead-branches/pay
        log:
          - '{"event": "invoice", "by": "supplier", "date": "2027-01-01", "args": {"amount": "200.00"}}'
          - '{"event": "pay", "by": "buyer", "date": "2027-01-01"}'
      - obligation: dead-branches/pay/then-2b1da3
        log:
          - '{"event": "invoice", "by": "supplier", "date": "2027-01-01", "args": {"amount": "400000.00"}}'
          - '{"event": "pay", "by": "buyer", "date": "2027-05-10"}'
    certificates:
      - from: first-state
        model-sha256: e5f06c255b094e8dd5e9f5ffe949f2550fa662ccbdef8781169e48a031037b62
        steps:
          - "lemma (300000000-1x0-1x1-1x2-1x3-1x4-1x5)"
          - "lemma (-300000000+1x0+1x1+1x2+1x3+1x4+1x5)"
          - "lemma (0+1x4)"
          - "rule 2 0+r7"
          - "lemma (300000000-1x4)"
          - "rule 2 r3+0+l3"
          - "lemma (0+1x5)"
          - "rule 2 r3+r6+0"
          - "rule 3 0"
          - "lemma (50000000-1x5)"
          - "rule 2 r5+0+r4"
          - "rule 3 0"
          - "lemma (300000000-1x1)"
          - "rule 3 0+l2+l8"
          - "lemma (-514229300-1x2+24700x8)"
          - "rule 3 ?r10 0+r3 ?r12 0+r3 ?l10 (90000000000-800x5-1x11) 1800*l5+3+0 (0+1x7-1x10|-1-1x16+1x17|-1+90000000000x7-90000000000x10-800x12+800x13-1x14+1x15) 0+r22+3650000*1+3650000*r30+3650000*7+3650000*4+155000000*2 (-1-1x16+1x17|-1+90000000000x7-90000000000x10-800x12+800x13-1x14+1x15) ?2 ?r17 0+7 0+1 ?r24 0+1 90155000000*r2+90000000000*2+3+3650000*4+3650000*r30+3650000*l7+90155000000*l9+3650000*10+0 0+2 0+1 (-1+1x17) 24700*r2+r30+l7+24700*l9+7+0 ?r27 ?2 0+1 ?r16 0+6 0+1 ?r17 0+9 0+1 ?r24 0+1 90155000000*r2+0+3650000*4+3650000*r30+3650000*l7+90155000000*l9+3650000*12+1 0+1 0+r3"
          - "lemma (300000000-1x1-1x4-1x5)"
          - "lemma (0-1x8+1x9)"
          - "rule 1 0+l9+r2"
          - "rule 2 0+l9+r2"
          - "rule 3 0"
          - "lemma (-514229258-1x2+24700x7|0-1x5)"
          - "rule 2 24700*r2+24700*l9+l7+1"
          - "rule 3 0"
          - "lemma (0-1x5|-30+1x7-1x8)"
          - "rule 2 r2+l9+0"
          - "rule 3 1"
          - "lemma (-83276000-31x3+4000x8)"
          - "rule 3 ?l11 0+r3 (0+1x7-1x10) 124000*r32+4000*1+2+l12+4000*0 ?r35 0+1 4000*r2+124000*0+3+l12+4000*l9"
          - "target 0"
          - "hit 0 0+l0"
          - "hit 1 0+l1"
          - "target 1"
          - "hit 0 0+l2"
          - "target 2"
          - "hit 0 0+l3"
          - "target 3"
          - "hit 0 0+l4"
          - "target 4"
          - "hit 0 0+l5"
          - "target 5"
          - "hit 0 0+l6"
          - "target 6"
          - "hit 0 0+l7"
          - "target 7"
          - "hit 0 4000*g3+4000*l9+l12+31*0"
          - "target 8"
          - "target 9"
          - "target 10"
          - "target 11"
          - "target 12"
          - "hit 0 0+r3"
