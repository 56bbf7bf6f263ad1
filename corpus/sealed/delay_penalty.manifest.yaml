proof-manifest:
  format: 1
  contract: delay_penalty
  parties:
    - name: buyer
      legal-name: "Highfell Grid Company"
    - name: seller
      legal-name: "Coilwright Transformers Inc."
    - name: rate_agent
      legal-name: "Meridian Clearing Bank"
  source-sha256: "22283d19236625a90e1ad990d6b4d83632394abbeee220761f53aad346a8e400"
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
      summary: "3 invariants, 2 ensures, 1 possible"
    - property: dead-joins
      verdict: PROVEN
      summary: "no join declared"
    - property: dead-branches
      verdict: PROVEN
      summary: "3 events and 1 branch, all reachable"
    - property: fragment-exits
      verdict: DECLARED
      summary: "penalty * hundred_euros is not linear"
  obligations:
    - id: conservation/USD
      statement: "pools and accounts keep their total of USD"
      verdict: PROVEN
      method: invariant
      invariants: [1, 2]
    - id: pool-safety/bond/floor
      statement: "bond >= 0 USD"
      verdict: PROVEN
      method: invariant
      invariants: [3]
    - id: pool-safety/bond/capacity
      statement: "bond <= 300_000 USD"
      verdict: PROVEN
      method: invariant
      invariants: [4]
    - id: ceiling-safety/capped
      statement: "penalty <= 55% of goods_value"
      verdict: PROVEN
      method: invariant
      invariants: [5]
    - id: range-safety/confirm_delivery/set-4b80df
      statement: "set penalty = penalty_after(now - delivery_date)"
      verdict: PROVEN
      method: invariant
    - id: range-safety/terminate/set-4b80df
      statement: "set penalty = penalty_after(now - delivery_date)"
      verdict: PROVEN
      method: invariant
    - id: range-safety/settle/amount-a8e30b
      statement: "move max(0, min(converted, bond)) from bond to buyer_bank"
      verdict: PROVEN
      method: invariant
    - id: range-safety/settle/amount-4d5168
      statement: "move bond from bond to seller_bank"
      verdict: PROVEN
      method: invariant
      invariants: [3]
    - id: claims/on_time_is_free
      statement: "ended_on <= delivery_date implies buyer_bank == 0"
      prose: "Clause 9.2: a seller who is on time loses nothing."
      verdict: PROVEN
      method: invariant
      invariants: [6, 7, 8, 9]
    - id: claims/termination_at_the_cap
      statement: "stage == terminated implies penalty == 55% of goods_value"
      prose: "Clause 9.3: by the time the buyer may terminate, the whole penalty is owed."
      verdict: PROVEN
      method: invariant
      invariants: [5, 10]
    - id: claims/bond_returned
      statement: "stage == settled implies buyer_bank + seller_bank == bond_amount"
      verdict: PROVEN
      method: invariant
      invariants: [1, 2, 3, 11]
    - id: claims/one_day_counts_as_two
      statement: "ended_on == delivery_date + 1 days and penalty == 10.5% of goods_value"
      verdict: PROVEN
      method: replay
    - id: claims/confirm_delivery/penalty_after/ensures-336b85
      statement: "ensures result >= 0"
      verdict: PROVEN
      method: invariant
    - id: claims/terminate/penalty_after/ensures-336b85
      statement: "ensures result >= 0"
      verdict: PROVEN
      method: invariant
    - id: dead-branches/confirm_delivery
      statement: "event confirm_delivery"
      verdict: PROVEN
      method: replay
    - id: dead-branches/terminate
      statement: "event terminate"
      verdict: PROVEN
      method: replay
    - id: dead-branches/settle
      statement: "event settle"
      prose: "Clause 9.4: the agent quotes the dollars that 100 euros buy. The bond is the buyer's only recourse."
      verdict: PROVEN
      method: replay
    - id: dead-branches/settle/then-a6cb0b
      statement: "if penalty > 0"
      verdict: PROVEN
      method: replay
    - id: fragment-exits/settle/nonlinear-7cfe1d
      statement: "penalty * hundred_euros is not linear"
      verdict: DECLARED
      method: static
  invariants:
    - "buyer_bank + seller_bank + bond <= 300_000 USD"
    - "buyer_bank + seller_bank + bond >= 300_000 USD"
    - "bond >= 0 USD"
    - "bond <= 300_000 USD"
    - "penalty <= 212_547.50 EUR"
    - "buyer_bank <= 0 USD or ended_on >= 2027-07-01"
    - "buyer_bank >= 0 USD or ended_on >= 2027-07-01"
    - "ended_on <= now"
    - "ended_on >= 2027-07-01 or penalty <= 1_932.24 EUR"
    - "stage == awaited or stage == delivered or stage == settled or penalty >= 212_547.50 EUR"
    - "buyer_bank + seller_bank >= 300_000 USD or stage != settled"
  effect-matrix:
    rows:
      - buyer_bank
      - seller_bank
      - bond
    columns:
      - "settle.1: bond -> buyer_bank => buyer_bank +1, bond -1"
      - "settle.2: bond -> seller_bank => seller_bank +1, bond -1"
  source: |2+
    // expect fragment-exits DECLARED
    /// A transformer valued in euros. The penalty for delay is paid in dollars, out of a bond.
    contract delay_penalty
    term 2027-01-01 .. 2027-12-31

    party buyer "Highfell Grid Company"
    party seller "Coilwright Transformers Inc."
    party rate_agent "Meridian Clearing Bank"

    unit EUR decimals 2
    unit USD decimals 2
    enum Stage { awaited, delivered, terminated, settled }
    const goods_value = 386_450 EUR
    const delivery_date = 2027-06-30
    const bond_amount = 300_000 USD

    account buyer_bank: USD
    account seller_bank: USD
    pool bond: USD = bond_amount capacity bond_amount
    var stage: Stage = awaited
    var ended_on: date = 2027-01-01
    var penalty: EUR[0 .. 386_450] = 0

    /// Clause 9.1: 10.5% for each two days begun, and 55% at most.
    fn penalty_after(late: days) -> EUR {
      let periods = round_up(max(late, 0) / 2 days)
      ensures result >= 0
      return round_half_up(min(periods * 10.5%, 55%) of goods_value)
    }

    ceiling capped: penalty <= 55% of goods_value
    /// Clause 9.2: a seller who is on time loses nothing.
    invariant on_time_is_free: ended_on <= delivery_date implies buyer_bank == 0
    /// Clause 9.3: by the time the buyer may terminate, the whole penalty is owed.
    invariant termination_at_the_cap: stage == terminated implies penalty == 55% of goods_value
    invariant bond_returned: stage == settled implies buyer_bank + seller_bank == bond_amount
    possible one_day_counts_as_two: ended_on == delivery_date + 1 days and penalty == 10.5% of goods_value

    event confirm_delivery by buyer {
      require stage == awaited
      set penalty = penalty_after(now - delivery_date)
      set ended_on = now
      set stage = delivered
    }

    event terminate by buyer {
      require stage == awaited and now > delivery_date + 15 days
      set penalty = penalty_after(now - delivery_date)
      set ended_on = now
      set stage = terminated
    }

    /// Clause 9.4: the agent quotes the dollars that 100 euros buy. The bond is the buyer's only recourse.
    event settle(hundred_euros: USD[50 .. 200]) by rate_agent {
      require stage == delivered or stage == terminated
      if penalty > 0 {
        let converted = round_half_even(penalty * hundred_euros / 100 EUR)
        move max(0, min(converted, bond)) from bond to buyer_bank
      }
      move bond from bond to seller_bank
      set stage = settled
    }
  evidence:
    model-version: 1
    witnesses:
      - obligation: claims/one_day_counts_as_two
        log:
          - '{"event": "confirm_delivery", "by": "buyer", "date": "2027-07-01"}'
      - obligation: dead-branches/confirm_delivery
        log:
          - '{"event": "confirm_delivery", "by": "buyer", "date": "2027-01-01"}'
      - obligation: dead-branches/terminate
        log:
          - '{"event": "terminate", "by": "buyer", "date": "2027-12-31"}'
      - obligation: dead-branches/settle
        log:
          - '{"event": "confirm_delivery", "by": "buyer", "date": "2027-01-01"}'
          - '{"event": "settle", "by": "rate_agent", "date": "2027-01-01", "args": {"hundred_euros": "200.00"}}'
      - obligation: dead-branches/settle/then-a6cb0b
        log:
          - '{"event": "terminate", "by": "buyer", "date": "2027-12-31"}'
          - '{"event": "settle", "by": "rate_agent", "date": "2027-12-31", "args": {"hundred_euros": "200.00"}}'
    certificates:
      - from: first-state
        model-sha256: "1a20807f38288ae8dc5186a6ffff9fc5e20f6255f53360c6e413b46c3baf3a1b"
        steps:
          - "lemma (30000000-1x0-1x1-1x2)"
          - "lemma (0-1x0|-21000+1x4)"
          - "rule 1 ?l1 0+2 1+r2+0+l9"
          - "rule 2 0+r4"
          - "rule 3 ?l1 ?l10 0+2 ?r43 0+1 0+2+4 0+1"
          - "lemma (-30000000+1x0+1x1+1x2)"
          - "lemma (0+1x0|-21000+1x4)"
          - "rule 1 ?l3 0+2 1+r2+0+l9"
          - "rule 2 0+r4"
          - "rule 3 ?l3 r41+2+0 0+1"
          - "lemma (0+1x2)"
          - "rule 3 0"
          - "lemma (30000000-1x2)"
          - "rule 3 0"
          - "lemma (21254750-1x5)"
          - "rule 1 0+r15"
          - "rule 2 0+r16"
          - "lemma (1-1x3|-3+1x3|-21254750+1x5)"
          - "rule 1 2"
          - "rule 2 ?r18 21*r4+21*r7+21*r13+2*0+2*1 0+1"
          - "rule 3 1"
          - "lemma (-30000000+1x0+1x1|2-1x3)"
          - "rule 1 0"
          - "rule 2 0"
          - "rule 3 1+l2"
          - "lemma (0-1x4+1x6)"
          - "rule 1 0"
          - "rule 2 0"
          - "rule 3 0+l9+r2"
          - "lemma (-21000+1x4|193224-1x5)"
          - "rule 1 (0-1x8) ?r7 3+0+1 0+1 ?r13 0+1 21*0+2*2+2*r16+21*1"
          - "rule 2 1+r4"
          - "target 0"
          - "hit 0 0+l0"
          - "hit 1 0+l2"
          - "target 1"
          - "hit 0 1+l4"
          - "target 2"
          - "hit 0 1+l5"
          - "target 3"
          - "hit 0 1+l6"
          - "target 4"
          - "target 5"
          - "target 6"
          - "target 7"
          - "hit 0 (-1-1x12+1x13) r35+r44+1+0 ?r40 0+1 l4+r44+2+0"
          - "target 8"
          - "hit 0 ?l1 0+2 0+1"
          - "hit 1 ?l3 0+2 0+1"
          - "target 9"
          - "hit 0 1+l6"
          - "hit 1 ?l7 0+4 0+3 0+2"
          - "target 10"
          - "hit 0 l0+1+l4"
          - "hit 1 ?l8 0+2 0+1"
          - "target 12"
          - "target 13"
