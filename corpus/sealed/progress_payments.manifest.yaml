proof-manifest:
  format: 1
  contract: progress_payments
  parties:
    - name: officer
      legal-name: "Coastal Survey Service"
    - name: contractor
      legal-name: "Keelson Boatworks LLC"
  source-sha256: "5a3a4c9b350a18333f4291271715335cd1569f55daed6ec800a8c6c8ee4c27cf"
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
      summary: "place invariants; 1 pool, 1 boundary account"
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
      summary: "3 events, all reachable"
    - property: fragment-exits
      verdict: PROVEN
      summary: "no exit from the bounded linear fragment"
  obligations:
    - id: conservation/USD
      statement: "pools and accounts keep their total of USD"
      verdict: PROVEN
      method: invariant
      invariants: [1, 2]
    - id: pool-safety/funds/floor
      statement: "funds >= 0 USD"
      verdict: PROVEN
      method: invariant
      invariants: [2, 3, 4, 5]
    - id: pool-safety/funds/capacity
      statement: "funds <= 5_000_000 USD"
      verdict: PROVEN
      method: invariant
      invariants: [6]
    - id: ceiling-safety/requests
      statement: "requests >= 0 request"
      verdict: PROVEN
      method: invariant
      invariants: [7]
    - id: ceiling-safety/share_of_costs
      statement: "advanced <= 80% of costs"
      prose: "Clause 8.1: advances never pass 80% of the costs shown."
      verdict: PROVEN
      method: invariant
      invariants: [8]
    - id: ceiling-safety/exposure
      statement: "contractor_bank - delivered <= 80% of (price - delivered)"
      prose: "Clause 8.2: what is paid ahead of delivery is covered by 80% of the work that remains."
      verdict: PROVEN
      method: invariant
      invariants: [4, 5]
    - id: range-safety/ask/amount-e4b2ed
      statement: "spend 1 request from requests"
      verdict: PROVEN
      method: invariant
    - id: range-safety/ask/set-dfb17a
      statement: "set costs = costs_to_date"
      verdict: PROVEN
      method: invariant
    - id: range-safety/approve/amount-cd3a3c
      statement: "move amount from funds to contractor_bank"
      verdict: PROVEN
      method: invariant
    - id: range-safety/approve/set-49e13c
      statement: "set advanced = advanced + amount"
      verdict: PROVEN
      method: invariant
    - id: range-safety/approve/set-7732d0
      statement: "set unrecovered = unrecovered + amount"
      verdict: PROVEN
      method: invariant
    - id: range-safety/accept_delivery/amount-448c91
      statement: "move value - recovered from funds to contractor_bank"
      verdict: PROVEN
      method: invariant
    - id: range-safety/accept_delivery/set-01c7d3
      statement: "set unrecovered = unrecovered - recovered"
      verdict: PROVEN
      method: invariant
    - id: range-safety/accept_delivery/set-006c6b
      statement: "set delivered = delivered + value"
      verdict: PROVEN
      method: invariant
    - id: claims/square_at_the_end
      statement: "delivered == price implies contractor_bank == price and unrecovered == 0"
      prose: "Clause 8.3: at full delivery the contractor has exactly the price."
      verdict: PROVEN
      method: invariant
      invariants: [4, 5, 9, 10, 11, 12]
    - id: claims/advance_recovered
      statement: "advanced > 0 and unrecovered == 0"
      verdict: PROVEN
      method: replay
    - id: claims/approve/advance_due/ensures-9fb7ac
      statement: "ensures result <= earned"
      verdict: PROVEN
      method: invariant
    - id: dead-branches/ask
      statement: "event ask"
      prose: "Clause 8.4: one request a month, stating the costs to date."
      verdict: PROVEN
      method: replay
    - id: dead-branches/approve
      statement: "event approve"
      verdict: PROVEN
      method: replay
    - id: dead-branches/accept_delivery
      statement: "event accept_delivery"
      prose: "Clause 8.5: 80% of each delivery's value first repays the advances."
      verdict: PROVEN
      method: replay
  invariants:
    - "contractor_bank + funds <= 5_000_000 USD"
    - "contractor_bank + funds >= 5_000_000 USD"
    - "funds >= 0 USD"
    - "5 * contractor_bank <= delivered + 20_000_000 USD"
    - "contractor_bank <= unrecovered + delivered"
    - "funds <= 5_000_000 USD"
    - "requests >= 0 request"
    - "5 * advanced <= 4 * costs"
    - "contractor_bank <= 5_000_000 USD or delivered <= 4_999_999.99 USD"
    - "contractor_bank >= 5_000_000 USD or delivered <= 4_999_999.99 USD"
    - "unrecovered <= 0 USD or delivered <= 4_999_999.99 USD"
    - "unrecovered + delivered <= contractor_bank"
  effect-matrix:
    rows:
      - contractor_bank
      - funds
    columns:
      - "approve.1: funds -> contractor_bank => contractor_bank +1, funds -1"
      - "accept_delivery.1: funds -> contractor_bank => contractor_bank +1, funds -1"
  source: |2+
    /// A fixed-price build, financed as it goes. Advances are recovered from the delivery invoices.
    contract progress_payments
    term 2027-01-01 .. 2028-06-30

    party officer "Coastal Survey Service"
    party contractor "Keelson Boatworks LLC"

    unit USD decimals 2
    unit request
    const price = 5_000_000 USD
    type Amount = USD[0 .. 5_000_000]

    account contractor_bank: USD
    pool funds: USD = price capacity price
    bucket requests: request capacity 1 request refill 1 request every month
    var costs: Amount = 0
    var advanced: Amount = 0
    var unrecovered: Amount = 0
    var delivered: Amount = 0
    var awaiting_approval: bool = false

    /// Clause 8.1: advances never pass 80% of the costs shown.
    ceiling share_of_costs: advanced <= 80% of costs
    /// Clause 8.2: what is paid ahead of delivery is covered by 80% of the work that remains.
    ceiling exposure: contractor_bank - delivered <= 80% of (price - delivered)
    /// Clause 8.3: at full delivery the contractor has exactly the price.
    invariant square_at_the_end: delivered == price implies contractor_bank == price and unrecovered == 0
    possible advance_recovered: advanced > 0 and unrecovered == 0

    fn advance_due() -> USD {
      let earned = round_down(80% of costs) - advanced
      let cover = round_down(80% of (price - delivered)) - unrecovered
      ensures result <= earned
      return min(earned, cover)
    }

    /// Clause 8.4: one request a month, stating the costs to date.
    event ask(costs_to_date: Amount) by contractor {
      require requests >= 1 request else "this month's request is used"
      require costs_to_date > costs
      spend 1 request from requests
      set costs = costs_to_date
      set awaiting_approval = true
    }

    event approve by officer {
      require awaiting_approval
      let amount = advance_due()
      require amount >= 2_500 USD else "below the smallest payment"
      move amount from funds to contractor_bank
      set advanced = advanced + amount
      set unrecovered = unrecovered + amount
      set awaiting_approval = false
    }

    /// Clause 8.5: 80% of each delivery's value first repays the advances.
    event accept_delivery(value: USD[0.01 .. 5_000_000]) by officer {
      require delivered + value <= price
      let recovered = min(unrecovered, round_up(80% of value))
      move value - recovered from funds to contractor_bank
      set unrecovered = unrecovered - recovered
      set delivered = delivered + value
    }
  evidence:
    model-version: 1
    witnesses:
      - obligation: claims/advance_recovered
        log:
          - '{"event": "ask", "by": "contractor", "date": "2027-01-01", "args": {"costs_to_date": "5000000.00"}}'
          - '{"event": "approve", "by": "officer", "date": "2027-01-01"}'
          - '{"event": "accept_delivery", "by": "officer", "date": "2027-01-01", "args": {"value": "5000000.00"}}'
      - obligation: dead-branches/ask
        log:
          - '{"event": "ask", "by": "contractor", "date": "2027-01-01", "args": {"costs_to_date": "5000000.00"}}'
      - obligation: dead-branches/approve
        log:
          - '{"event": "ask", "by": "contractor", "date": "2027-01-01", "args": {"costs_to_date": "5000000.00"}}'
          - '{"event": "approve", "by": "officer", "date": "2027-01-01"}'
      - obligation: dead-branches/accept_delivery
        log:
          - '{"event": "accept_delivery", "by": "officer", "date": "2027-01-01", "args": {"value": "100.00"}}'
    certificates:
      - from: first-state
        model-sha256: "13ba05f8499401f95aac3c30e70b0e8066464dfa01b62774ab38d2450312feec"
        steps:
          - "lemma (500000000-1x0-1x1)"
          - "lemma (-500000000+1x0+1x1)"
          - "lemma (0+1x1)"
          - "rule 2 r12+4*r16+4*0+4*l1+4*l10+r8"
          - "rule 3 (-1+1x5-1x13) r3+1+l1+l10+0 ?r13 0+1 r3+5*0+5*2+5*l1+l3+r8"
          - "lemma (2000000000-5x0+1x6)"
          - "rule 2 5*r16+0+5*l10+r12"
          - "rule 3 (-1+1x5-1x13) 4*r3+5*0+5*l10+1 ?r13 0+1 r8+5*0+l3+2"
          - "lemma (500000000-1x1)"
          - "rule 2 r20+0+l4"
          - "rule 3 r1+5*r11+5*l4+5*0+r7"
          - "lemma (0+1x2)"
          - "rule 1 0+r3"
          - "rule 4 ?r13 1+0+l5 0+1"
          - "lemma (0+4x3-5x4)"
          - "rule 1 4*r4+0+l6"
          - "rule 2 r6+5*r17+0"
          - "lemma (500000000-1x0|499999999-1x6)"
          - "rule 2 4*0+r12+5*r20+5*r16+5*g4"
          - "rule 3 (-1+1x5-1x13) r3+2+l10+0 ?r13 0+1 r3+r8+5*3+l3+5*0"
          - "lemma (-500000000+1x0|499999999-1x6)"
          - "rule 2 4*0+r12+5*r20+5*r16+5*g4"
          - "rule 3 0+r12+1+l11"
          - "lemma (0-1x5|499999999-1x6)"
          - "rule 2 4*0+r12+5*r20+5*r16+5*g4"
          - "rule 3 ?r13 0+2 4*1+r8+5*0+5*2+5*l11+l3"
          - "lemma (0-1x0+1x5+1x6)"
          - "lemma (0+1x0-1x5-1x6)"
          - "target 0"
          - "hit 0 0+l0"
          - "hit 1 0+l1"
          - "target 1"
          - "hit 0 0+l2"
          - "target 2"
          - "hit 0 0+l4"
          - "target 3"
          - "hit 0 0+l5"
          - "target 4"
          - "hit 0 0+l6"
          - "target 5"
          - "hit 0 0+l3"
          - "target 6"
          - "target 7"
          - "target 8"
          - "hit 0 0+r20"
          - "target 9"
          - "hit 0 r20+0+g2"
          - "hit 1 r17+0+r3"
          - "target 10"
          - "hit 0 r20+0+g4"
          - "hit 1 r16+0+r9"
          - "target 11"
          - "hit 0 r1+r7+5*r11+5*0"
          - "target 12"
          - "hit 0 0+r12"
          - "target 13"
          - "hit 0 0+r3"
          - "target 14"
          - "hit 0 ?l7 0+2 0+1"
          - "hit 1 ?l8 0+2 0+1"
          - "hit 2 ?l9 0+2 0+1"
          - "target 16"
          - "hit 0 0+r17"
