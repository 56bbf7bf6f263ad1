proof-manifest:
  format: 1
  contract: de_minimis_aid
  parties:
    - name: agency
      legal-name: "Upland Enterprise Agency"
    - name: dairy
      legal-name: "Meadowgate Dairy Cooperative"
    - name: foundry
      legal-name: "Redkiln Foundry SA"
  source-sha256: "645f3b6c59c406cae9bb8f52723066d5438227c128c89934d5ab0a335d32b57a"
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
      verdict: ENFORCED
      summary: "the run time refuses what would break three_year_limit"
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
      summary: "2 events and 1 schedule, all reachable"
    - property: fragment-exits
      verdict: PROVEN
      summary: "no exit from the bounded linear fragment"
  obligations:
    - id: conservation/EUR
      statement: "pools and accounts keep their total of EUR"
      verdict: PROVEN
      method: invariant
      invariants: [1, 2]
    - id: pool-safety/granted/floor
      statement: "granted[Party] >= 0 EUR"
      verdict: PROVEN
      method: invariant
      invariants: [3, 4, 5]
    - id: pool-safety/granted/capacity
      statement: "granted[Party] <= 600_000 EUR"
      verdict: PROVEN
      method: invariant
      assumptions:
        - ceiling-safety/three_year_limit
      invariants: [6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28]
    - id: ceiling-safety/three_year_limit
      statement: "all(counted(p) <= aid_limit for p in Party)"
      prose: "Article 3: a grant that would take a firm over the limit is refused as a whole."
      verdict: ENFORCED
      method: invariant
      assumptions:
        - ceiling-safety/three_year_limit
      invariants: [9, 29, 30]
    - id: ceiling-safety/whole_scheme
      statement: "all(paid_out[p] <= 2 * aid_limit for p in Party)"
      prose: "Article 4: over the scheme's six years no firm receives more than twice the limit."
      verdict: PROVEN
      method: invariant
      assumptions:
        - ceiling-safety/three_year_limit
      invariants: [4, 5, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 31, 32, 33, 34, 35, 36]
    - id: range-safety/grant/set-574b90
      statement: "set this_year[firm] = this_year[firm] + amount"
      verdict: PROVEN
      method: invariant
    - id: range-safety/grant/amount-5d2d1c
      statement: "move amount from state_budget to granted[firm]"
      verdict: PROVEN
      method: invariant
    - id: range-safety/draw/amount-16fa2e
      statement: "move amount from granted[sender] to paid_out[sender]"
      verdict: PROVEN
      method: invariant
    - id: range-safety/new_year/set-cb484b
      statement: "set three_back[p] = two_back[p]"
      verdict: PROVEN
      method: invariant
    - id: range-safety/new_year/set-365295
      statement: "set two_back[p] = one_back[p]"
      verdict: PROVEN
      method: invariant
    - id: range-safety/new_year/set-6bedac
      statement: "set one_back[p] = this_year[p]"
      verdict: PROVEN
      method: invariant
    - id: range-safety/new_year/set-3edbbd
      statement: "set this_year[p] = 0"
      verdict: PROVEN
      method: invariant
    - id: claims/nothing_for_the_agency
      statement: "paid_out[agency] == 0"
      verdict: PROVEN
      method: invariant
      invariants: [31, 37]
    - id: claims/room_returns
      statement: "inflow(granted[dairy]) > aid_limit"
      verdict: PROVEN
      method: replay
    - id: dead-branches/grant
      statement: "event grant"
      verdict: PROVEN
      method: replay
    - id: dead-branches/draw
      statement: "event draw"
      verdict: PROVEN
      method: replay
    - id: dead-branches/new_year
      statement: "schedule new_year"
      verdict: PROVEN
      method: replay
  invariants:
    - "state_budget + paid_out[agency] + paid_out[dairy] + paid_out[foundry] + granted[agency] + granted[dairy] + granted[foundry] <= 0 EUR"
    - "state_budget + paid_out[agency] + paid_out[dairy] + paid_out[foundry] + granted[agency] + granted[dairy] + granted[foundry] >= 0 EUR"
    - "granted[agency] >= 0 EUR"
    - "granted[dairy] >= 0 EUR"
    - "granted[foundry] >= 0 EUR"
    - "granted[agency] <= 600_000 EUR"
    - "granted[dairy] <= 600_000 EUR"
    - "granted[foundry] <= 600_000 EUR"
    - "this_year[foundry] + one_back[foundry] + two_back[foundry] + three_back[foundry] <= 300_000 EUR"
    - "paid_out[dairy] >= 0 EUR"
    - "paid_out[foundry] >= 0 EUR"
    - "paid_out[foundry] + granted[foundry] <= this_year[foundry] + one_back[foundry] + two_back[foundry] + three_back[foundry] + 300_000 EUR"
    - "paid_out[dairy] + granted[dairy] <= this_year[dairy] + one_back[dairy] + two_back[dairy] + 300_000 EUR"
    - "paid_out[foundry] + granted[foundry] <= this_year[foundry] + one_back[foundry] + two_back[foundry] + 300_000 EUR"
    - "paid_out[dairy] + granted[dairy] <= this_year[dairy] + one_back[dairy] + 300_000 EUR"
    - "paid_out[foundry] + granted[foundry] <= this_year[foundry] + one_back[foundry] + 300_000 EUR"
    - "paid_out[dairy] + granted[dairy] <= this_year[dairy] + one_back[dairy] or turns(new_year) >= 2"
    - "paid_out[dairy] + granted[dairy] <= this_year[dairy] + one_back[dairy] + two_back[dairy] or turns(new_year) >= 3"
    - "paid_out[dairy] + granted[dairy] <= this_year[dairy] + one_back[dairy] + two_back[dairy] + three_back[dairy] or turns(new_year) >= 4"
    - "paid_out[foundry] + granted[foundry] <= this_year[foundry] + 300_000 EUR or turns(new_year) >= 5"
    - "paid_out[dairy] + granted[dairy] <= this_year[dairy] + 300_000 EUR or turns(new_year) >= 5"
    - "paid_out[dairy] + granted[dairy] <= 300_000 EUR or turns(new_year) >= 4"
    - "paid_out[foundry] + granted[foundry] <= 300_000 EUR or turns(new_year) >= 4"
    - "paid_out[foundry] + granted[foundry] <= this_year[foundry] + one_back[foundry] + two_back[foundry] + three_back[foundry] or turns(new_year) >= 4"
    - "paid_out[foundry] + granted[foundry] <= this_year[foundry] + one_back[foundry] + two_back[foundry] or turns(new_year) >= 3"
    - "paid_out[foundry] + granted[foundry] <= this_year[foundry] + one_back[foundry] or turns(new_year) >= 2"
    - "paid_out[dairy] + granted[dairy] <= this_year[dairy] or turns(new_year) >= 1"
    - "paid_out[foundry] + granted[foundry] <= this_year[foundry] or turns(new_year) >= 1"
    - "this_year[agency] + one_back[agency] + two_back[agency] + three_back[agency] <= 300_000 EUR"
    - "this_year[dairy] + one_back[dairy] + two_back[dairy] + three_back[dairy] <= 300_000 EUR"
    - "paid_out[agency] <= 0 EUR"
    - "paid_out[dairy] <= 600_000 EUR"
    - "paid_out[foundry] <= 600_000 EUR"
    - "paid_out[dairy] + granted[dairy] <= 600_000 EUR"
    - "paid_out[foundry] + granted[foundry] <= 600_000 EUR"
    - "paid_out[dairy] + granted[dairy] <= this_year[dairy] + one_back[dairy] + two_back[dairy] + three_back[dairy] + 300_000 EUR"
    - "paid_out[agency] >= 0 EUR"
  effect-matrix:
    rows:
      - state_budget
      - paid_out
      - granted
    columns:
      - "grant.1: state_budget -> granted => state_budget -1, granted +1"
      - "draw.1: granted -> paid_out => paid_out +1, granted -1"
  source: |2+
    // expect ceiling-safety/three_year_limit ENFORCED
    /// Small grants to two firms. Aid counts when it is granted, not when it is paid.
    /// This calendar year and the three before it cover any period of three years.
    contract de_minimis_aid
    term 2027-01-01 .. 2032-12-31

    party agency "Upland Enterprise Agency"
    party dairy "Meadowgate Dairy Cooperative"
    party foundry "Redkiln Foundry SA"

    unit EUR decimals 2
    const aid_limit = 300_000 EUR
    type Aid = EUR[0 .. 300_000]

    account state_budget: EUR
    account paid_out[Party]: EUR
    pool granted[Party]: EUR capacity 2 * aid_limit
    var this_year[Party]: Aid = 0
    var one_back[Party]: Aid = 0
    var two_back[Party]: Aid = 0
    var three_back[Party]: Aid = 0

    fn counted(firm: Party) -> EUR {
      return this_year[firm] + one_back[firm] + two_back[firm] + three_back[firm]
    }

    /// Article 3: a grant that would take a firm over the limit is refused as a whole.
    enforced ceiling three_year_limit: all(counted(p) <= aid_limit for p in Party)
    /// Article 4: over the scheme's six years no firm receives more than twice the limit.
    ceiling whole_scheme: all(paid_out[p] <= 2 * aid_limit for p in Party)
    invariant nothing_for_the_agency: paid_out[agency] == 0
    possible room_returns: inflow(granted[dairy]) > aid_limit

    event grant(firm: Party, amount: EUR[500 .. 300_000]) by agency {
      require firm != agency
      require this_year[firm] + amount <= aid_limit
      set this_year[firm] = this_year[firm] + amount
      move amount from state_budget to granted[firm]
    }

    event draw(amount: EUR[0.01 .. 300_000]) by dairy, foundry {
      require amount <= granted[sender] else "more than has been granted"
      move amount from granted[sender] to paid_out[sender]
    }

    schedule new_year every year {
      for p in Party {
        set three_back[p] = two_back[p]
        set two_back[p] = one_back[p]
        set one_back[p] = this_year[p]
        set this_year[p] = 0
      }
    }
  evidence:
    model-version: 1
    witnesses:
      - obligation: claims/room_returns
        log:
          - '{"event": "grant", "by": "agency", "date": "2027-01-01", "args": {"firm": "dairy", "amount": "300000.00"}}'
          - '{"event": "grant", "by": "agency", "date": "2027-01-01", "args": {"firm": "foundry", "amount": "300000.00"}}'
          - '{"event": "grant", "by": "agency", "date": "2031-01-01", "args": {"firm": "dairy", "amount": "300000.00"}}'
      - obligation: dead-branches/grant
        log:
          - '{"event": "grant", "by": "agency", "date": "2027-01-01", "args": {"firm": "foundry", "amount": "300000.00"}}'
      - obligation: dead-branches/draw
        log:
          - '{"event": "grant", "by": "agency", "date": "2027-01-01", "args": {"firm": "foundry", "amount": "300000.00"}}'
          - '{"event": "draw", "by": "foundry", "date": "2027-01-01", "args": {"amount": "0.01"}}'
      - obligation: dead-branches/new_year
        log:
          - '{"date": "2028-01-01"}'
    certificates:
      - from: first-state
        model-sha256: bfdb8022b605ce05dbc4e3255ad51d18834dd24d4dfce9f11040060f245a5530
        steps:
          - "lemma (0-1x0-1x1-1x2-1x3-1x4-1x5-1x6)"
          - "lemma (0+1x0+1x1+1x2+1x3+1x4+1x5+1x6)"
          - "lemma (0+1x4)"
          - "rule 1 r43+0+l2"
          - "rule 2 ?r22 0+r3 0+1+l2"
          - "lemma (0+1x5)"
          - "rule 1 r48+0+l3"
          - "rule 2 ?r15 0+r3 (-1-1x5+1x28) 0+1+r19+2+r28 ?r13 0+1 ?r27 0+1 0+4+l3"
          - "lemma (0+1x6)"
          - "rule 1 ?r45 0+r5 0+l4+1+r51"
          - "rule 2 ?r15 0+r3 (-1+1x26-1x31) l4+r20+2+0 ?r29 0+1 ?r11 0+3+r19+r20+4+r25 0+1"
          - "lemma (60000000-1x4)"
          - "rule 1 ?r45 0+r5 0+1+l5"
          - "rule 2 r20+0+l5"
          - "lemma (60000000-1x5)"
          - "rule 1 ?r20 0+r5 (-1+1x26+1x29-1x31|-1+1x11-1x28) 0+2+r51+l15+l21+g23+3+e1+1 (-1+1x34) 0+3+l6 ?r50 ?r16 ?r36 ?4 0+1 0+2 0+2 0+1 0+1"
          - "rule 2 l6+0+r25"
          - "lemma (60000000-1x6)"
          - "rule 1 ?r20 0+r5 (-1+1x26-1x34) r43+l16+l20+2+l10+0 ?r52 0+1 ?r14 ?r10 0+r5 ?r42 0+1 2+5+0+r43+l16+l20+6+e2+r48 0+2 0+1"
          - "rule 2 ?r22 0+r3 l7+0+1+r28"
          - "lemma (30000000-1x10-1x13-1x16-1x19)"
          - "rule 1 ?r27 1+l8+0 0+r5"
          - "rule 3 0+l8+g21"
          - "lemma (30000000-1x11-1x14-1x17-1x20)"
          - "rule 1 0+e1"
          - "rule 3 0+l9+g23"
          - "lemma (30000000-1x12-1x15-1x18-1x21)"
          - "rule 1 0+e2"
          - "rule 3 0+l10+g25"
          - "lemma (0-1x1)"
          - "rule 2 ?r22 0+r3 0+1+l11"
          - "lemma (60000000-1x2)"
          - "rule 2 ?r15 0+r3 (-1-1x5+1x28) 1+r19+r28+2+l17+0 ?r13 0+1 ?r27 0+1 0+4+l17+l3"
          - "lemma (60000000-1x3)"
          - "rule 2 ?r15 0+r3 (-1-1x6+1x28) 1+r19+r20+r25+2+l18+0 ?r11 0+1 ?r29 r20+0+4+l18+l4 0+1"
          - "lemma (0+1x1)"
          - "rule 2 r20+0+l14"
          - "lemma (0+1x2)"
          - "rule 2 l15+0+r25"
          - "lemma (0+1x3)"
          - "rule 2 ?r22 0+r3 0+r28+1+l16"
          - "lemma (60000000-1x2-1x5)"
          - "rule 1 ?r20 0+r5 (-1+1x26+1x29-1x31|-1+1x11-1x28) 0+2+r51+l19+e1+3+1 (-1+1x27) ?r34 ?r50 0+2 1+0+l19+5+e1 0+1 ?r16 ?r36 ?3 0+1 0+2 0+2 0+1"
          - "lemma (60000000-1x3-1x6)"
          - "rule 1 ?r20 0+r5 (-1+1x26-1x34) r43+0+l18+2 ?r52 0+1 ?r14 ?r10 0+r5 ?r42 0+1 2+5+0+r43+r48+l20+e2+6 0+2 0+1"
          - "lemma (30000000-1x2-1x5+1x11+1x14+1x17+1x20)"
          - "rule 1 ?r20 0+r5 (0-1x27) ?r16 ?r36 1+3+0+l19+4+r51 0+2 0+1 ?r34 ?r50 0+2 1+l19+4+0 0+1"
          - "rule 3 0+l21"
          - "lemma (30000000-1x3-1x6+1x12+1x15+1x18+1x21)"
          - "rule 1 ?r20 0+r5 (-2+1x25) ?r10 0+r5 0+1 ?r40 ?r52 1+r43+0+5+l20 0+2 0+2 ?r9 0+1 ?r42 0+2 ?r14 0+4+1+r43+r48+l20+5 0+2"
          - "rule 3 0+l22"
          - "lemma (30000000-1x2-1x5+1x11+1x14+1x17)"
          - "rule 1 ?r20 0+r5 (0-1x27) ?r16 ?r36 1+3+0+l21+4+r51 0+2 0+1 ?r34 ?r50 0+2 1+l21+4+0 0+1"
          - "rule 3 0+l23"
          - "lemma (30000000-1x3-1x6+1x12+1x15+1x18)"
          - "rule 1 ?r20 0+r5 (-2+1x25) ?r10 0+r5 0+1 ?r40 ?r52 1+r43+0+l22+5 0+2 0+2 ?r9 0+1 ?r42 0+2 ?r14 0+4+1+r43+r48+l22+5 0+2"
          - "rule 3 0+l24"
          - "lemma (30000000-1x2-1x5+1x11+1x14)"
          - "rule 1 ?r20 0+r5 (0-1x27) ?r16 ?r36 1+3+0+4+l23+r51 0+2 0+1 ?r34 ?r50 0+2 1+4+l23+0 0+1"
          - "rule 3 ?l29 0+1 0+r0"
          - "lemma (30000000-1x3-1x6+1x12+1x15)"
          - "rule 1 ?r20 0+r5 (-2+1x25) ?r10 0+r5 0+1 ?r40 ?r52 1+r43+0+l24+5 0+2 0+2 ?r9 0+1 ?r42 0+2 ?r14 0+4+1+r43+r48+l24+5 0+2"
          - "rule 3 ?l28 0+1 0+r0"
          - "lemma (0-1x2-1x5+1x11+1x14|-2+1x23)"
          - "rule 1 ?r20 0+r5 ?l25 (-1+1x26+1x29-1x31|-1+1x11-1x28) 0+3+r51+5+2+1 (-1+1x27) ?r34 ?r50 0+2 1+0+4+7 0+1 ?r16 ?r36 ?3 0+1 0+2 0+2 0+1 0+2"
          - "rule 3 ?l35 0+2 0+1"
          - "lemma (0-1x2-1x5+1x11+1x14+1x17|-3+1x23)"
          - "rule 1 ?r20 0+r5 ?l26 (0-1x27) ?r16 ?r36 1+4+0+3+6+r51 0+2 0+1 ?r34 ?r50 0+2 1+3+6+0 0+1 0+2"
          - "rule 3 ?l25 0+2 0+1"
          - "lemma (0-1x2-1x5+1x11+1x14+1x17+1x20|-4+1x23)"
          - "rule 1 ?r20 0+r5 ?l27 (0-1x27) ?r16 ?r36 1+4+0+3+6+r51 0+2 0+1 ?r34 ?r50 0+2 1+3+6+0 0+1 0+2"
          - "rule 3 ?l26 0+2 0+1"
          - "lemma (30000000-1x3-1x6+1x12|-5+1x23)"
          - "rule 1 ?r20 0+r5 ?l28 (-2+1x25) ?r10 0+r5 0+1 ?r40 ?r52 1+r43+0+4+7 0+2 0+2 ?r9 0+1 ?r42 0+2 ?r14 0+5+1+r43+r48+4+7 0+2 0+2"
          - "rule 3 ?l31 0+2 0+1"
          - "lemma (30000000-1x2-1x5+1x11|-5+1x23)"
          - "rule 1 ?r20 0+r5 ?l29 (-1+1x26+1x29-1x31|-1+1x11-1x28) 0+3+r51+2+5+1 (-1+1x27) ?r34 ?r50 0+2 1+0+4+7 0+1 ?r16 ?r36 ?3 0+1 0+2 0+2 0+1 0+2"
          - "rule 3 ?l30 0+2 0+1"
          - "lemma (30000000-1x2-1x5|-4+1x23)"
          - "rule 1 ?r20 0+r5 ?l27 (-1+1x11-1x28|-1+1x26+1x29-1x31) 3+0+r51+2+e1+5+1 (-1+1x27) ?r34 ?r50 0+2 1+0+4+7+e1 0+1 ?r16 ?r36 ?3 0+2 0+1 0+2 0+1 0+2"
          - "lemma (30000000-1x3-1x6|-4+1x23)"
          - "rule 1 ?r20 0+r5 ?l32 (-2+1x25) ?r10 0+r5 0+1 ?r40 ?r52 r43+0+7+4+e2+1 0+2 0+2 ?r9 0+1 ?r42 0+2 ?r14 0+5+1+r43+7+4+e2+r48 0+2 0+2"
          - "lemma (0-1x3-1x6+1x12+1x15+1x18+1x21|-4+1x23)"
          - "rule 1 ?r20 0+r5 ?l32 (-2+1x25) ?r10 0+r5 0+1 ?r40 ?r52 1+r43+0+7+4 0+2 0+2 ?r9 0+1 ?r42 0+2 ?r14 0+5+1+r43+r48+7+4 0+2 0+2"
          - "rule 3 ?l33 0+2 0+1"
          - "lemma (0-1x3-1x6+1x12+1x15+1x18|-3+1x23)"
          - "rule 1 ?r20 0+r5 ?l33 (-2+1x25) ?r10 0+r5 0+1 ?r40 ?r52 1+r43+0+4+7 0+2 0+2 ?r9 0+1 ?r42 0+2 ?r14 0+5+1+r43+r48+4+7 0+2 0+2"
          - "rule 3 ?l34 0+2 0+1"
          - "lemma (0-1x3-1x6+1x12+1x15|-2+1x23)"
          - "rule 1 ?r20 0+r5 ?l34 (-1+1x12-1x32|-1+1x26-1x34) r43+0+5+2+1 (-1+1x26-1x34) ?1 ?r40 0+1 ?r9 0+1 ?r42 0+2 ?r14 r3+0+8+r43+5+10+7+1 0+2 0+1 ?r52 0+1 ?r14 ?r10 0+r5 ?r42 0+1 2+7+0+r43+9+6+r48 0+2 0+1 0+2"
          - "rule 3 ?l36 0+2 0+1"
          - "lemma (0-1x2-1x5+1x11|-1+1x23)"
          - "rule 1 ?r20 0+r5 ?l35 (-1+1x26+1x29-1x31|-1+1x11-1x28) 0+3+r51+5+2+1 (-1+1x27) ?r34 ?r50 0+2 1+0+4+7 0+1 ?r16 ?r36 ?3 0+1 0+2 0+2 0+1 0+2"
          - "rule 3 0+g29"
          - "lemma (0-1x3-1x6+1x12|-1+1x23)"
          - "rule 1 ?r20 0+r5 ?l36 (-1+1x12-1x32|-1+1x26-1x34) r43+0+5+2+1 (-1+1x26-1x34) ?1 ?r40 0+1 ?r9 0+1 ?r42 0+2 ?r14 r3+0+8+r43+5+10+7+1 0+2 0+1 ?r52 0+1 ?r14 ?r10 0+r5 ?r42 0+1 2+7+0+r43+9+6+r48 0+2 0+1 0+2"
          - "rule 3 0+g29"
          - "target 0"
          - "hit 0 0+l0"
          - "hit 1 0+l1"
          - "target 1"
          - "hit 0 0+l2"
          - "hit 1 0+l3"
          - "hit 2 0+l4"
          - "target 2"
          - "hit 0 0+l5"
          - "hit 1 0+l6"
          - "hit 2 0+l7"
          - "target 3"
          - "hit 0 0+l8"
          - "hit 1 0+l9"
          - "hit 2 0+l10"
          - "target 4"
          - "hit 0 0+l11"
          - "hit 1 0+l12"
          - "hit 2 0+l13"
          - "target 5"
          - "hit 0 0+r23"
          - "target 6"
          - "target 7"
          - "target 8"
          - "target 9"
          - "target 10"
          - "target 11"
          - "target 12"
          - "hit 0 0+l11"
          - "hit 1 0+l14"
