proof-manifest:
  format: 1
  contract: purchase_ledger
  parties:
    - name: buyer
      legal-name: "Ulvedal Waterworks"
    - name: supplier
      legal-name: "Brask Pipe and Valve"
  source-sha256: "45f998dc099387fbd8233c7944104d8cff780cfe2f9ec0c1e5000b632604436c"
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
      summary: "1 invariant, 1 ensures, 1 possible"
    - property: dead-joins
      verdict: PROVEN
      summary: "no join declared"
    - property: dead-branches
      verdict: PROVEN
      summary: "4 events and 2 branches, all reachable"
    - property: fragment-exits
      verdict: DECLARED
      summary: "5 exits, in payable, paid and 3 more"
  obligations:
    - id: conservation/NOK
      statement: "pools and accounts keep their total of NOK"
      verdict: PROVEN
      method: invariant
      invariants: [1, 2]
    - id: pool-safety/budget/floor
      statement: "budget >= 0 NOK"
      verdict: PROVEN
      method: invariant
      invariants: [3]
    - id: pool-safety/budget/capacity
      statement: "budget <= 900_000 NOK"
      verdict: PROVEN
      method: invariant
      invariants: [1, 4, 5]
    - id: pool-safety/payable/floor
      statement: "payable[Invoice] >= 0 NOK"
      verdict: PROVEN
      method: invariant
      invariants: [4]
    - id: pool-safety/payable/capacity
      statement: "payable[Invoice] <= 400_000 NOK"
      verdict: PROVEN
      method: invariant
      invariants: [5, 6, 7, 8]
    - id: ceiling-safety/whole_order
      statement: "sum(paid[i] for i in Invoice) <= order_value"
      prose: "Clause 5.1: payments stay within the order."
      verdict: PROVEN
      method: invariant
      invariants: [1, 3, 4]
    - id: ceiling-safety/each_invoice
      statement: "all(paid[i] <= billed[i] - credited[i] for i in Invoice)"
      prose: "Clause 5.2: no invoice is paid beyond what is left of it after its credit notes."
      verdict: PROVEN
      method: invariant
      invariants: [4, 5, 8, 9, 10, 11]
    - id: ceiling-safety/net_billing
      statement: "sum(paid[i] for i in Invoice) <= sum(billed[i] - credited[i] for i in Invoice)"
      verdict: PROVEN
      method: invariant
      invariants: [4, 5, 8, 9, 10, 11, 12]
    - id: range-safety/submit/set-bd8313
      statement: "set billed[no] = amount"
      verdict: PROVEN
      method: invariant
    - id: range-safety/approve/amount-86124d
      statement: "move net from budget to payable[no]"
      verdict: PROVEN
      method: invariant
    - id: range-safety/pay/amount-148549
      statement: "move amount from payable[no] to paid[no]"
      verdict: PROVEN
      method: invariant
    - id: range-safety/credit_note/set-26f0c5
      statement: "set credited[no] = credited[no] + amount"
      verdict: PROVEN
      method: invariant
    - id: range-safety/credit_note/amount-a5f28a
      statement: "move cancelled from payable[no] to budget"
      verdict: PROVEN
      method: invariant
      invariants: [4]
    - id: range-safety/credit_note/amount-f4ced9
      statement: "move amount - cancelled from paid[no] to budget"
      verdict: PROVEN
      method: invariant
    - id: claims/approval_first
      statement: "all(paid[i] > 0 implies i in approved for i in Invoice)"
      prose: "Clause 5.3: nothing is paid without approval."
      verdict: PROVEN
      method: invariant
      invariants: [5, 8, 10]
    - id: claims/part_paid
      statement: "any(paid[i] > 0 and payable[i] > 0 and credited[i] > 0 for i in Invoice)"
      verdict: PROVEN
      method: replay
    - id: claims/credit_note/ensures-d5bde7
      statement: "ensures paid[no] >= 0"
      verdict: PROVEN
      method: invariant
      invariants: [4, 5, 13, 14]
    - id: dead-branches/submit
      statement: "event submit"
      verdict: PROVEN
      method: replay
    - id: dead-branches/approve
      statement: "event approve"
      verdict: PROVEN
      method: replay
    - id: dead-branches/pay
      statement: "event pay"
      verdict: PROVEN
      method: replay
    - id: dead-branches/credit_note
      statement: "event credit_note"
      prose: "Clause 6: a credit note first cancels what is unpaid, and the supplier repays the rest."
      verdict: PROVEN
      method: replay
    - id: dead-branches/credit_note/then-9cc04e
      statement: "if no in approved"
      verdict: PROVEN
      method: replay
    - id: dead-branches/credit_note/then-4e777c
      statement: "if cancelled < amount"
      verdict: PROVEN
      method: replay
    - id: fragment-exits/payable/keyed
      statement: "payable is keyed by id"
      verdict: DECLARED
      method: static
    - id: fragment-exits/paid/keyed
      statement: "paid is keyed by id"
      verdict: DECLARED
      method: static
    - id: fragment-exits/billed/keyed
      statement: "billed is keyed by id"
      verdict: DECLARED
      method: static
    - id: fragment-exits/credited/keyed
      statement: "credited is keyed by id"
      verdict: DECLARED
      method: static
    - id: fragment-exits/approved/register
      statement: "register approved is unbounded"
      verdict: DECLARED
      method: static
  invariants:
    - "budget + sum(payable[i] for i in Invoice) + sum(paid[i] for i in Invoice) <= 900_000 NOK"
    - "budget + sum(payable[i] for i in Invoice) + sum(paid[i] for i in Invoice) >= 900_000 NOK"
    - "budget >= 0 NOK"
    - "all(payable[i] >= 0 NOK for i in Invoice)"
    - "all(paid[i] >= 0 NOK for i in Invoice)"
    - "all(payable[i] <= 400_000 NOK for i in Invoice)"
    - "all(payable[i] <= billed[i] for i in Invoice)"
    - "all(payable[i] + paid[i] <= 0 NOK or i in approved for i in Invoice)"
    - "all(paid[i] + credited[i] <= billed[i] for i in Invoice)"
    - "all(paid[i] <= 0 NOK or i in approved for i in Invoice)"
    - "all(payable[i] + paid[i] + credited[i] <= billed[i] for i in Invoice)"
    - "sum(paid[i] for i in Invoice) + sum(credited[i] for i in Invoice) <= sum(billed[i] for i in Invoice)"
    - "all(billed[i] <= payable[i] + paid[i] + credited[i] or not (i in approved) for i in Invoice)"
    - "all(billed[i] >= 0.01 NOK or not (i in approved) for i in Invoice)"
  effect-matrix:
    rows:
      - budget
      - payable
      - paid
    columns:
      - "approve.1: budget -> payable => budget -1, payable +1"
      - "pay.1: payable -> paid => payable -1, paid +1"
      - "credit_note.1: payable -> budget => budget +1, payable -1"
      - "credit_note.2: paid -> budget => budget +1, paid -1"
  source: |2+
    // expect fragment-exits DECLARED
    /// Each invoice is approved on its own, may be paid in parts, and may be reduced by credit notes.
    contract purchase_ledger

    party buyer "Ulvedal Waterworks"
    party supplier "Brask Pipe and Valve"

    unit NOK decimals 2
    id Invoice
    const order_value = 900_000 NOK
    const largest_invoice = 400_000 NOK
    type Amount = NOK[0.01 .. largest_invoice]

    pool budget: NOK = order_value capacity order_value
    pool payable[Invoice]: NOK capacity largest_invoice
    account paid[Invoice]: NOK
    var billed[Invoice]: NOK[0 .. largest_invoice] = 0
    var credited[Invoice]: NOK[0 .. largest_invoice] = 0
    register approved: Invoice

    /// Clause 5.1: payments stay within the order.
    ceiling whole_order: sum(paid[i] for i in Invoice) <= order_value
    /// Clause 5.2: no invoice is paid beyond what is left of it after its credit notes.
    ceiling each_invoice: all(paid[i] <= billed[i] - credited[i] for i in Invoice)
    ceiling net_billing: sum(paid[i] for i in Invoice) <= sum(billed[i] - credited[i] for i in Invoice)
    /// Clause 5.3: nothing is paid without approval.
    invariant approval_first: all(paid[i] > 0 implies i in approved for i in Invoice)
    possible part_paid: any(paid[i] > 0 and payable[i] > 0 and credited[i] > 0 for i in Invoice)

    event submit(no: Invoice, amount: Amount) by supplier {
      require billed[no] == 0 else "this number is taken"
      set billed[no] = amount
    }

    event approve(no: Invoice) by buyer {
      let net = billed[no] - credited[no]
      require no not in approved and net > 0 and net <= budget
      append no to approved
      move net from budget to payable[no]
    }

    event pay(no: Invoice, amount: Amount) by buyer {
      require amount <= payable[no]
      move amount from payable[no] to paid[no]
    }

    /// Clause 6: a credit note first cancels what is unpaid, and the supplier repays the rest.
    event credit_note(no: Invoice, amount: Amount) by supplier {
      require credited[no] + amount <= billed[no]
      set credited[no] = credited[no] + amount
      if no in approved {
        let cancelled = min(amount, payable[no])
        move cancelled from payable[no] to budget
        if cancelled < amount { move amount - cancelled from paid[no] to budget }
      }
      ensures paid[no] >= 0
    }
  evidence:
    model-version: 1
    witnesses:
      - obligation: claims/part_paid
        log:
          - '{"event": "submit", "by": "supplier", "args": {"no": "invoice-1", "amount": "400000.00"}}'
          - '{"event": "credit_note", "by": "supplier", "args": {"no": "invoice-1", "amount": "200000.00"}}'
          - '{"event": "approve", "by": "buyer", "args": {"no": "invoice-1"}}'
          - '{"event": "pay", "by": "buyer", "args": {"no": "invoice-1", "amount": "50000.00"}}'
      - obligation: dead-branches/submit
        log:
          - '{"event": "submit", "by": "supplier", "args": {"no": "invoice-1", "amount": "400000.00"}}'
      - obligation: dead-branches/approve
        log:
          - '{"event": "submit", "by": "supplier", "args": {"no": "invoice-1", "amount": "400000.00"}}'
          - '{"event": "approve", "by": "buyer", "args": {"no": "invoice-1"}}'
      - obligation: dead-branches/pay
        log:
          - '{"event": "submit", "by": "supplier", "args": {"no": "invoice-1", "amount": "400000.00"}}'
          - '{"event": "approve", "by": "buyer", "args": {"no": "invoice-1"}}'
          - '{"event": "pay", "by": "buyer", "args": {"no": "invoice-1", "amount": "0.01"}}'
      - obligation: dead-branches/credit_note
        log:
          - '{"event": "submit", "by": "supplier", "args": {"no": "invoice-1", "amount": "400000.00"}}'
          - '{"event": "credit_note", "by": "supplier", "args": {"no": "invoice-1", "amount": "400000.00"}}'
      - obligation: dead-branches/credit_note/then-9cc04e
        log:
          - '{"event": "submit", "by": "supplier", "args": {"no": "invoice-1", "amount": "400000.00"}}'
          - '{"event": "approve", "by": "buyer", "args": {"no": "invoice-1"}}'
          - '{"event": "credit_note", "by": "supplier", "args": {"no": "invoice-1", "amount": "400000.00"}}'
      - obligation: dead-branches/credit_note/then-4e777c
        log:
          - '{"event": "submit", "by": "supplier", "args": {"no": "invoice-1", "amount": "400000.00"}}'
          - '{"event": "approve", "by": "buyer", "args": {"no": "invoice-1"}}'
          - '{"event": "pay", "by": "buyer", "args": {"no": "invoice-1", "amount": "0.01"}}'
          - '{"event": "credit_note", "by": "supplier", "args": {"no": "invoice-1", "amount": "400000.00"}}'
    certificates:
      - from: first-state
        model-sha256: "2ad5c0c3dabc500f785de0ae32b4e0c7ad89e85c10203ec5a9cfa78f25426b16"
        steps:
          - "lemma (90000000-1x0-1x2-1x4)"
          - "lemma (-90000000+1x0+1x2+1x4)"
          - "lemma (0+1x0)"
          - "rule 2 0+r19"
          - "rule 4 (0-1x22) ?r43 ?r51 ?r35 0+2 r17+0+l2+4+1 0+2 0+1 ?r49 0+1 (-1-1x20) 1+l2+3+0 ?r33 ?r35 0+1 ?r45 0+2 r17+0+4+l2+6+1 0+5 0+1"
          - "lemma (0+1x1)"
          - "rule 2 (-1-1x18) l3+1+0 ?r29 ?r31 0+1 l3+r18+3+0 0+1"
          - "rule 3 (-1-1x1+1x12) 0+r19+1+r23 ?r1 0+1 ?r22 0+1 0+3+l3"
          - "rule 4 (-1+1x20|-1-1x20+1x21) l3+1+2+0 (-1+1x11) ?r1 ?r39 0+2 ?3 ?r32 ?r34 0+1 4+r28+0+7+3 0+1 0+1 0+1 ?r37 0+1 0+3+l3"
          - "lemma (40000000-1x1)"
          - "rule 2 (-1+1x1+1x3) l8+1+0+r27 ?l10 0+1 (-1+1x9-1x16) r17+1+0 ?r16 0+1 ?r28 0+1 0+5+l4"
          - "rule 3 r20+0+l9+g1"
          - "rule 4 (-1+1x20-1x21|-1+1x19-1x20|-1-1x19) 0+1+2+3+l4 (-1-1x21) 0+2+l4 ?r38 ?r40 0+1 (-1-1x20) 0+1+5+l4 ?r33 ?r30 0+1 ?r35 0+2 ?7 0+5 0+1 0+2 0+1 0+1"
          - "lemma (0-1x3+1x5-1x7)"
          - "rule 1 (-1-1x14+1x17+1x18) r19+r17+1+l5+0 ?r24 ?r22 0+1 3+l5+0 0+1"
          - "rule 3 (-1-1x1+1x12) r19+r23+1+l11+0 ?r1 0+1 ?r22 0+1 0+3+l11+l3"
          - "rule 4 (-1+1x17-1x19-1x23|-1+1x23-1x24|-1-1x1+1x12) 0+r24+r28+2+1+3+l11 (-1+1x3|-1-1x23|-1+1x23-1x24|-1+1x7-1x15|-1-1x5+1x14) 4+0+1+r19+r24+2+6+3 (-1+1x16|0-1x9|-1+1x9-1x16) 1+0+2 (-1+1x11) ?r1 ?r7 ?r12 ?r16 ?r56 0+5 ?8 ?r51 0+1 ?r49 0+1 ?10 ?l6 0+1 ?11 ?r45 0+1 0+6+4 0+5 0+1 0+7 0+1 0+4 0+6 0+7 0+1 0+5 0+4 0+3 0+2 0+1 ?r23 0+1 ?r54 0+2 1+0+6+l5"
          - "lemma (0-1x3|-1+1x9)"
          - "rule 2 ?l6 0+2 0+1+r21"
          - "rule 3 ?l6 ?l10 (-1-1x1+1x12) 0+l8+r19+1+r17 ?r1 0+1 ?r22 0+1 4+0+6 0+2 0+1"
          - "rule 4 ?l6 (-1-1x24) 1+3+0 ?r54 ?r15 ?r56 0+2 (0-1x16) 6+2+0 ?r43 0+1 ?r49 0+1 7+3+9+0 0+1 0+1 0+1"
          - "lemma (0-1x4+1x6-1x8)"
          - "rule 1 r19+r17+0+l7"
          - "rule 3 (-1-1x1+1x12) 0+r19+l5/+l11+1 ?r1 0+1 ?l5/0 0+1 r19+3+l11+0+l11@0+l3"
          - "rule 4 (-1-1x23|-1+1x7-1x15|-1-1x5+1x14|-1+1x3-1x13|-1+1x13) 0+1+2+3+r19+l3/+5+l11/+4 (-1+1x11|-1+1x13) ?r4 ?r7 ?r12 ?5 ?r49 ?r44 ?r51 7+6+5+4+r19+1+l3/+10+l11/+0 0+2 0+1 0+1 0+1 0+2 0+3 0+4 0+4 0+3 0+2 (-1+1x17-1x19-1x23|-1-1x3+1x4+1x5-1x6-1x7+1x8-1x13+1x14-1x15|-1+1x13) 0+r19+2+1+l5+5+r27 (-1+1x13) ?2 ?l5/0 0+1 ?3 ?r51 0+1 ?r49 0+1 5+r19+3+l5+9+0 0+1 0+3 0+1 ?l6@0 0+1 (-1-1x1+1x12|-1-1x23|-1+1x17-1x19) 2+0+r28+1+l11+8+l11/+l3/ (-1+1x17-1x19) ?r44 0+1 ?r49 0+1 ?3 ?r1 0+1 ?l3/0 0+1 5+r28+3+0+l11+12+l11/+l3 0+1 0+3 ?r45 0+3 0+1 ?r51 (-1-1x1+1x12) r28+1+l3/+l11+10+l11/+0 ?r1 0+1 ?l3/0 0+1 l3+r28+3+l11+12+l11/+0 0+1"
          - "lemma (0+1x3)"
          - "rule 3 l8+0+r20"
          - "rule 4 (-1+1x11) ?r3 ?r55 0+2 1+r57+3+0 0+1 ?r53 0+1 l8+2+0"
          - "lemma (0-1x1+1x5)"
          - "rule 1 (-1+1x18) 1+l9+0 ?r22 ?r24 0+1 r19+r17+3+l9+0 0+1"
          - "rule 2 (-1+1x1+1x3|-1-1x14+1x15+1x18|-1-1x5+1x14) l8+0+1+2+3+r9 (-1+1x11) ?r7 ?r16 ?r30 0+3 ?4 ?l10 0+1 r17+3+0 0+1 0+3 0+2 0+1 ?r28 0+1 0+3+l9"
          - "rule 3 r20+l9+0"
          - "rule 4 (-1-1x21) 0+1+l9 ?r38 ?r40 0+1 (-1-1x20) 3+1+0 ?r33 ?r30 0+1 ?r35 0+2 0+6+4+1 0+1 0+1"
          - "lemma (0-1x1-1x3|-1+1x9)"
          - "rule 2 (-1+1x11) ?r15 ?r23 0+2 0+3+1 0+1 ?r28 0+1 (-1+1x1+1x3) 1+4+0 ?l10 0+1 r21+4+0"
          - "rule 4 ?l10 (0-1x11) ?r38 0+1 ?r54 0+2 0+3+5+1 ?r15 ?r40 0+2 ?r56 0+3 (0-1x16) 6+3+0 ?r33 0+1 ?r43 0+2 ?r49 0+1 2+5+4+8+10+0 0+1 0+1"
          - "lemma (0-1x1-1x3+1x5-1x7)"
          - "rule 1 (-1-1x14+1x17+1x18) r19+r17+1+l11+0 ?r24 ?r22 0+1 3+l11+0 0+1"
          - "rule 2 (-1+1x1+1x3|-1-1x14+1x15+1x18|-1+1x7-1x15|-1-1x5+1x14) 0+1+2+4+3 (-1+1x11) ?r7 ?r12 ?r16 ?r30 0+4 ?5 ?l10 0+1 r17+3+0 0+1 0+3 0+4 0+3 0+2 0+1 ?r28 0+1 0+3+l11"
          - "rule 4 (-1+1x11|-1+1x19-1x20|-1+1x17-1x19-1x23) ?r40 0+3 ?r56 0+4 r24+3+2+0+l11+5+1 (0-1x11) ?r23 0+1 ?r38 0+2 ?r54 0+3 2+1+l11+5+0 ?r7 ?r12 ?r16 ?r40 0+4 ?r56 0+5 (-1+1x1+1x3|-1-1x20|-1-1x23) 7+6+r19+r24+1+4+0+3+10+2 (-1+1x16|-1-1x23) ?r33 0+2 ?3 ?l10 0+1 4+8+0 0+1 0+2 (0-1x17+1x19+1x23) ?r51 0+1 ?r49 0+1 ?3 ?r45 0+1 0+2+4 0+3 0+1 ?9 0+9 ?r35 ?r43 0+1 ?4 0+2 ?r49 0+2 0+1 0+1 0+1 0+3 0+2 0+1"
          - "lemma (0+1x1+1x3-1x5+1x7|0-1x9)"
          - "rule 1 ?l13 ?l12 (-1+1x5-1x14) r19+2+0 ?r8 0+1 ?r23 0+1 6+3+0 0+2 0+1"
          - "rule 2 (-1+1x14-1x15-1x18|-1-1x1-1x3+1x5-1x7) r18+3+0+1 (-1-1x1-1x3+1x5-1x7) ?1 ?r31 ?r29 0+1 6+3+0 0+1 0+1 ?l12 0+1 (-1+1x11) ?r8 ?r11 ?r31 0+3 l8+2+1+0+8+l3 0+2 0+1 ?r22 0+1 2+5+0"
          - "rule 4 ?l12 (0-1x11) ?r37 0+1 ?r53 0+2 r21+1+3+5+0 ?r16 ?r25 0+2 ?r39 0+3 ?r55 0+4 (-1+1x16) 7+4+0 ?r34 0+1 (-1-1x17+1x19+1x23) 5+1+4+3+8+10+0 ?r50 0+1 ?r48 0+1 7+r27+3+6+5+10+12+0 0+1 0+1"
          - "lemma (-1+1x5|0-1x9)"
          - "rule 1 ?l13 (-1+1x5-1x14) r19+1+0 ?r8 0+1 ?r22 0+1 3+5+0 0+1"
          - "rule 2 ?l13 0+2 (-1-1x5+1x14) 3+r9+r18+0 ?r7 0+1 ?r22 0+1 3+4+0"
          - "target 0"
          - "hit 0 0+l0"
          - "hit 1 0+l1"
          - "target 1"
          - "hit 0 0+l2"
          - "target 2"
          - "hit 0 0+l0+l3+l3/+l8/+l8"
          - "target 3"
          - "hit 0 0+l3"
          - "target 4"
          - "hit 0 0+l4"
          - "target 5"
          - "hit 0 l2+0+l0+l3/+l3"
          - "target 6"
          - "hit 0 0+l5"
          - "target 7"
          - "hit 0 0+l7"
          - "target 8"
          - "target 9"
          - "hit 0 0+r18"
          - "target 10"
          - "target 11"
          - "hit 0 r19+0+r6"
          - "target 12"
          - "hit 0 (-1+1x12-1x19) l3@0+1+0 ?r29 0+1 r17+2+0"
          - "target 13"
          - "hit 0 1+r27"
          - "target 14"
          - "hit 0 ?l6 0+2 0+1"
          - "target 16"
          - "hit 0 (-1+1x12-1x19|-1-1x17+1x19+1x23|-1-1x12-1x13+1x14-1x15) r19+1+3+0+2 (-1-1x17+1x19+1x23|-1-1x12-1x13+1x14-1x15) ?2 ?r29 0+1 0+3+5+l8@0 0+2 0+1 (0+1x17-1x19-1x23) ?r50 0+1 ?r48 0+1 r27+2+0 ?1 0+1 ?l12@0 0+1 ?r43 0+1 ?r48 0+1 l8@0+7+0"
