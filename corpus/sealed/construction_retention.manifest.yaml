proof-manifest:
  format: 1
  contract: construction_retention
  parties:
    - name: employer
      legal-name: "Vestmark School Board"
    - name: engineer
      legal-name: "Plumbline Consulting AS"
    - name: contractor
      legal-name: "Granite Row Builders AS"
  source-sha256: ac5677ecc523393dcf4f7ecfd477052d591c35aefff595b5a40db7720afdc69e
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
      summary: "place invariants; 2 pools, 3 boundary accounts"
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
      summary: "no join declared"
    - property: dead-branches
      verdict: PROVEN
      summary: "5 events, all reachable"
    - property: fragment-exits
      verdict: PROVEN
      summary: "no exit from the bounded linear fragment"
  obligations:
    - id: conservation/NOK
      statement: "pools and accounts keep their total of NOK"
      verdict: PROVEN
      method: invariant
      invariants: [1, 2]
    - id: pool-safety/unearned/floor
      statement: "unearned >= 0 NOK"
      verdict: PROVEN
      method: invariant
      invariants: [3]
    - id: pool-safety/unearned/capacity
      statement: "unearned <= 6_534_000 NOK"
      verdict: PROVEN
      method: invariant
      invariants: [4, 5, 6]
    - id: pool-safety/retention/floor
      statement: "retention >= 0 NOK"
      verdict: PROVEN
      method: invariant
      invariants: [7]
    - id: pool-safety/retention/capacity
      statement: "retention <= 285_200 NOK"
      verdict: PROVEN
      method: invariant
      invariants: [8]
    - id: pool-safety/certificates
      statement: "count(certificates) <= 120"
      verdict: PROVEN
      method: invariant
      invariants: [9]
    - id: ceiling-safety/total_cost
      statement: "contractor_bank + repairs <= varied_limit"
      prose: "Clause 14.1: the works never cost more than the varied price."
      verdict: PROVEN
      method: invariant
      invariants: [1, 3, 5, 7, 10, 11]
    - id: ceiling-safety/cash_flow
      statement: "90% of outflow(unearned) <= contractor_bank"
      prose: "Clause 14.2: the contractor always has at least 90% of what is certified."
      verdict: PROVEN
      method: invariant
      invariants: [12]
    - id: ceiling-safety/repairs_at_contractors_cost
      statement: "repairs <= 50% of retention_limit"
      prose: "Clause 14.9: after taking over, at most half the limit is at stake, and in the end nothing is held."
      verdict: PROVEN
      method: invariant
      invariants: [7, 13, 14, 15, 16]
    - id: range-safety/vary/amount-e1df89
      statement: "move amount from employer_bank to unearned"
      verdict: PROVEN
      method: invariant
    - id: range-safety/certify/amount-a6942e
      statement: "let funds = take amount from unearned"
      verdict: PROVEN
      method: invariant
    - id: range-safety/certify/split-6c4d8a
      statement: "let held, due = split funds at min(round_down(10% of amount), retention_limit - retention)"
      verdict: PROVEN
      method: invariant
      invariants: [8]
    - id: range-safety/take_over/amount-5d4a87
      statement: "move round_up(50% of retention) from retention to contractor_bank"
      verdict: PROVEN
      method: invariant
      invariants: [7]
    - id: range-safety/repair/amount-8c8c61
      statement: "move cost from retention to repairs"
      verdict: PROVEN
      method: invariant
    - id: range-safety/discharge/amount-57293c
      statement: "move retention from retention to contractor_bank"
      verdict: PROVEN
      method: invariant
      invariants: [7]
    - id: claims/all_released
      statement: "phase == discharged implies retention == 0"
      verdict: PROVEN
      method: invariant
      invariants: [7, 17]
    - id: claims/paid_in_full
      statement: "phase == discharged and contractor_bank == varied_limit"
      verdict: PROVEN
      method: replay
    - id: dead-branches/vary
      statement: "event vary"
      verdict: PROVEN
      method: replay
    - id: dead-branches/certify
      statement: "event certify"
      verdict: PROVEN
      method: replay
    - id: dead-branches/take_over
      statement: "event take_over"
      prose: "Clause 14.9: half is released on taking over, and the rest a year later."
      verdict: PROVEN
      method: replay
    - id: dead-branches/repair
      statement: "event repair"
      verdict: PROVEN
      method: replay
    - id: dead-branches/discharge
      statement: "event discharge"
      verdict: PROVEN
      method: replay
  invariants:
    - "employer_bank + contractor_bank + repairs + unearned + retention <= 5_704_000 NOK"
    - "employer_bank + contractor_bank + repairs + unearned + retention >= 5_704_000 NOK"
    - "unearned >= 0 NOK"
    - "unearned <= 6_534_000 NOK"
    - "employer_bank + inflow(unearned) >= 0 NOK"
    - "employer_bank + unearned + outflow(unearned) <= 5_704_000 NOK"
    - "retention >= 0 NOK"
    - "retention <= 285_200 NOK"
    - "count(certificates) <= 120"
    - "contractor_bank + repairs <= 6_534_000 NOK"
    - "inflow(unearned) <= 830_000 NOK"
    - "9 * outflow(unearned) <= 10 * contractor_bank"
    - "repairs <= 142_600 NOK"
    - "repairs + retention <= 142_600 NOK or phase == building"
    - "2 * repairs + retention <= 285_200.01 NOK"
    - "repairs <= 0 NOK or phase != building"
    - "retention <= 0 NOK or phase != discharged"
  effect-matrix:
    rows:
      - employer_bank
      - contractor_bank
      - repairs
      - unearned
      - retention
    columns:
      - "vary.1: employer_bank -> unearned => employer_bank -1, unearned +1"
      - "certify.1: unearned -> retention => unearned -1, retention +1"
      - "certify.2: unearned -> contractor_bank => contractor_bank +1, unearned -1"
      - "take_over.1: retention -> contractor_bank => contractor_bank +1, retention -1"
      - "repair.1: retention -> repairs => repairs +1, retention -1"
      - "discharge.1: retention -> contractor_bank => contractor_bank +1, retention -1"
  source: |2+
    /// A school extension. A tenth of each certificate is held back, up to 5% of the original price.
    contract construction_retention
    term 2027-02-01 .. 2030-12-31

    party employer "Vestmark School Board"
    party engineer "Plumbline Consulting AS"
    party contractor "Granite Row Builders AS"

    unit NOK decimals 2
    id CertificateNo
    enum Phase { building, defects_period, discharged }
    const original_price = 5_704_000 NOK
    const varied_limit = 6_534_000 NOK
    /// Clause 14.3: variations do not raise the limit of retention.
    const retention_limit = 5% of original_price

    account employer_bank: NOK
    account contractor_bank: NOK
    account repairs: NOK
    pool unearned: NOK = original_price capacity varied_limit
    pool retention: NOK capacity retention_limit
    register certificates: CertificateNo capacity 120
    var phase: Phase = building
    var defects_end: date = 2030-12-31

    /// Clause 14.1: the works never cost more than the varied price.
    ceiling total_cost: contractor_bank + repairs <= varied_limit
    /// Clause 14.2: the contractor always has at least 90% of what is certified.
    ceiling cash_flow: 90% of outflow(unearned) <= contractor_bank
    /// Clause 14.9: after taking over, at most half the limit is at stake, and in the end nothing is held.
    ceiling repairs_at_contractors_cost: repairs <= 50% of retention_limit
    invariant all_released: phase == discharged implies retention == 0
    possible paid_in_full: phase == discharged and contractor_bank == varied_limit

    event vary(amount: NOK[0.01 .. 830_000]) by employer {
      require phase == building
      require original_price + inflow(unearned) + amount <= varied_limit else "beyond the approved variations"
      move amount from employer_bank to unearned
    }

    event certify(no: CertificateNo, amount: NOK[0.01 .. 6_534_000]) by engineer {
      require phase == building
      require no not in certificates else "this certificate is already paid"
      require count(certificates) < 120
      require amount <= unearned else "more than the remaining price"
      append no to certificates
      let funds = take amount from unearned
      let held, due = split funds at min(round_down(10% of amount), retention_limit - retention)
      give held to retention
      give due to contractor_bank
    }

    /// Clause 14.9: half is released on taking over, and the rest a year later.
    event take_over by engineer {
      require phase == building and now <= 2029-12-01
      move round_up(50% of retention) from retention to contractor_bank
      set phase = defects_period
      set defects_end = now + 365 days
    }

    event repair(cost: NOK[0.01 .. 285_200]) by engineer {
      require phase == defects_period and now <= defects_end
      require cost <= retention
      move cost from retention to repairs
    }

    event discharge by contractor, engineer {
      require phase == defects_period and now > defects_end else "the defects period is still running"
      move retention from retention to contractor_bank
      set phase = discharged
    }
  evidence:
    model-version: 1
    witnesses:
      - obligation: claims/paid_in_full
        log:
          - '{"event": "vary", "by": "employer", "date": "2027-02-01", "args": {"amount": "830000.00"}}'
          - '{"event": "certify", "by": "engineer", "date": "2027-02-01", "args": {"no": "certificateno-1", "amount": "6534000.00"}}'
          - '{"event": "take_over", "by": "engineer", "date": "2027-02-01"}'
          - '{"event": "discharge", "by": "engineer", "date": "2028-03-22"}'
      - obligation: dead-branches/vary
        log:
          - '{"event": "vary", "by": "employer", "date": "2027-02-01", "args": {"amount": "800000.00"}}'
      - obligation: dead-branches/certify
        log:
          - '{"event": "certify", "by": "engineer", "date": "2027-02-01", "args": {"no": "certificateno-1", "amount": "1000000.00"}}'
      - obligation: dead-branches/take_over
        log:
          - '{"event": "take_over", "by": "engineer", "date": "2027-02-01"}'
      - obligation: dead-branches/repair
        log:
          - '{"event": "certify", "by": "engineer", "date": "2027-02-01", "args": {"no": "certificateno-1", "amount": "5000000.00"}}'
          - '{"event": "take_over", "by": "engineer", "date": "2027-02-01"}'
          - '{"event": "repair", "by": "engineer", "date": "2027-02-01", "args": {"cost": "100000.00"}}'
      - obligation: dead-branches/discharge
        log:
          - '{"event": "take_over", "by": "engineer", "date": "2027-02-01"}'
          - '{"event": "discharge", "by": "contractor", "date": "2028-12-07"}'
    certificates:
      - from: first-state
        model-sha256: "08dbfabb0117ca75848fca20cb8687c0bfcecae0ca537aa093f13cd73e7b69c9"
        steps:
          - "lemma (570400000-1x0-1x1-1x2-1x3-1x6)"
          - "lemma (-570400000+1x0+1x1+1x2+1x3+1x6)"
          - "lemma (0+1x3)"
          - "rule 1 r3+0+l2"
          - "rule 2 0+r13"
          - "lemma (653400000-1x3)"
          - "rule 1 0+l11+g1+l13+r6"
          - "rule 2 l3+0+r8"
          - "lemma (0+1x6)"
          - "rule 2 r28+0+l4"
          - "rule 3 (0-1x6) 0+2*1+r6 ?r8 0+1 0+2+r9"
          - "rule 4 0+r8"
          - "rule 5 0"
          - "lemma (28520000-1x6)"
          - "rule 2 0+r26"
          - "rule 3 l5+0+r9"
          - "rule 4 r3+0+l5"
          - "rule 5 0"
          - "lemma (120-1x10)"
          - "rule 2 r4+0+r12"
          - "lemma (653400000-1x1-1x2)"
          - "rule 2 r13+l4+l0+0+l12+l11+r28"
          - "rule 3 r6+l0+2*0+l12+l11+l7+l2"
          - "rule 4 l2+l0+l12+l11+0+r8"
          - "rule 5 l0+0+l12+l11+l2"
          - "lemma (0+10x1-9x5)"
          - "rule 2 10*r25+0+l8+r23"
          - "rule 3 10*r9+l8+0"
          - "rule 5 10*r6+l8+0"
          - "lemma (14260000-1x2)"
          - "rule 4 ?l14 r8+0+1 0+r6"
          - "lemma (0-1x6|1-1x7)"
          - "rule 2 0+r10"
          - "rule 3 0"
          - "rule 4 0+r5"
          - "rule 5 1"
          - "lemma (0+1x0+1x4)"
          - "lemma (83000000-1x4)"
          - "rule 1 0+r6"
          - "lemma (570400000-1x0-1x3-1x5)"
          - "lemma (14260000-1x2-1x6|0-1x7)"
          - "rule 2 0+r10"
          - "rule 3 ?r7 0+l4 2*2+l15+0"
          - "rule 5 1+l9"
          - "lemma (28520001-2x2-1x6)"
          - "rule 2 ?l16 2*0+1+r26 0+r10"
          - "rule 3 ?r7 0+l4 0+2*l9+l15+2*1"
          - "rule 4 ?l14 r8+2*0+1 0+r6"
          - "rule 5 0+l9"
          - "lemma (0-1x2|-1+1x7)"
          - "rule 3 0"
          - "rule 4 0+r6"
          - "rule 5 0"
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
          - "hit 0 0+l8"
          - "target 8"
          - "hit 0 0+l9"
          - "target 9"
          - "target 10"
          - "target 11"
          - "hit 0 (28519999-1x6-1x18) l5+0+1 ?r27 0+1 2+0+r19"
          - "hit 1 9*r8+10*r25+10*0+r23"
          - "target 12"
          - "hit 0 ?r7 0+l4 2*1+0+l4"
          - "target 13"
          - "target 14"
          - "hit 0 0+l4"
          - "target 15"
          - "hit 0 ?l10 0+2 0+1"
          - "hit 1 1+l4"
