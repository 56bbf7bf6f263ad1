proof-manifest:
  format: 1
  contract: workshop_lease
  parties:
    - name: landlord
      legal-name: "Saltmarsh Yard Estates"
    - name: tenant
      legal-name: "Pike and Ember Ceramics"
  source-sha256: "40c568e1a9866eb37b224033c7f3602a527c62fabdb872944cf2cdc3b532780b"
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
      summary: "place invariants; 1 pool, 3 boundary accounts"
    - property: pool-safety
      verdict: PROVEN
      summary: "invariant method"
    - property: ceiling-safety
      verdict: PROVEN
      summary: "no ceiling declared"
    - property: range-safety
      verdict: PROVEN
      summary: "no negative amount, no value out of range, no division by zero"
    - property: claims
      verdict: PROVEN
      summary: "2 invariants, 4 ensures, 1 possible"
    - property: dead-joins
      verdict: PROVEN
      summary: "no join declared"
    - property: dead-branches
      verdict: PROVEN
      summary: "3 events, 1 schedule, 1 action and 1 branch, all reachable"
    - property: fragment-exits
      verdict: PROVEN
      summary: "no exit from the bounded linear fragment"
  obligations:
    - id: conservation/EUR
      statement: "pools and accounts keep their total of EUR"
      verdict: PROVEN
      method: invariant
      invariants: [1, 2]
    - id: pool-safety/advance/floor
      statement: "advance >= 0 EUR"
      verdict: PROVEN
      method: invariant
      invariants: [3]
    - id: pool-safety/advance/capacity
      statement: "advance <= 7_920 EUR"
      verdict: PROVEN
      method: invariant
      invariants: [4]
    - id: range-safety/pay_ahead/amount-792934
      statement: "move amount from tenant_bank to advance"
      verdict: PROVEN
      method: invariant
    - id: range-safety/recharge_repair/argument-e85c33
      statement: cost
      verdict: PROVEN
      method: invariant
    - id: range-safety/recharge_repair/charge/amount-047116
      statement: "move covered from advance to landlord_bank"
      verdict: PROVEN
      method: invariant
      invariants: [3]
    - id: range-safety/recharge_repair/charge/amount-f6e4f5
      statement: "move amount - covered from guarantor_bank to landlord_bank"
      verdict: PROVEN
      method: invariant
    - id: range-safety/review/set-67f340
      statement: "set rent = min(top_rent, rent + in_tens(max(index, 0) of first_rent))"
      verdict: PROVEN
      method: invariant
    - id: range-safety/rent_day/argument-ed0026
      statement: rent
      verdict: PROVEN
      method: invariant
    - id: range-safety/rent_day/argument-0978fc
      statement: service_fee
      verdict: PROVEN
      method: invariant
    - id: range-safety/rent_day/charge/amount-047116
      statement: "move covered from advance to landlord_bank"
      verdict: PROVEN
      method: invariant
      invariants: [3]
    - id: range-safety/rent_day/charge/amount-f6e4f5
      statement: "move amount - covered from guarantor_bank to landlord_bank"
      verdict: PROVEN
      method: invariant
    - id: claims/rent_never_falls
      statement: "rent >= old(rent)"
      prose: "Clause 4.2: a review never lowers the rent, and never adds more than 150 euros."
      verdict: PROVEN
      method: invariant
    - id: claims/small_steps
      statement: "rent <= old(rent) + 150 EUR"
      verdict: PROVEN
      method: invariant
    - id: claims/second_rise
      statement: "rent > first_rent + 150 EUR"
      verdict: PROVEN
      method: replay
    - id: claims/recharge_repair/charge/ensures-27a15a
      statement: "ensures landlord_bank == old(landlord_bank) + amount"
      verdict: PROVEN
      method: invariant
    - id: claims/review/ensures-3532bb
      statement: "ensures next_review > now"
      verdict: PROVEN
      method: invariant
    - id: claims/rent_day/ensures-c81a60
      statement: "ensures landlord_bank == old(landlord_bank) + rent + service_fee"
      verdict: PROVEN
      method: invariant
    - id: claims/rent_day/charge/ensures-27a15a
      statement: "ensures landlord_bank == old(landlord_bank) + amount"
      verdict: PROVEN
      method: invariant
    - id: dead-branches/pay_ahead
      statement: "event pay_ahead"
      verdict: PROVEN
      method: replay
    - id: dead-branches/recharge_repair
      statement: "event recharge_repair"
      verdict: PROVEN
      method: replay
    - id: dead-branches/review
      statement: "event review"
      prose: "Clause 4.1: at most every six months, the rent rises by the index's share of the first rent."
      verdict: PROVEN
      method: replay
    - id: dead-branches/rent_day
      statement: "schedule rent_day"
      verdict: PROVEN
      method: replay
    - id: dead-branches/charge
      statement: "action charge"
      verdict: PROVEN
      method: replay
    - id: dead-branches/charge/then-296d57
      statement: "if covered < amount"
      verdict: PROVEN
      method: replay
  invariants:
    - "tenant_bank + guarantor_bank + landlord_bank + advance <= 0 EUR"
    - "tenant_bank + guarantor_bank + landlord_bank + advance >= 0 EUR"
    - "advance >= 0 EUR"
    - "advance <= 7_920 EUR"
  effect-matrix:
    rows:
      - tenant_bank
      - guarantor_bank
      - landlord_bank
      - advance
    columns:
      - "pay_ahead.1: tenant_bank -> advance => tenant_bank -1, advance +1"
      - "charge.1: advance -> landlord_bank => landlord_bank +1, advance -1"
      - "charge.2: guarantor_bank -> landlord_bank => guarantor_bank -1, landlord_bank +1"
  source: |2+
    // expect dead-branches/charge PROVEN
    /// A lease with upward-only reviews. A guarantor covers whatever the tenant has not paid in advance.
    contract workshop_lease
    term 2027-03-15 .. 2028-09-30

    party landlord "Saltmarsh Yard Estates"
    party tenant "Pike and Ember Ceramics"

    unit EUR decimals 2
    const first_rent = 2_400 EUR
    const top_rent = 110% of first_rent
    const most_ahead = 3 * top_rent
    const service_fee = 180 EUR
    const largest_rise = 6%

    account tenant_bank: EUR
    account guarantor_bank: EUR
    account landlord_bank: EUR
    pool advance: EUR capacity most_ahead
    var rent: EUR[first_rent .. top_rent] = first_rent
    var next_review: date = 2027-06-01

    /// Clause 4.2: a review never lowers the rent, and never adds more than 150 euros.
    invariant rent_never_falls: rent >= old(rent)
    invariant small_steps: rent <= old(rent) + 150 EUR
    possible second_rise: rent > first_rent + 150 EUR

    fn in_tens(amount: exact EUR) -> EUR { return round_up(amount, 10 EUR) }

    action charge(amount: EUR[0 .. top_rent]) {
      let covered = min(amount, advance)
      move covered from advance to landlord_bank
      if covered < amount { move amount - covered from guarantor_bank to landlord_bank }
      ensures landlord_bank == old(landlord_bank) + amount
    }

    event pay_ahead(amount: EUR[0.01 .. most_ahead]) by tenant {
      require advance + amount <= most_ahead
      move amount from tenant_bank to advance
    }

    schedule rent_day every month from 2027-04-01 {
      do charge(rent)
      do charge(service_fee)
      ensures landlord_bank == old(landlord_bank) + rent + service_fee
    }

    event recharge_repair(cost: EUR[0.01 .. 500]) by landlord { do charge(cost) }

    /// Clause 4.1: at most every six months, the rent rises by the index's share of the first rent.
    event review(index: percent[-10 .. largest_rise]) by landlord {
      require now >= next_review
      set rent = min(top_rent, rent + in_tens(max(index, 0) of first_rent))
      set next_review = add_months(now, 6)
      ensures next_review > now
    }
  evidence:
    model-version: 1
    witnesses:
      - obligation: claims/second_rise
        log:
          - '{"event": "pay_ahead", "by": "tenant", "date": "2027-06-01", "args": {"amount": "2220.00"}}'
          - '{"event": "recharge_repair", "by": "landlord", "date": "2027-06-01", "args": {"cost": "500.00"}}'
          - '{"event": "review", "by": "landlord", "date": "2027-06-01", "args": {"index": "6.00"}}'
          - '{"event": "pay_ahead", "by": "tenant", "date": "2027-10-02", "args": {"amount": "7920.00"}}'
          - '{"event": "pay_ahead", "by": "tenant", "date": "2028-05-14", "args": {"amount": "0.02"}}'
          - '{"event": "review", "by": "landlord", "date": "2028-06-01", "args": {"index": "6.00"}}'
      - obligation: dead-branches/pay_ahead
        log:
          - '{"event": "pay_ahead", "by": "tenant", "date": "2027-03-15", "args": {"amount": "7000.00"}}'
      - obligation: dead-branches/recharge_repair
        log:
          - '{"event": "recharge_repair", "by": "landlord", "date": "2027-03-15", "args": {"cost": "500.00"}}'
      - obligation: dead-branches/review
        log:
          - '{"event": "pay_ahead", "by": "tenant", "date": "2027-04-01", "args": {"amount": "0.02"}, "repeat": 2}'
          - '{"event": "pay_ahead", "by": "tenant", "date": "2027-04-01", "args": {"amount": "762.23"}, "repeat": 2}'
          - '{"event": "pay_ahead", "by": "tenant", "date": "2027-12-24", "args": {"amount": "762.23"}}'
          - '{"event": "review", "by": "landlord", "date": "2027-12-24", "args": {"index": "6.00"}}'
      - obligation: dead-branches/rent_day
        log:
          - '{"date": "2027-04-01"}'
      - obligation: dead-branches/charge
        log:
          - '{"date": "2027-04-01"}'
      - obligation: dead-branches/charge/then-296d57
        log:
          - '{"date": "2027-04-01"}'
    certificates:
      - from: first-state
        model-sha256: "32a9b5f4525f99b7bca877de293f7921f3dfddee37f7a4e12d74fdde2d961b0f"
        steps:
          - "lemma (0-1x0-1x1-1x2-1x3)"
          - "lemma (0+1x0+1x1+1x2+1x3)"
          - "lemma (0+1x3)"
          - "rule 1 r4+0+l2"
          - "rule 2 0+r8"
          - "rule 4 0+r33"
          - "lemma (792000-1x3)"
          - "rule 1 0+r6"
          - "rule 2 ?r9 0+1 r4+0+1+l3"
          - "rule 4 ?r34 0+1 l3+0+1+r23"
          - "target 0"
          - "hit 0 0+l0"
          - "hit 1 0+l1"
          - "target 1"
          - "hit 0 0+l2"
          - "target 2"
          - "hit 0 0+l3"
          - "target 3"
          - "target 4"
          - "target 5"
          - "hit 0 (-1+1x3-1x11) 1+l2+0 ?r9 0+1 r4+2+0"
          - "target 6"
          - "hit 0 0+r7"
          - "target 7"
          - "target 8"
          - "target 9"
          - "target 10"
          - "hit 0 (-1+1x3-1x10) 1+l2+0 ?r22 0+1 2+g0+0"
          - "hit 1 ?r34 1+0+r21 0+1"
          - "target 11"
          - "hit 0 0+r20"
          - "target 12"
          - "hit 0 (-1+1x4+1000x12-1x13) 1000*r11+1+0 ?r20 0+1 g1+2+0"
          - "target 13"
          - "hit 0 r19+0+1000*r12"
          - "target 15"
          - "hit 0 ?r15 ?r13 0+1 r7+0+2 0+1"
          - "hit 1 ?r16 ?r14 0+1 1+0+2 0+1"
          - "target 16"
          - "hit 0 0+r23"
          - "target 17"
          - "hit 0 r30+r39+0"
          - "hit 1 r31+r41+0"
          - "target 18"
          - "hit 0 ?r28 ?r26 0+1 r20+2+0 0+1"
          - "hit 1 ?r29 ?r27 0+1 1+2+0 0+1"
          - "hit 2 0+r39"
          - "hit 3 ?r38 0+1+r36 0+1"
