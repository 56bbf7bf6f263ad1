proof-manifest:
  format: 1
  contract: share_vesting
  parties:
    - name: company
      legal-name: "Brightwater Robotics Ltd"
    - name: holder
  source-sha256: b14fa2cb5b95d330fc69040c20ebe5090047f251460ba229bf5fb3b0b7896c3e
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
      summary: "3 invariants, 1 ensures, 1 possible"
    - property: dead-joins
      verdict: PROVEN
      summary: "no join declared"
    - property: dead-branches
      verdict: PROVEN
      summary: "2 events, 1 schedule and 2 branches, all reachable"
    - property: fragment-exits
      verdict: PROVEN
      summary: "no exit from the bounded linear fragment"
  obligations:
    - id: conservation/GBP
      statement: "pools and accounts keep their total of GBP"
      verdict: PROVEN
      method: invariant
      invariants: [1, 2]
    - id: conservation/share
      statement: "pools and accounts keep their total of share"
      verdict: PROVEN
      method: invariant
      invariants: [3, 4]
    - id: pool-safety/unvested/floor
      statement: "unvested >= 0 share"
      verdict: PROVEN
      method: invariant
      invariants: [5, 6, 7, 8]
    - id: pool-safety/unvested/capacity
      statement: "unvested <= 10_000 share"
      verdict: PROVEN
      method: invariant
      invariants: [6]
    - id: pool-safety/vested/floor
      statement: "vested >= 0 share"
      verdict: PROVEN
      method: invariant
      invariants: [9]
    - id: pool-safety/vested/capacity
      statement: "vested <= 10_000 share"
      verdict: PROVEN
      method: invariant
      invariants: [1, 2, 3, 8, 10, 11, 12, 13, 14]
    - id: ceiling-safety/never_early
      statement: "vested + holder_shares <= grant * months_served / 48"
      prose: "Clause 3.2: rounding never puts the holder ahead of time, and loses no share in the end."
      verdict: PROVEN
      method: invariant
      invariants: [3, 8, 11]
    - id: ceiling-safety/cost_to_holder
      statement: "company_bank <= 13_500 GBP"
      verdict: PROVEN
      method: invariant
      invariants: [3, 8, 9, 11, 12]
    - id: range-safety/exercise/amount-90d25c
      statement: "move shares * strike from holder_bank to company_bank"
      verdict: PROVEN
      method: invariant
    - id: range-safety/exercise/amount-b4255a
      statement: "move shares from vested to holder_shares"
      verdict: PROVEN
      method: invariant
    - id: range-safety/leave/amount-688fa4
      statement: "move unvested from unvested to forfeited"
      verdict: PROVEN
      method: invariant
      invariants: [5, 6, 7, 8]
    - id: range-safety/vest/set-f35532
      statement: "set months_served = months_served + 1"
      verdict: PROVEN
      method: invariant
    - id: range-safety/vest/amount-1d6558
      statement: "move round_down(grant * months_served / 48) - inflow(vested) from unvested to vested"
      verdict: PROVEN
      method: invariant
      invariants: [3, 4, 8, 11, 15]
    - id: claims/cliff
      statement: "months_served < 12 implies vested + holder_shares == 0"
      prose: "Clause 3.1: nothing vests in the first year."
      verdict: PROVEN
      method: invariant
      invariants: [16, 17]
    - id: claims/nothing_lost
      statement: "months_served == 48 implies vested + holder_shares == grant"
      verdict: PROVEN
      method: invariant
      invariants: [3, 4, 8, 11, 15, 18]
    - id: claims/paid_for
      statement: "company_bank == holder_shares * strike"
      prose: "Clause 5: every share is paid for."
      verdict: PROVEN
      method: invariant
      invariants: [10, 12]
    - id: claims/leaves_with_a_quarter
      statement: "not in_service and vested == 25% of grant"
      verdict: PROVEN
      method: replay
    - id: claims/leave/ensures-6d86ee
      statement: "ensures vested == old(vested)"
      verdict: PROVEN
      method: invariant
    - id: dead-branches/exercise
      statement: "event exercise"
      verdict: PROVEN
      method: replay
    - id: dead-branches/leave
      statement: "event leave"
      prose: "Clause 4: on leaving, the holder keeps what has vested."
      verdict: PROVEN
      method: replay
    - id: dead-branches/vest
      statement: "schedule vest"
      verdict: PROVEN
      method: replay
    - id: dead-branches/vest/then-26decb
      statement: "if in_service and months_served < 48"
      verdict: PROVEN
      method: replay
    - id: dead-branches/vest/then-108d1a
      statement: "if months_served >= 12"
      verdict: PROVEN
      method: replay
  invariants:
    - "holder_bank + company_bank <= 0 GBP"
    - "holder_bank + company_bank >= 0 GBP"
    - "holder_shares + forfeited + unvested + vested <= 10_000 share"
    - "holder_shares + forfeited + unvested + vested >= 10_000 share"
    - "unvested >= 0 share"
    - "unvested <= 10_000 share"
    - "10_000 share * (if in_service then 1 else 0) + forfeited <= 10_000 share"
    - "forfeited + unvested + inflow(vested) >= 10_000 share"
    - "vested >= 0 share"
    - "1.35 GBP per share * holder_shares <= company_bank"
    - "3 * holder_shares + 3 * vested <= 625 share * months_served"
    - "company_bank <= 1.35 GBP per share * holder_shares"
    - "holder_bank <= 0 GBP"
    - "holder_shares >= 0 share"
    - "forfeited + unvested + inflow(vested) <= 10_000 share"
    - "holder_shares + vested >= 0 share or months_served >= 12"
    - "holder_shares + vested <= 0 share or months_served >= 12"
    - "holder_shares + vested >= 10_000 share or months_served <= 47"
  effect-matrix:
    rows:
      - holder_bank
      - company_bank
      - holder_shares
      - forfeited
      - unvested
      - vested
    columns:
      - "exercise.1: holder_bank -> company_bank => holder_bank -1, company_bank +1"
      - "exercise.2: vested -> holder_shares => holder_shares +1, vested -1"
      - "leave.1: unvested -> forfeited => forfeited +1, unvested -1"
      - "vest.1: unvested -> vested => unvested -1, vested +1"
  source: |2+
    /// An option over 10,000 shares. A quarter vests after a year, and the rest month by month over three more.
    contract share_vesting
    term 2027-01-31 .. 2031-12-31

    party company "Brightwater Robotics Ltd"
    party holder

    unit GBP decimals 2
    unit share
    const grant = 10_000 share
    const strike = 1.35 GBP per share

    account holder_bank: GBP
    account company_bank: GBP
    account holder_shares: share
    account forfeited: share
    pool unvested: share = grant capacity grant
    pool vested: share capacity grant
    var months_served: int[0 .. 48] = 0
    var in_service: bool = true

    /// Clause 3.1: nothing vests in the first year.
    invariant cliff: months_served < 12 implies vested + holder_shares == 0
    /// Clause 3.2: rounding never puts the holder ahead of time, and loses no share in the end.
    ceiling never_early: vested + holder_shares <= grant * months_served / 48
    invariant nothing_lost: months_served == 48 implies vested + holder_shares == grant
    /// Clause 5: every share is paid for.
    invariant paid_for: company_bank == holder_shares * strike
    ceiling cost_to_holder: company_bank <= 13_500 GBP
    possible leaves_with_a_quarter: not in_service and vested == 25% of grant

    schedule vest every month {
      if in_service and months_served < 48 {
        set months_served = months_served + 1
        if months_served >= 12 {
          move round_down(grant * months_served / 48) - inflow(vested) from unvested to vested
        }
      }
    }

    event exercise(shares: share[1 .. 10_000]) by holder {
      require shares <= vested else "these shares have not vested"
      move shares * strike from holder_bank to company_bank
      move shares from vested to holder_shares
    }

    /// Clause 4: on leaving, the holder keeps what has vested.
    event leave by company, holder {
      require in_service
      move unvested from unvested to forfeited
      set in_service = false
      ensures vested == old(vested)
    }
  evidence:
    model-version: 1
    witnesses:
      - obligation: claims/leaves_with_a_quarter
        log:
          - '{"event": "leave", "by": "company", "date": "2028-01-31"}'
      - obligation: dead-branches/exercise
        log:
          - '{"event": "exercise", "by": "holder", "date": "2028-03-30", "args": {"shares": "3"}}'
      - obligation: dead-branches/leave
        log:
          - '{"event": "leave", "by": "holder", "date": "2027-01-31"}'
      - obligation: dead-branches/vest
        log:
          - '{"date": "2027-02-28"}'
      - obligation: dead-branches/vest/then-26decb
        log:
          - '{"date": "2027-02-28"}'
      - obligation: dead-branches/vest/then-108d1a
        log:
          - '{"date": "2028-01-31"}'
    certificates:
      - from: first-state
        model-sha256: c8f693dffc1786b0f1a6ef4237660fc20a6a4bb9f312dac9d32c52a8e4499b98
        steps:
          - "lemma (0-1x0-1x1)"
          - "lemma (0+1x0+1x1)"
          - "lemma (0+1x1-135x2)"
          - "lemma (0-3x2-3x5+625x7)"
          - "rule 3 (-1+1x6-1x15-1x16) 3*0+3*l4+1+3*l17+r30 ?r37 0+1 ?r35 0+1 625*r15+3*0+3+l3"
          - "lemma (10000-1x2-1x3-1x4-1x5)"
          - "lemma (0-1x1+135x2)"
          - "lemma (-10000+1x2+1x3+1x4+1x5)"
          - "lemma (0+1x2+1x5|-12+1x7)"
          - "rule 3 ?r24 0+1 ?r34 0+1 (-1-1x2-1x5) 1+4+0 ?l7 0+1 r15+4+0"
          - "lemma (0+1x4)"
          - "rule 2 0"
          - "rule 3 (0-1x8|-48+1x7|-1+1x6-1x15-1x16) 625*r16+30000*2+625*1+3*0+3*3+3*l15+3*l17+r30 (-1-1x16) 0+l8+2 ?r35 ?r23 ?r37 ?r17 ?r18 ?6 0+2 0+1 0+3 0+3 0+2 0+2 0+1 0+1"
          - "lemma (10000-1x4)"
          - "rule 2 0"
          - "rule 3 (-1+1x6-1x15|-1-1x6+1x15+1x16) 0+l9+2+1 (-1+1x16) l9+2+0 ?r34 ?r32 ?r36 ?4 0+2 0+1 0+2 0+1 0+1"
          - "lemma (0+1x5)"
          - "rule 1 0+r3"
          - "rule 3 (0-1x14) ?r32 ?r36 0+l10+3+1 0+2 0+1 ?r34 0+1 l10+2+0"
          - "lemma (0-1x2-1x5|-12+1x7)"
          - "rule 3 ?r24 0+1 ?r35 0+1 (11-1x7) r15+3+0 ?l11 2+0+5 0+1"
          - "lemma (-10000+1x2+1x5|47-1x7)"
          - "rule 3 (-1-1x6+1x15+1x16) 625*1+3*0+3*l6+3*2+3*l16+r28 ?r36 0+1 ?r34 0+1 ?r25 0+4 (9999-1x2-1x5) 2+6+0 ?l12 0+1 2+6+0 0+2"
          - "lemma (0-1x0)"
          - "rule 1 135*r1+135*l14+l2+l0+0"
          - "lemma (0+1x2)"
          - "rule 1 r1+l14+0"
          - "lemma (10000-1x3-10000x8)"
          - "rule 2 10000*r1+0+l15+l9"
          - "lemma (10000-1x3-1x4-1x6)"
          - "lemma (-10000+1x3+1x4+1x6)"
          - "target 0"
          - "hit 0 1+l0"
          - "hit 1 1+l1"
          - "target 1"
          - "hit 0 0+l4"
          - "hit 1 0+l6"
          - "target 2"
          - "hit 0 0+l8"
          - "target 3"
          - "hit 0 0+l9"
          - "target 4"
          - "hit 0 0+l10"
          - "target 5"
          - "hit 0 l13+l1+135*0+l5+28125*g2+45*l3"
          - "target 6"
          - "hit 0 0+l3"
          - "target 7"
          - "hit 0 0+l5+28125*g2+45*l3+135*l10"
          - "target 8"
          - "target 9"
          - "target 10"
          - "hit 0 0+l8"
          - "target 11"
          - "hit 0 ?r18 0+2 0+1"
          - "target 12"
          - "hit 0 ?r23 625*0+r28+3*2+3*l6+3*l16+l3 0+1"
          - "target 13"
          - "hit 0 ?l11 0+2 0+1"
          - "hit 1 ?l7 0+2 0+1"
          - "target 14"
          - "hit 0 625*g2+l3+3*1"
          - "hit 1 ?l12 0+2 0+1"
          - "target 15"
          - "hit 0 1+l5"
          - "hit 1 1+l2"
          - "target 17"
