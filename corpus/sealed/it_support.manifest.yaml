proof-manifest:
  format: 1
  contract: it_support
  parties:
    - name: buyer
      legal-name: "Nordby Municipality"
    - name: supplier
      legal-name: "Acme AB"
  source-sha256: e6f7e1dc41359764a6f3f4c98057efd9d01ef478beb0cddbbca9c8cd1d66db25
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
      summary: "place invariants; 2 pools, 1 boundary account"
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
      summary: "1 join, reachable"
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
      statement: "budget <= 1_200_000 SEK"
      verdict: PROVEN
      method: invariant
      invariants: [4]
    - id: pool-safety/retention/floor
      statement: "retention >= 0 SEK"
      verdict: PROVEN
      method: invariant
      invariants: [5]
    - id: pool-safety/retention/capacity
      statement: "retention <= 120_000 SEK"
      verdict: PROVEN
      method: invariant
      invariants: [5, 6, 7]
    - id: pool-safety/invoices
      statement: "count(invoices) <= 500"
      verdict: PROVEN
      method: invariant
      invariants: [8]
    - id: ceiling-safety/monthly_hours
      statement: "monthly_hours >= 0 hour"
      verdict: PROVEN
      method: invariant
      invariants: [9]
    - id: ceiling-safety/contract_value
      statement: "supplier_bank <= 1_200_000 SEK"
      prose: "Clause 4.1: the buyer never pays more than the contract value."
      verdict: PROVEN
      method: invariant
      invariants: [1, 3, 5, 10]
    - id: range-safety/invoice/amount-60c641
      statement: "spend worked from monthly_hours"
      verdict: PROVEN
      method: invariant
    - id: range-safety/invoice/amount-f6d039
      statement: "let funds = take worked * rate from budget"
      verdict: PROVEN
      method: invariant
    - id: range-safety/invoice/split-7fcba5
      statement: "let held, due = split funds at round_down(10% of amount_of(funds))"
      verdict: PROVEN
      method: invariant
    - id: range-safety/handover/amount-d7f531
      statement: "move retention from retention to supplier_bank"
      verdict: PROVEN
      method: invariant
      invariants: [5]
    - id: dead-joins/handover
      statement: "join handover"
      verdict: PROVEN
      method: replay
    - id: dead-branches/invoice
      statement: "event invoice"
      verdict: PROVEN
      method: replay
    - id: dead-branches/buyer_accepts
      statement: "event buyer_accepts"
      verdict: PROVEN
      method: replay
    - id: dead-branches/supplier_hands_over
      statement: "event supplier_hands_over"
      verdict: PROVEN
      method: replay
  invariants:
    - "supplier_bank + budget + retention <= 1_200_000 SEK"
    - "supplier_bank + budget + retention >= 1_200_000 SEK"
    - "budget >= 0 SEK"
    - "budget <= 1_200_000 SEK"
    - "retention >= 0 SEK"
    - "retention <= 120_000 SEK"
    - "10 * retention + budget <= 1_200_000 SEK"
    - "count(invoices) <= 500"
    - "monthly_hours >= 0 hour"
    - "supplier_bank <= 1_200_000 SEK"
  effect-matrix:
    rows:
      - supplier_bank
      - budget
      - retention
    columns:
      - "invoice.1: budget -> retention => budget -1, retention +1"
      - "invoice.2: budget -> supplier_bank => supplier_bank +1, budget -1"
      - "handover.1: retention -> supplier_bank => supplier_bank +1, retention -1"
  source: |2+
    /// IT support: monthly hours, urgent call-outs and a 10% retention.
    contract it_support
    term 2027-01-01 .. 2029-12-31

    party buyer "Nordby Municipality"
    party supplier "Acme AB"

    unit SEK decimals 2
    unit hour decimals 1
    id InvoiceNo
    const rate = 950 SEK per hour

    account supplier_bank: SEK
    pool budget: SEK = 1_200_000 SEK capacity 1_200_000 SEK
    pool retention: SEK capacity 120_000 SEK
    bucket monthly_hours: hour capacity 80 hour refill 80 hour every month
    register invoices: InvoiceNo capacity 500

    /// Clause 4.1: the buyer never pays more than the contract value.
    ceiling contract_value: supplier_bank <= 1_200_000 SEK

    event invoice(no: InvoiceNo, worked: hour[0.1 .. 80]) by supplier {
      require no not in invoices else "this invoice is already paid"
      require count(invoices) < 500
      require worked <= monthly_hours
      require worked * rate <= budget
      append no to invoices
      spend worked from monthly_hours
      let funds = take worked * rate from budget
      let held, due = split funds at round_down(10% of amount_of(funds))
      give held to retention
      give due to supplier_bank
    }

    event buyer_accepts by buyer {}
    event supplier_hands_over by supplier {}

    join handover when all of buyer_accepts, supplier_hands_over {
      move retention from retention to supplier_bank
    }
  evidence:
    model-version: 1
    witnesses:
      - obligation: dead-joins/handover
        log:
          - '{"event": "buyer_accepts", "by": "buyer", "date": "2027-01-01"}'
          - '{"event": "supplier_hands_over", "by": "supplier", "date": "2027-01-01"}'
      - obligation: dead-branches/invoice
        log:
          - '{"event": "invoice", "by": "supplier", "date": "2027-01-01", "args": {"no": "invoiceno-1", "worked": "80.0"}}'
      - obligation: dead-branches/buyer_accepts
        log:
          - '{"event": "buyer_accepts", "by": "buyer", "date": "2027-01-01"}'
      - obligation: dead-branches/supplier_hands_over
        log:
          - '{"event": "supplier_hands_over", "by": "supplier", "date": "2027-01-01"}'
    certificates:
      - from: first-state
        model-sha256: "8cf5c86f6909df132ea63aa3b59d8bcade20ca1e06af3b185e30dac3e59343e0"
        steps:
          - "lemma (120000000-1x0-1x1-1x2)"
          - "lemma (-120000000+1x0+1x1+1x2)"
          - "lemma (0+1x1)"
          - "rule 1 0+r11"
          - "lemma (120000000-1x0)"
          - "rule 1 950*r6+r11+l0+0+l5"
          - "rule 2 (-1-1x2+1x11) l2+l0+1+0 ?r4 0+1 ?r2 0+1 l5+l2+l0+3+0"
          - "rule 3 (-1-1x2+1x11) l2+l0+1+0 ?r4 0+1 ?r2 0+1 l5+l2+l0+3+0"
          - "lemma (120000000-1x1)"
          - "rule 1 9500*r6+0+l4"
          - "lemma (0+1x2)"
          - "rule 1 950*r6+0+l5"
          - "rule 2 ?r4 0+1 ?r2 0+1 0+2+l5"
          - "rule 3 ?r4 0+1 ?r2 0+1 0+2+l5"
          - "lemma (12000000-1x2)"
          - "rule 1 10*0+l9+r11"
          - "rule 2 ?r5 0+1 ?r3 0+1 0+2+l6"
          - "rule 3 ?r5 0+1 ?r3 0+1 0+2+l6"
          - "lemma (500-1x5)"
          - "rule 1 r2+0+r9"
          - "lemma (0+1x3)"
          - "rule 1 0+r10"
          - "rule 4 ?r13 1+0+l8 0+1"
          - "lemma (120000000-1x1-10x2)"
          - "rule 2 (-1+1x2-1x11) 10*l5+10*0+1+l9 ?r5 0+1 ?r3 0+1 10*0+3+l9"
          - "rule 3 (-1+1x2-1x11) 10*l5+10*0+1+l9 ?r5 0+1 ?r3 0+1 10*0+3+l9"
          - "target 0"
          - "hit 0 0+l0"
          - "hit 1 0+l1"
          - "target 1"
          - "hit 0 1+l2"
          - "target 2"
          - "hit 0 1+l4"
          - "target 3"
          - "hit 0 0+l5"
          - "target 4"
          - "hit 0 0+l6"
          - "target 5"
          - "hit 0 0+l7"
          - "target 6"
          - "hit 0 0+l8"
          - "target 7"
          - "hit 0 0+l3"
          - "target 8"
          - "target 9"
          - "target 10"
          - "target 11"
          - "hit 0 1+l5"
          - "hit 1 1+l5"
