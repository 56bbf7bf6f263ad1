proof-manifest:
  format: 1
  contract: modification_limits
  parties:
    - name: authority
      legal-name: "Lakeside County"
    - name: counsel
      legal-name: "Lakeside County Legal Office"
    - name: supplier
      legal-name: "Clearwell Services Oy"
  source-sha256: d59cb392d7bd94b42b26168c63eba9a11568e51531733fb30f731e015dbc093f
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
      summary: "place invariants; 2 pools, 2 boundary accounts"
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
      summary: "1 invariant, 1 possible"
    - property: dead-joins
      verdict: PROVEN
      summary: "1 join, reachable"
    - property: dead-branches
      verdict: PROVEN
      summary: "5 events, all reachable"
    - property: fragment-exits
      verdict: PROVEN
      summary: "no exit from the bounded linear fragment"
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
      statement: "budget <= 4_680_000 EUR"
      verdict: PROVEN
      method: invariant
      invariants: [4, 5, 6, 7]
    - id: pool-safety/proposed/floor
      statement: "proposed >= 0 EUR"
      verdict: PROVEN
      method: invariant
      invariants: [8]
    - id: pool-safety/proposed/capacity
      statement: "proposed <= 900_000 EUR"
      verdict: PROVEN
      method: invariant
      invariants: [5]
    - id: pool-safety/notices
      statement: "count(notices) <= 3"
      verdict: PROVEN
      method: invariant
      invariants: [9]
    - id: ceiling-safety/worst_case
      statement: "supplier_bank <= 260% of original_value"
      prose: "Clause 12.1: whatever is changed, the price stays within 260% of the original value."
      verdict: PROVEN
      method: invariant
      invariants: [5, 6, 10]
    - id: range-safety/small_change/set-bb658a
      statement: "set small_changes = small_changes + amount"
      verdict: PROVEN
      method: invariant
    - id: range-safety/small_change/amount-7eca28
      statement: "move amount from treasury to budget"
      verdict: PROVEN
      method: invariant
    - id: range-safety/propose/amount-a71228
      statement: "move amount from treasury to proposed"
      verdict: PROVEN
      method: invariant
    - id: range-safety/invoice/amount-9549e7
      statement: "move amount from budget to supplier_bank"
      verdict: PROVEN
      method: invariant
    - id: range-safety/large_change/set-b96d8b
      statement: "set large_changes = large_changes + 1"
      verdict: PROVEN
      method: invariant
      invariants: [11, 12, 13]
    - id: range-safety/large_change/amount-64480f
      statement: "move proposed from proposed to budget"
      verdict: PROVEN
      method: invariant
    - id: claims/quiet_growth
      statement: "large_changes == 0 implies supplier_bank <= 110% of original_value"
      prose: "Clause 12.2: until a large change is agreed, the price grows by at most a tenth."
      verdict: PROVEN
      method: invariant
      invariants: [5, 6, 14]
    - id: claims/more_than_doubled
      statement: "supplier_bank > 2 * original_value"
      verdict: PROVEN
      method: replay
    - id: dead-joins/large_change
      statement: "join large_change"
      verdict: PROVEN
      method: replay
    - id: dead-branches/small_change
      statement: "event small_change"
      prose: "Clause 12.3: small changes are added together, and stay below the threshold and within a tenth."
      verdict: PROVEN
      method: replay
    - id: dead-branches/propose
      statement: "event propose"
      prose: "Clause 12.4: an unforeseen need may add half the original value, three times at most, each with its own notice."
      verdict: PROVEN
      method: replay
    - id: dead-branches/counsel_clears
      statement: "event counsel_clears"
      verdict: PROVEN
      method: replay
    - id: dead-branches/supplier_agrees
      statement: "event supplier_agrees"
      verdict: PROVEN
      method: replay
    - id: dead-branches/invoice
      statement: "event invoice"
      verdict: PROVEN
      method: replay
  invariants:
    - "treasury + supplier_bank + budget + proposed <= 1_800_000 EUR"
    - "treasury + supplier_bank + budget + proposed >= 1_800_000 EUR"
    - "budget >= 0 EUR"
    - "budget <= 4_680_000 EUR"
    - "proposed <= 900_000 EUR"
    - "supplier_bank + budget <= 900_000 EUR * large_changes + small_changes + 1_800_000 EUR"
    - "supplier_bank >= 0 EUR"
    - "proposed >= 0 EUR"
    - "count(notices) <= 3"
    - "supplier_bank <= 4_680_000 EUR"
    - "large_changes <= 2 or not (remembers(large_change, counsel_clears))"
    - "large_changes <= 2 or not (remembers(large_change, supplier_agrees))"
    - "proposed <= 0 EUR or large_changes + (if remembers(large_change, counsel_clears) then 1 else 0) <= 2 or remembers(large_change, counsel_clears)"
    - "supplier_bank <= 1_980_000 EUR or large_changes >= 1"
  effect-matrix:
    rows:
      - treasury
      - supplier_bank
      - budget
      - proposed
    columns:
      - "small_change.1: treasury -> budget => treasury -1, budget +1"
      - "propose.1: treasury -> proposed => treasury -1, proposed +1"
      - "invoice.1: budget -> supplier_bank => supplier_bank +1, budget -1"
      - "large_change.1: proposed -> budget => budget +1, proposed -1"
  source: |2+
    /// A cleaning contract that may be changed without a new tender, within two kinds of limit.
    contract modification_limits

    party authority "Lakeside County"
    party counsel "Lakeside County Legal Office"
    party supplier "Clearwell Services Oy"

    unit EUR decimals 2
    id NoticeNo
    const original_value = 1_800_000 EUR
    const tender_threshold = 216_000 EUR

    account treasury: EUR
    account supplier_bank: EUR
    pool budget: EUR = original_value capacity 4_680_000 EUR
    pool proposed: EUR capacity 50% of original_value
    register notices: NoticeNo capacity 3
    var small_changes: EUR[0 .. 180_000] = 0
    var large_changes: int[0 .. 3] = 0

    /// Clause 12.1: whatever is changed, the price stays within 260% of the original value.
    ceiling worst_case: supplier_bank <= 260% of original_value
    /// Clause 12.2: until a large change is agreed, the price grows by at most a tenth.
    invariant quiet_growth: large_changes == 0 implies supplier_bank <= 110% of original_value
    possible more_than_doubled: supplier_bank > 2 * original_value

    /// Clause 12.3: small changes are added together, and stay below the threshold and within a tenth.
    event small_change(amount: EUR[0.01 .. 216_000]) by authority {
      require small_changes + amount < tender_threshold else "a new tender is needed"
      require small_changes + amount <= 10% of original_value else "more than a tenth in all"
      set small_changes = small_changes + amount
      move amount from treasury to budget
    }

    /// Clause 12.4: an unforeseen need may add half the original value, three times at most, each with its own notice.
    event propose(notice: NoticeNo, amount: EUR[0.01 .. 900_000]) by authority {
      require proposed == 0 else "another change is pending"
      require large_changes < 3
      require notice not in notices and count(notices) < 3
      append notice to notices
      move amount from treasury to proposed
    }

    event counsel_clears by counsel { require proposed > 0 }
    event supplier_agrees by supplier { require proposed > 0 }

    join large_change when all of counsel_clears, supplier_agrees {
      set large_changes = large_changes + 1
      move proposed from proposed to budget
    }

    event invoice(amount: EUR[0.01 .. 2_000_000]) by supplier {
      require amount <= budget
      move amount from budget to supplier_bank
    }
  evidence:
    model-version: 1
    witnesses:
      - obligation: claims/more_than_doubled
        log:
          - '{"event": "small_change", "by": "authority", "args": {"amount": "180000.00"}}'
          - '{"event": "propose", "by": "authority", "args": {"notice": "noticeno-1", "amount": "900000.00"}}'
          - '{"event": "counsel_clears", "by": "counsel"}'
          - '{"event": "supplier_agrees", "by": "supplier"}'
          - '{"event": "invoice", "by": "supplier", "args": {"amount": "2000000.00"}}'
          - '{"event": "propose", "by": "authority", "args": {"notice": "noticeno-2", "amount": "900000.00"}}'
          - '{"event": "counsel_clears", "by": "counsel"}'
          - '{"event": "supplier_agrees", "by": "supplier"}'
          - '{"event": "invoice", "by": "supplier", "args": {"amount": "1780000.00"}}'
      - obligation: dead-joins/large_change
        log:
          - '{"event": "propose", "by": "authority", "args": {"notice": "noticeno-1", "amount": "900000.00"}}'
          - '{"event": "counsel_clears", "by": "counsel"}'
          - '{"event": "supplier_agrees", "by": "supplier"}'
      - obligation: dead-branches/small_change
        log:
          - '{"event": "small_change", "by": "authority", "args": {"amount": "30.00"}}'
      - obligation: dead-branches/propose
        log:
          - '{"event": "propose", "by": "authority", "args": {"notice": "noticeno-1", "amount": "900000.00"}}'
      - obligation: dead-branches/counsel_clears
        log:
          - '{"event": "propose", "by": "authority", "args": {"notice": "noticeno-1", "amount": "900000.00"}}'
          - '{"event": "counsel_clears", "by": "counsel"}'
      - obligation: dead-branches/supplier_agrees
        log:
          - '{"event": "propose", "by": "authority", "args": {"notice": "noticeno-1", "amount": "900000.00"}}'
          - '{"event": "supplier_agrees", "by": "supplier"}'
      - obligation: dead-branches/invoice
        log:
          - '{"event": "invoice", "by": "supplier", "args": {"amount": "800.00"}}'
    certificates:
      - from: first-state
        model-sha256: "59776d7c30bcbffe5ad4f0186a43672e0a9bfc2536fcea9e3a3b2b61952c8bb8"
        steps:
          - "lemma (180000000-1x0-1x1-1x2-1x3)"
          - "lemma (-180000000+1x0+1x1+1x2+1x3)"
          - "lemma (0+1x2)"
          - "rule 1 r0+0+l2"
          - "rule 3 (-1+1x3-1x10) r0+l2+1+0 ?r6 0+1 ?r4 0+1 l2+3+0"
          - "rule 4 (-1+1x3-1x10) r0+l2+1+0 ?r6 0+1 ?r4 0+1 l2+3+0"
          - "rule 5 0+r2"
          - "lemma (468000000-1x2)"
          - "rule 1 0+l10+90000000*g3+l9+r3"
          - "rule 3 (0-1x9) ?r1 ?r5 l5+90000000*1+0+l10+g1+l9+3 0+2 0+1 ?r3 0+1 0+2+l10+g1+l9+90000000*g3"
          - "rule 4 (0-1x8) ?r1 ?r5 l5+90000000*1+0+l10+g1+l9+3 0+2 0+1 ?r3 0+1 0+2+l10+g1+l9+90000000*g3"
          - "rule 5 l3+0+r0"
          - "lemma (0+1x3)"
          - "rule 2 r5+r8+0"
          - "rule 3 ?r5 0+1 ?r3 0+1 r0+0+2"
          - "rule 4 ?r5 0+1 ?r3 0+1 r0+0+2"
          - "lemma (90000000-1x3)"
          - "rule 2 r7+0+r6"
          - "rule 3 ?r6 0+1 ?r4 0+1 0+2+l5"
          - "rule 4 ?r6 0+1 ?r4 0+1 0+2+l5"
          - "lemma (3-1x7)"
          - "rule 2 r1+0+r11"
          - "lemma (468000000-1x1)"
          - "rule 5 0+90000000*g3+g1+l9+r2"
          - "lemma (198000000-1x1|-1+1x5)"
          - "rule 3 ?l8 0+2 0+1+g9"
          - "rule 4 ?l8 0+2 0+1+g7"
          - "rule 5 r2+90000000*0+g1+l9+1"
          - "lemma (180000000-1x1-1x2+1x4+90000000x5)"
          - "rule 3 (0-1x9) ?r5 l5+90000000*1+2+l9+0 0+1 ?r3 0+1 90000000*g9+2+l9+0"
          - "rule 4 (0-1x8|-1-1x3+1x10) l5+0+2+l9+90000000*1 (-1+1x10) 90000000*g7+0+l9+2 ?r3 ?r5 ?3 0+2 0+1 0+1 0+1"
          - "lemma (0+1x1)"
          - "rule 5 r0+l10+0"
          - "lemma (2-1x5|0-1x8)"
          - "rule 3 (-3+1x5) 1+2+0 ?l11 0+1 ?l13 0+r0 3+4+g7+0 0+1"
          - "rule 4 0"
          - "lemma (2-1x5|0-1x9)"
          - "rule 3 0"
          - "rule 4 ?l13 0+r0 0+2 0+1"
          - "lemma (0-1x3|2-1x5-1x8|-1+1x8)"
          - "rule 2 0+1+r9"
          - "rule 3 ?r6 0+3 0+1"
          - "rule 4 ?r6 0+3 ?l13 0+r0 0+3 0+1"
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
          - "hit 0 0+r3"
          - "target 8"
          - "target 9"
          - "target 10"
          - "target 11"
          - "hit 0 ?l12 0+2 0+1"
          - "hit 1 ?l11 0+2 0+1"
          - "target 12"
          - "hit 0 1+r0"
          - "hit 1 1+r0"
          - "target 13"
          - "hit 0 ?l8 0+2 0+1"
