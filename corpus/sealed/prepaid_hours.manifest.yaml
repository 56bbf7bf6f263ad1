proof-manifest:
  format: 1
  contract: prepaid_hours
  parties:
    - name: client
      legal-name: "Eastfield Housing Association"
    - name: provider
      legal-name: "Northlight Managed IT Ltd"
  source-sha256: cc15a347cef196a549d04a449fd0e62a3d4e421178eb5cf7c2657745242466cc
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
      summary: "1 match, all covered"
    - property: type-physics
      verdict: PROVEN
      summary: "units, kinds and grain agree"
    - property: linearity
      verdict: PROVEN
      summary: "ownership check clean"
    - property: conservation
      verdict: PROVEN
      summary: "place invariants; 3 pools, 5 boundary accounts"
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
      summary: "1 ensures, 1 possible"
    - property: dead-joins
      verdict: PROVEN
      summary: "no join declared"
    - property: dead-branches
      verdict: PROVEN
      summary: "1 event, 1 schedule and 1 branch, all reachable"
    - property: fragment-exits
      verdict: PROVEN
      summary: "no exit from the bounded linear fragment"
  obligations:
    - id: conservation/GBP
      statement: "pools and accounts keep their total of GBP"
      verdict: PROVEN
      method: invariant
      invariants: [1, 2]
    - id: conservation/hour
      statement: "pools and accounts keep their total of hour"
      verdict: PROVEN
      method: invariant
      invariants: [3, 4]
    - id: pool-safety/extra_budget/floor
      statement: "extra_budget >= 0 GBP"
      verdict: PROVEN
      method: invariant
      invariants: [5]
    - id: pool-safety/extra_budget/capacity
      statement: "extra_budget <= 15_000 GBP"
      verdict: PROVEN
      method: invariant
      invariants: [6]
    - id: pool-safety/fresh/floor
      statement: "fresh >= 0 hour"
      verdict: PROVEN
      method: invariant
      invariants: [7]
    - id: pool-safety/fresh/capacity
      statement: "fresh <= 60 hour"
      verdict: PROVEN
      method: invariant
      invariants: [8]
    - id: pool-safety/carried/floor
      statement: "carried >= 0 hour"
      verdict: PROVEN
      method: invariant
      invariants: [9]
    - id: pool-safety/carried/capacity
      statement: "carried <= 24 hour"
      verdict: PROVEN
      method: invariant
      invariants: [8, 10]
    - id: ceiling-safety/cost_of_the_year
      statement: "provider_bank <= 11 * plan * plan_rate + 15_000 GBP"
      prose: "Clause 3.1: the first month was paid at signing. Eleven more fees and the extra budget are all that can follow."
      verdict: PROVEN
      method: invariant
      invariants: [1, 5, 11, 12]
    - id: ceiling-safety/hours_of_the_year
      statement: "used <= 12 * plan"
      prose: "Clause 3.2: the provider owes at most twelve months of hours."
      verdict: PROVEN
      method: invariant
      invariants: [12, 13, 14, 15]
    - id: range-safety/log_work/argument-a3ce4d
      statement: worked
      verdict: PROVEN
      method: invariant
    - id: range-safety/log_work/amount-04625f
      statement: "move older from carried to used"
      verdict: PROVEN
      method: invariant
      invariants: [9]
    - id: range-safety/log_work/amount-ed6cea
      statement: "move newer from fresh to used"
      verdict: PROVEN
      method: invariant
      invariants: [7]
    - id: range-safety/log_work/amount-f513ef
      statement: "move charge from extra_budget to provider_bank"
      verdict: PROVEN
      method: invariant
    - id: range-safety/new_month/amount-e68c5c
      statement: "move carried from carried to lapsed"
      verdict: PROVEN
      method: invariant
      invariants: [9]
    - id: range-safety/new_month/amount-fe7afd
      statement: "let unused = take fresh from fresh"
      verdict: PROVEN
      method: invariant
      invariants: [7]
    - id: range-safety/new_month/split-3f15b3
      statement: "let kept, lost = split unused at round_down(40% of amount_of(unused))"
      verdict: PROVEN
      method: invariant
    - id: range-safety/new_month/amount-97d1ad
      statement: "move plan from granted to fresh"
      verdict: PROVEN
      method: invariant
    - id: range-safety/new_month/amount-bda9e1
      statement: "move plan * plan_rate from client_bank to provider_bank"
      verdict: PROVEN
      method: invariant
    - id: claims/hours_lapse
      statement: "lapsed > 36 hour"
      verdict: PROVEN
      method: replay
    - id: claims/log_work/weighted/ensures-8f3462
      statement: "ensures worked <= result and result <= 2 * worked"
      verdict: PROVEN
      method: invariant
    - id: dead-branches/log_work
      statement: "event log_work"
      prose: "Clause 5: the oldest hours go first. Work beyond the plan is charged at the extra rate."
      verdict: PROVEN
      method: replay
    - id: dead-branches/new_month
      statement: "schedule new_month"
      prose: "Clause 6: carried hours lapse, and 40% of the month's unused hours take their place."
      verdict: PROVEN
      method: replay
    - id: dead-branches/log_work/then-de9d1a
      statement: "if charge > 0"
      verdict: PROVEN
      method: replay
  invariants:
    - "client_bank + provider_bank + extra_budget <= 15_000 GBP"
    - "client_bank + provider_bank + extra_budget >= 15_000 GBP"
    - "granted + used + lapsed + fresh + carried <= 60 hour"
    - "granted + used + lapsed + fresh + carried >= 60 hour"
    - "extra_budget >= 0 GBP"
    - "extra_budget <= 15_000 GBP"
    - "fresh >= 0 hour"
    - "fresh <= 60 hour"
    - "carried >= 0 hour"
    - "carried <= 24 hour"
    - "provider_bank <= 71_100 GBP"
    - "5_100 GBP * turns(new_month) + client_bank >= 0 GBP"
    - "used <= 720 hour"
    - "85 GBP per hour * used + 85 GBP per hour * lapsed + 85 GBP per hour * fresh + 85 GBP per hour * carried + client_bank <= 5_100 GBP"
    - "lapsed >= 0 hour"
  effect-matrix:
    rows:
      - client_bank
      - provider_bank
      - extra_budget
      - granted
      - used
      - lapsed
      - fresh
      - carried
    columns:
      - "log_work.1: carried -> used => used +1, carried -1"
      - "log_work.2: fresh -> used => used +1, fresh -1"
      - "log_work.3: extra_budget -> provider_bank => provider_bank +1, extra_budget -1"
      - "new_month.1: carried -> lapsed => lapsed +1, carried -1"
      - "new_month.2: fresh -> carried => fresh -1, carried +1"
      - "new_month.3: fresh -> lapsed => lapsed +1, fresh -1"
      - "new_month.4: granted -> fresh => granted -1, fresh +1"
      - "new_month.5: client_bank -> provider_bank => client_bank -1, provider_bank +1"
  source: |2+
    /// A year of support at 60 prepaid hours a month. Some unused hours last one month more.
    contract prepaid_hours
    term 2027-01-01 .. 2027-12-31

    party client "Eastfield Housing Association"
    party provider "Northlight Managed IT Ltd"

    unit GBP decimals 2
    unit hour decimals 2
    enum Shift { office_hours, evening, weekend }
    const plan = 60 hour
    const plan_rate = 85 GBP per hour
    const extra_rate = 112.50 GBP per hour

    account client_bank: GBP
    account provider_bank: GBP
    pool extra_budget: GBP = 15_000 GBP capacity 15_000 GBP
    account granted: hour
    account used: hour
    account lapsed: hour
    pool fresh: hour = plan capacity plan
    pool carried: hour capacity 40% of plan

    /// Clause 3.1: the first month was paid at signing. Eleven more fees and the extra budget are all that can follow.
    ceiling cost_of_the_year: provider_bank <= 11 * plan * plan_rate + 15_000 GBP
    /// Clause 3.2: the provider owes at most twelve months of hours.
    ceiling hours_of_the_year: used <= 12 * plan
    possible hours_lapse: lapsed > 36 hour

    /// Clause 4: evenings count one and a half times, and weekends twice.
    fn weighted(worked: hour[0.25 .. 24], shift: Shift) -> hour {
      ensures worked <= result and result <= 2 * worked
      return match shift { office_hours => worked, evening => round_up(1.5 * worked), weekend => 2 * worked }
    }

    /// Clause 5: the oldest hours go first. Work beyond the plan is charged at the extra rate.
    event log_work(worked: hour[0.25 .. 24], shift: Shift) by provider {
      let counted = weighted(worked, shift)
      let older = min(counted, carried)
      let newer = min(counted - older, fresh)
      let charge = round_half_even((counted - older - newer) * extra_rate)
      require charge <= extra_budget else "the budget for extra work is spent"
      move older from carried to used
      move newer from fresh to used
      if charge > 0 {
        move charge from extra_budget to provider_bank
      }
    }

    /// Clause 6: carried hours lapse, and 40% of the month's unused hours take their place.
    schedule new_month every month {
      move carried from carried to lapsed
      let unused = take fresh from fresh
      let kept, lost = split unused at round_down(40% of amount_of(unused))
      give kept to carried
      give lost to lapsed
      move plan from granted to fresh
      move plan * plan_rate from client_bank to provider_bank
    }
  evidence:
    model-version: 1
    witnesses:
      - obligation: claims/hours_lapse
        log:
          - '{"date": "2027-03-01"}'
      - obligation: dead-branches/log_work
        log:
          - '{"event": "log_work", "by": "provider", "date": "2027-01-01", "args": {"worked": "20.00", "shift": "office_hours"}}'
      - obligation: dead-branches/new_month
        log:
          - '{"date": "2027-02-01"}'
      - obligation: dead-branches/log_work/then-de9d1a
        log:
          - '{"event": "log_work", "by": "provider", "date": "2027-01-01", "args": {"worked": "20.00", "shift": "weekend"}}'
          - '{"event": "log_work", "by": "provider", "date": "2027-01-01", "args": {"worked": "20.00", "shift": "evening"}}'
    certificates:
      - from: first-state
        model-sha256: "046920c0dfd1eac617499ac2e61d3c5ae4bc51d6543bcba2506927b30c6aa472"
        steps:
          - "lemma (1500000-1x0-1x1-1x2)"
          - "lemma (-1500000+1x0+1x1+1x2)"
          - "lemma (6000-1x3-1x4-1x5-1x6-1x7)"
          - "lemma (-6000+1x3+1x4+1x5+1x6+1x7)"
          - "lemma (0+1x2)"
          - "rule 1 (-1-1x19+1x21) 0+1+r46 ?r52 ?r50 0+1 r40+2*0+2*2+225*r33 0+1"
          - "lemma (1500000-1x2)"
          - "rule 1 (-1-1x21) l5+1+0 ?r51 ?r53 0+1 1+l5+3+0 0+1"
          - "lemma (0+1x6)"
          - "rule 1 0+r34"
          - "rule 2 0"
          - "lemma (6000-1x6)"
          - "rule 1 ?r35 0+1 0+l7+1+r30"
          - "rule 2 0"
          - "lemma (0+1x7)"
          - "rule 1 0+r31"
          - "rule 2 0+r17"
          - "lemma (2400-1x7)"
          - "rule 1 ?r32 0+1 r21+0+1+l9"
          - "rule 2 ?r15 0+r12 2*l7+0+5*1"
          - "lemma (7110000-1x1)"
          - "rule 1 (-1-1x19+1x21) 510000*g3+r46+l0+1+l12+0 ?r52 ?r50 0+1 1020000*g3+225*r33+2*r46+2*0+2*l0+2*3+2*l12+r40 0+1"
          - "rule 2 0+l4+l0+l12+510000*r0"
          - "lemma (72000-1x4)"
          - "rule 1 85*r31+85*r34+85*l14+85*0+l12+l13+510000*g3"
          - "lemma (0+1x0+510000x9)"
          - "lemma (510000-1x0-85x4-85x5-85x6-85x7)"
          - "lemma (0+1x5)"
          - "rule 2 ?r15 0+r12 5*r11+0+5*l14+5*1+3*r12"
          - "target 0"
          - "hit 0 0+l0"
          - "hit 1 0+l1"
          - "target 1"
          - "hit 0 0+l2"
          - "hit 1 0+l3"
          - "target 2"
          - "hit 0 0+l4"
          - "target 3"
          - "hit 0 0+l5"
          - "target 4"
          - "hit 0 0+l6"
          - "target 5"
          - "hit 0 0+l7"
          - "target 6"
          - "hit 0 0+l8"
          - "target 7"
          - "hit 0 0+l9"
          - "target 8"
          - "hit 0 0+l10"
          - "target 9"
          - "hit 0 0+l11"
          - "target 10"
          - "target 11"
          - "hit 0 (-1+1x7-1x17) 1+l8+0 ?r32 0+1 r21+2+0"
          - "target 12"
          - "hit 0 (-1+1x6-1x18) 1+l6+0 ?r35 0+1 2+0+r30"
          - "target 13"
          - "hit 0 0+1"
          - "target 14"
          - "hit 0 0+l8"
          - "target 15"
          - "hit 0 0+l6"
          - "target 16"
          - "hit 0 2*r12+5*0+r13"
          - "hit 1 ?r15 0+r12 3*r12+5*1+0"
          - "target 17"
          - "target 18"
          - "target 20"
          - "hit 0 ?r26 0+1 ?r24 0+1 (-1+2x11-1x15) r15+2*1+2*3+0 ?r18 0+1 ?r20 r9+r15+3*3+3*5+2*0 0+1"
          - "hit 1 (-1-1x11+1x16) r1+1+0 ?r25 0+1 ?r23 0+1 (-1-2x11+1x15) 1+4+0 ?r17 0+1 ?r19 r1+2*0+2*3+2*6+r8 0+1"
