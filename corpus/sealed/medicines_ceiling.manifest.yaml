proof-manifest:
  format: 1
  contract: medicines_ceiling
  parties:
    - name: pharmacy
      legal-name: "Lindgarden Pharmacy"
    - name: region
      legal-name: "Region Norrsken"
  source-sha256: "0735e4af2408fcf636d6ada93c1afa280ca7a4fbde395ffb630ab0a9bd0034d1"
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
      summary: "place invariants; 0 pools, 3 boundary accounts"
    - property: pool-safety
      verdict: PROVEN
      summary: "no pool declared"
    - property: ceiling-safety
      verdict: PROVEN
      summary: "invariant method"
    - property: range-safety
      verdict: PROVEN
      summary: "no negative amount, no value out of range, no division by zero"
    - property: claims
      verdict: PROVEN
      summary: "1 invariant, 1 assert, 1 ensures, 2 possible"
    - property: dead-joins
      verdict: PROVEN
      summary: "no join declared"
    - property: dead-branches
      verdict: PROVEN
      summary: "1 event and 1 branch, both reachable"
    - property: fragment-exits
      verdict: PROVEN
      summary: "no exit from the bounded linear fragment"
  obligations:
    - id: conservation/SEK
      statement: "pools and accounts keep their total of SEK"
      verdict: PROVEN
      method: invariant
      invariants: [1, 2]
    - id: ceiling-safety/whole_term
      statement: "outflow(patient) <= 2 * most_per_period"
      prose: "Section 7: eighteen months touch two periods at most."
      verdict: PROVEN
      method: invariant
      invariants: [3, 4, 5, 6, 7, 8, 9, 10]
    - id: range-safety/dispense/set-ca0246
      statement: "set bought = 0"
      verdict: PROVEN
      method: invariant
    - id: range-safety/dispense/set-2592ed
      statement: "set paid_in_period = 0"
      verdict: PROVEN
      method: invariant
    - id: range-safety/dispense/argument-42839d
      statement: "bought + price"
      verdict: PROVEN
      method: invariant
    - id: range-safety/dispense/argument-6ef6e4
      statement: bought
      verdict: PROVEN
      method: invariant
    - id: range-safety/dispense/amount-23391d
      statement: "debit own from patient"
      verdict: PROVEN
      method: invariant
    - id: range-safety/dispense/amount-87d54d
      statement: "debit price - own from benefit_scheme"
      verdict: PROVEN
      method: invariant
    - id: range-safety/dispense/amount-27e939
      statement: "credit price to pharmacy_till"
      verdict: PROVEN
      method: invariant
    - id: range-safety/dispense/set-530ca6
      statement: "set bought = bought + price"
      verdict: PROVEN
      method: invariant
    - id: range-safety/dispense/set-ba1fdc
      statement: "set paid_in_period = paid_in_period + own"
      verdict: PROVEN
      method: invariant
      invariants: [11]
    - id: range-safety/dispense/patient_share/argument-04d092
      statement: total
      verdict: PROVEN
      method: invariant
    - id: range-safety/dispense/patient_share/argument-350ca8
      statement: "0"
      verdict: PROVEN
      method: invariant
    - id: range-safety/dispense/patient_share/argument-28ff9f
      statement: "1_425 SEK"
      verdict: PROVEN
      method: invariant
    - id: range-safety/dispense/patient_share/argument-04d092-2
      statement: total
      verdict: PROVEN
      method: invariant
    - id: range-safety/dispense/patient_share/argument-28ff9f-2
      statement: "1_425 SEK"
      verdict: PROVEN
      method: invariant
    - id: range-safety/dispense/patient_share/argument-9c9a7e
      statement: "2_720 SEK"
      verdict: PROVEN
      method: invariant
    - id: range-safety/dispense/patient_share/argument-04d092-3
      statement: total
      verdict: PROVEN
      method: invariant
    - id: range-safety/dispense/patient_share/argument-9c9a7e-2
      statement: "2_720 SEK"
      verdict: PROVEN
      method: invariant
    - id: range-safety/dispense/patient_share/argument-1622d6
      statement: "5_054 SEK"
      verdict: PROVEN
      method: invariant
    - id: range-safety/dispense/patient_share/argument-04d092-4
      statement: total
      verdict: PROVEN
      method: invariant
    - id: range-safety/dispense/patient_share/argument-1622d6-2
      statement: "5_054 SEK"
      verdict: PROVEN
      method: invariant
    - id: range-safety/dispense/patient_share/argument-5c5f58
      statement: "6_994 SEK"
      verdict: PROVEN
      method: invariant
    - id: claims/follows_the_steps
      statement: "paid_in_period == patient_share(bought)"
      prose: "Section 6: it makes no difference how the purchases are divided."
      verdict: PROVEN
      method: invariant
      invariants: [11, 12]
    - id: claims/free_card
      statement: "paid_in_period == most_per_period and bought == 6_994 SEK"
      verdict: PROVEN
      method: replay
    - id: claims/second_period
      statement: "outflow(patient) > most_per_period"
      verdict: PROVEN
      method: replay
    - id: claims/dispense/patient_share/ensures-5901d0
      statement: "ensures result <= total and result <= most_per_period"
      verdict: PROVEN
      method: invariant
    - id: claims/dispense/band/assert-46b844
      statement: "assert low < high"
      verdict: PROVEN
      method: invariant
    - id: dead-branches/dispense
      statement: "event dispense"
      prose: "Section 4: a period runs for 365 days from the purchase that opens it."
      verdict: PROVEN
      method: replay
    - id: dead-branches/dispense/then-427405
      statement: "if now >= period_ends"
      verdict: PROVEN
      method: replay
  invariants:
    - "patient + benefit_scheme + pharmacy_till <= 0 SEK"
    - "patient + benefit_scheme + pharmacy_till >= 0 SEK"
    - "outflow(patient) <= 5_700 SEK"
    - "patient + outflow(patient) <= 0 SEK"
    - "outflow(patient) <= 2_850 SEK or period_ends >= 2028-07-01"
    - "outflow(patient) <= paid_in_period + 2_850 SEK"
    - "period_ends >= 2027-07-02 or bought <= 0 SEK"
    - "patient >= 0 SEK or period_ends >= 2027-07-02"
    - "outflow(patient) <= paid_in_period or period_ends >= 2028-07-01"
    - "patient <= -0.01 SEK or period_ends <= 2027-01-01"
    - "paid_in_period <= round_down((20 * min(bought, 1_425 SEK) + 10 * max(min(bought, 2_720 SEK) - 1_425 SEK, 0 SEK) + 5 * max(min(bought, 5_054 SEK) - 2_720 SEK, 0 SEK) + 2 * max(min(bought, 6_994 SEK) - 5_054 SEK, 0 SEK)) / 20)"
    - "round_down((20 * min(bought, 1_425 SEK) + 10 * max(min(bought, 2_720 SEK) - 1_425 SEK, 0 SEK) + 5 * max(min(bought, 5_054 SEK) - 2_720 SEK, 0 SEK) + 2 * max(min(bought, 6_994 SEK) - 5_054 SEK, 0 SEK)) / 20) <= paid_in_period"
  effect-matrix:
    rows:
      - patient
      - benefit_scheme
      - pharmacy_till
    columns:
      - "dispense.1: patient -> () => patient -1"
      - "dispense.2: benefit_scheme -> () => benefit_scheme -1"
      - "dispense.3: () -> pharmacy_till => pharmacy_till +1"
  source: |2+
    /// One patient's cost ceiling for prescribed medicines. The patient's share falls in steps.
    contract medicines_ceiling
    term 2027-01-01 .. 2028-06-30

    party pharmacy "Lindgarden Pharmacy"
    party region "Region Norrsken"

    unit SEK decimals 2
    const most_per_period = 2_850 SEK
    type Total = SEK[0 .. 5_000_000]

    account patient: SEK
    account benefit_scheme: SEK
    account pharmacy_till: SEK
    var period_ends: date = 2027-01-01
    var bought: Total = 0
    var paid_in_period: SEK[0 .. 2_850] = 0

    fn band(total: Total, low: Total, high: Total) -> SEK {
      assert low < high
      return max(0, min(total, high) - low)
    }

    /// Section 5: all of the first 1,425 kronor, then a half, a quarter and a tenth, and then nothing.
    fn patient_share(total: Total) -> SEK {
      ensures result <= total and result <= most_per_period
      return round_down(
        band(total, 0, 1_425 SEK)
        + 50% of band(total, 1_425 SEK, 2_720 SEK)
        + 25% of band(total, 2_720 SEK, 5_054 SEK)
        + 10% of band(total, 5_054 SEK, 6_994 SEK)
      )
    }

    /// Section 6: it makes no difference how the purchases are divided.
    invariant follows_the_steps: paid_in_period == patient_share(bought)
    /// Section 7: eighteen months touch two periods at most.
    ceiling whole_term: outflow(patient) <= 2 * most_per_period
    possible free_card: paid_in_period == most_per_period and bought == 6_994 SEK
    possible second_period: outflow(patient) > most_per_period

    /// Section 4: a period runs for 365 days from the purchase that opens it.
    event dispense(price: SEK[0.01 .. 250_000]) by pharmacy {
      if now >= period_ends {
        set period_ends = now + 365 days
        set bought = 0
        set paid_in_period = 0
      }
      require bought + price <= 5_000_000 SEK else "needs the region's own decision"
      let own = patient_share(bought + price) - patient_share(bought)
      debit own from patient
      debit price - own from benefit_scheme
      credit price to pharmacy_till
      set bought = bought + price
      set paid_in_period = paid_in_period + own
    }
  evidence:
    model-version: 1
    witnesses:
      - obligation: claims/free_card
        log:
          - '{"event": "dispense", "by": "pharmacy", "date": "2027-01-01", "args": {"price": "6994.00"}}'
      - obligation: claims/second_period
        log:
          - '{"event": "dispense", "by": "pharmacy", "date": "2027-01-01", "args": {"price": "200000.00"}}'
          - '{"event": "dispense", "by": "pharmacy", "date": "2028-01-01", "args": {"price": "200000.00"}}'
      - obligation: dead-branches/dispense
        log:
          - '{"event": "dispense", "by": "pharmacy", "date": "2027-01-01", "args": {"price": "20000.00"}}'
      - obligation: dead-branches/dispense/then-427405
        log:
          - '{"event": "dispense", "by": "pharmacy", "date": "2027-01-01", "args": {"price": "20000.00"}}'
    certificates:
      - from: first-state
        model-sha256: fd3061e705f7cb4b16658a49093dbf1140d25592e15afd1d397bd762881d1984
        steps:
          - "lemma (0-1x0-1x2-1x3)"
          - "lemma (0+1x0+1x2+1x3)"
          - "lemma (570000-1x1)"
          - "rule 1 (-285001+1x1) r87+0+1+r54 ?l6 0+1 (-1+1x4-1x16) r1+1+0 ?r17 0+1 0+r98+4+l7"
          - "lemma (0-1x6+1x15)"
          - "rule 1 (-1+1x5-1x9|505399-1x13+1x14) g12+1+g29+0+g31 (-1+1x20) 0+r87+2 ?r18 ?r12 0+1 (271999-1x11+1x12|-1+1x19-1x29) 2+r60+0+1+g21+g23 (0-1x5+1x9|-1+1x19-1x29) ?g14 0+2 4+r60+1+0+2 (-1+1x19-1x29|142499-1x9+1x10) ?3 ?g26 0+1 ?4 ?10 0+1 ?g34 0+1 30*9+20*r16+10*r60+30*6+10*r67+5*r75+2*r83+r89+20*l3+5*3+2*0+g39+20*g9+10*g13+20*13+10*5 0+4 0+2 (0-1x5+1x9|-1+1x19-1x30) ?g14 0+2 6+r64+1+2+0 (271999-1x11+1x12|-1+1x14|-1+1x19-1x30|142499-1x29|142499-1x9+1x10) 15*9+20*r16+20*1+5*r64+15*2+10*r69+5*r75+2*r83+r89+20*l3+20*g8+2*3+g39+10*0+10*g13+5*g21+20*13+5*4 (-1+1x19-1x30|142499-1x29|142499-1x9+1x10) ?4 ?12 0+1 ?g34 0+1 ?6 ?g26 0+1 10*13+20*r16+20*6+10*7+10*r69+5*r75+2*r83+r89+20*l3+20*g8+2*2+g39+10*5+10*g13+20*17+5*0 0+1 0+6 0+5 0+4 0+3 (-1+1x14|271999-1x11+1x12|-1+1x19-1x32|271999-1x30|142499-1x29) 5*11+20*r16+20*0+10*1+10*r69+5*2+5*r77+2*r83+r89+20*l3+20*g8+10*g16+g39+5*3+5*g21+20*15+2*4 (0-1x14|-1+1x19-1x32) ?g34 10+1+2+g29+0+r72 0+2 (-1+1x19-1x32|0-1x19+1x30|142499-1x29) ?r66 0+2 ?4 ?6 0+1 ?g26 0+1 20*r16+20*4+15*3+10*r69+5*6+5*r77+2*r83+r89+20*l3+20*g8+10*g16+5*0+2*2+g39+20*19+5*5 0+5 0+2 0+3 0+4 (-1+1x14|-1+1x19-1x34|0-1x19+1x32|271999-1x30|142499-1x29) ?r74 0+3 20*r16+20*1+10*2+10*r69+7*0+2*3+5*r77+2*4+2*r85+r89+20*l3+20*g8+10*g16+5*g24+g39+20*19+2*5 (-1+1x19-1x34|0-1x19+1x32|271999-1x30|142499-1x29) ?r74 0+3 ?5 ?g34 2*17+20*r16+20*3+10*4+10*r69+5*2+5*r77+2*6+2*r85+r89+20*l3+20*g8+10*g16+5*g24+g39+2*g29+20*21+2*0 0+1 0+5 0+4 0+3 0+2 (142499-1x9+1x10) ?9 ?r62 0+1 ?8 ?r66 0+1 ?7 ?r74 0+1 ?7 ?r82 0+1 20*6+10*4+10*r69+5*2+5*r77+2*0+2*r85+r89+20*24+20*r15 0+2 0+3 0+5 0+2 0+3 0+1 0+3 0+1 ?g18 0+1 (-1+1x19-1x29) ?13 ?13 ?g26 0+2 ?20 0+2 ?g34 0+1 20*19+20*r16+20*5+10*r67+5*r75+2*r83+r89+20*l3+10*6+5*2+2*0+g39+20*g9+20*23 0+2 0+1 ?r62 0+1 (-1+1x5-1x9) r11+1+3+4+0+2 ?12 0+1 ?r66 0+1 ?9 ?r74 0+1 ?9 ?r82 0+1 20*7+10*4+10*r69+5*2+5*r77+2*0+2*r85+r89+20*26+20*r15 0+2 0+3 0+6 0+2 0+4 0+1"
          - "lemma (0+1x6-1x15)"
          - "rule 1 (-1+1x19) 0+r93+1+r14 ?r13 ?r17 0+1 (-1+1x5-1x8) 20*r11+20*1+20*r93+20*l4+10*g15+5*g23+2*g31+g37+20*0+20*4 ?g10 0+1 (-1+1x5-1x9|505399-1x34+1x35) 10*r11+20*4+10*r81+10*r83+10*0+20*l4+20*2+5*g23+2*g31+g37+10*g17+10*1+20*r15 (-1+1x5-1x11|271999-1x9|505399-1x34+1x35|271999-1x32+1x33|142499-1x30+1x31) 5*r11+20*8+20*r60+10*r64+10*0+5*r72+5*1+5*r81+3*r83+5*2+r91+20*l4+20*6+g37+10*3+10*g17+5*g25+5*4+20*11+2*g31 (-1+1x5-1x13|505399-1x11|271999-1x9|505399-1x34+1x35|271999-1x32+1x33|142499-1x30+1x31) 2*r11+20*10+20*r60+10*r64+10*0+5*r72+5*1+2*r81+2*2+r91+20*l4+20*8+g37+10*3+10*g17+5*4+5*g25+2*g33+20*13+2*5 (505399-1x34+1x35|271999-1x32+1x33|142499-1x30+1x31) ?5 ?g14 0+1 ?6 ?g22 0+1 ?7 ?g30 0+1 20*14+20*r94+20*l4+20*12+g37+10*4+10*g17+5*2+5*g25+2*0+2*g33+20*17+20*r54 0+1 0+3 0+7 0+6 0+5 0+1 0+5 0+4 0+3 0+3 (505399-1x11|271999-1x9|-1+1x35|271999-1x32+1x33|142499-1x30+1x31) 20*11+20*r60+10*r64+10*0+5*1+2*2+r91+20*l4+20*9+2*g31+g37+10*3+10*g17+5*4+5*g25+20*14+5*r72 (271999-1x9|-1+1x35|271999-1x32+1x33|142499-1x30+1x31) ?4 ?g22 5*r11+20*13+20*r60+10*r64+10*2+5*r73+5*3+2*4+r91+20*l4+20*11+2*g31+g37+10*5+10*g17+5*g25+20*16+5*0 0+1 0+4 0+3 0+2 0+1 (271999-1x32+1x33|142499-1x30+1x31) ?4 ?r86 0+1 ?4 ?g14 r11+r73+5+1+0+r75 0+1 0+1 0+4 0+3 0+2 0+1 (271999-1x9|-1+1x35|-1+1x33|142499-1x30+1x31) 20*13+20*r60+10*0+5*1+2*2+r91+20*l4+20*11+5*g23+2*g31+g37+10*3+10*g17+20*16+10*r64 (-1+1x35|-1+1x33|142499-1x30+1x31) ?3 ?g14 10*r11+20*15+20*r60+10*r65+10*2+5*3+2*4+r91+20*l4+20*13+2*g31+g37+10*g17+10*0+20*18+5*g23 0+1 0+3 0+2 0+1 (-1+1x19-1x32|0-1x35|-272000+1x32-1x33) ?r78 0+1 ?r86 1+2+r81+3+0+4 0+3 (142499-1x30+1x31) ?4 ?r78 0+1 ?4 ?4 ?r74 0+1 3+4+0 0+1 0+3 0+1 0+3 0+1 ?r70 0+1 (-1+1x19-1x30) 20*15+20*0+20*1+20*2+20*r93+20*l4+20*13+5*g23+2*g31+g37+20*18+10*g15 ?r66 0+1 2+3+0 0+1"
          - "lemma (0-1x0-1x1)"
          - "lemma (285000-1x1|-21366+1x4)"
          - "rule 1 (21000-1x4|-1+1x4-1x16) ?r8 0+1 3+1+0+2 (-1-1x0) r87+3+0+l5+r54 ?l9 0+1 ?2 0+1 ?r6 0+1 ?r17 0+2 (-1+1x1-1x6) 1+8+0+r98 ?l10 0+1 0+3+8"
          - "lemma (285000-1x1+1x6)"
          - "rule 1 (-285001+1x1) r14+1+0 ?l6 0+1 (-1+1x4-1x16) r1+1+0 ?r17 0+1 0+4+l7"
          - "lemma (-21001+1x4|0-1x5)"
          - "rule 1 (21000-1x4|-1+1x4-1x18) 1+0+3 (0-1x4+1x16) ?r6 0+1 ?2 ?l9 ?l11 0+1 r0+0+4 0+1 0+1 ?r8 0+1 r0+0+4"
          - "lemma (0+1x0|-21001+1x4)"
          - "rule 1 (-1+1x4-1x16|21000-1x4) ?r8 0+2 1+3+2+0 (21000-1x4) ?1 ?r6 0+1 2+4+0 0+1 ?l9 ?l11 0+1 (0-1x4+1x16) r0+1+0 ?r8 0+1 r0+6+0 0+1"
          - "lemma (0-1x1+1x6|-21366+1x4)"
          - "rule 1 (21365-1x4|-1+1x4-1x18) 1+0+2 (0-1x4+1x16) ?r6 0+1 ?r17 0+2 ?3 ?l10 2+7+0 0+1 0+2 ?r8 0+1 (21000-1x4) 4+2+1+0 ?l9 r14+l5+6+0 0+1"
          - "lemma (-1-1x0|20819-1x4)"
          - "rule 1 (-1+1x17+1x19-1x21) 20*r3+20*0+10*r31+5*r40+2*r49+r55+20*g0+20*l5+20*2+20*r93 ?r25 0+1 (0+1x0) 0+4+r94 ?l11 0+1 ?l8 0+1 20*0+20*r11+20*3+10*r31+5*r40+2*r49+r55+20*r93+20*l5+20*6+20*g0"
          - "target 0"
          - "hit 0 0+l0"
          - "hit 1 0+l1"
          - "target 1"
          - "hit 0 0+l2"
          - "target 2"
          - "target 3"
          - "target 4"
          - "hit 0 0+r19"
          - "target 5"
          - "target 6"
          - "hit 0 (-1+1x17+1x19-1x21) 20*r3+20*0+10*r31+5*r40+2*r49+r55+20*1+20*r93 ?r25 0+1 (271999-1x32+1x33|-1+1x17+1x19-1x22) r3+0+r73+r75+1+r28 (505399-1x34+1x35|142499-1x30+1x31|-1+1x33|-1+1x17+1x19-1x22) 12*r3+20*5+2*r28+12*0+10*r33+5*r40+2*r49+r55+20*r60+10*r65+10*2+5*1+2*r81+r91+20*7+2*3 (142499-1x30+1x31|-1+1x33|-1+1x17+1x19-1x22) ?3 ?r86 0+1 10*r3+20*7+10*2+10*r33+5*r40+2*r49+r55+20*r60+10*r65+10*4+5*3+r91+20*9+2*0 0+3 0+2 0+1 (-1+1x19-1x30|-142500+1x30-1x31|-1+1x17+1x19-1x22) ?r70 0+2 20*7+10*1+10*r33+5*r40+2*r49+r55+10*3+10*0+10*2+20*r93+20*9+10*r3 (-1+1x17+1x19-1x22) ?4 ?r78 0+1 ?4 ?r70 0+1 ?5 ?r66 0+1 2+3+0 0+2 0+5 0+1 0+3 0+1 ?r30 0+1 (505399-1x34+1x35|-1+1x17+1x19-1x24) 5*r3+20*8+10*2+10*r33+5*0+5*r42+2*r49+r55+20*r60+10*r68+5*r76+5*r81+5*1+r91+20*10+3*r83 (271999-1x32+1x33|-1+1x35|-1+1x17+1x19-1x24) 5*r3+20*10+10*4+10*r33+5*0+2*r49+r55+20*r60+10*r68+5*r73+5*2+2*1+r91+20*12+5*r42 (-1+1x17+1x19-1x24) ?2 ?r86 0+1 ?3 ?r78 0+1 20*13+15*7+10*r33+5*4+5*r42+2*r49+r55+20*r60+10*r68+5*0+2*2+r91+20*15+5*8 0+1 0+3 0+1 ?r39 0+1 (-1+1x35|-1+1x17+1x19-1x26) 20*12+10*6+10*r33+7*2+2*3+5*r42+2*0+2*r51+r55+20*r60+10*r68+5*r76+r91+20*14+2*1 (-1+1x17+1x19-1x26) ?1 ?r86 2*r3+20*14+10*8+10*r33+5*4+5*r42+2*2+2*r51+r55+20*r60+10*r68+5*r76+2*r81+r91+20*16+2*0 0+1 0+1 ?r48 0+1 20*13+10*7+10*r33+5*3+5*r42+2*0+2*r51+r55+20*r60+10*r68+5*r76+r91+20*15+2*r84"
          - "target 7"
          - "hit 0 (-1+1x19-1x29|505399-1x26+1x27) 20*r23+10*r32+5*r41+20*r47+18*r49+20*0+r57+20*r60+20*1+20*2+20*r87 (-1+1x19-1x30|142499-1x29|505399-1x26+1x27) 20*r23+10*r32+5*r41+10*r47+8*r49+10*0+r57+20*1+10*2+10*r69+5*r75+2*r83+r89+20*4+10*r3 (-1+1x19-1x32|271999-1x30|142499-1x29|505399-1x26+1x27) 15*r3+20*r23+10*r32+5*r41+5*r47+3*r49+5*0+r57+20*1+10*2+10*r69+5*3+5*r77+r89+20*6+2*r83 (505399-1x26+1x27|-1+1x19-1x34) ?4 ?r62 0+1 ?5 ?r66 0+1 ?6 ?r74 0+1 18*r3+20*r23+10*r32+5*r41+2*r47+2*7+r57+20*4+10*2+10*r69+5*0+5*r77+2*6+r89+20*11+2*r85 0+1 0+3 0+6 0+1 0+4 0+2 (-1+1x19-1x32|271999-1x30|142499-1x29|271999-1x24+1x25|-1+1x27) 15*r3+20*r23+10*r32+5*r38+5*1+2*0+r57+20*2+10*3+10*r69+5*r77+2*r83+r89+20*9+5*4 (271999-1x30|142499-1x29|271999-1x24+1x25|-1+1x27) ?4 ?r74 0+1 20*r3+20*r23+10*r32+5*3+2*2+r57+20*4+10*5+10*r69+5*0+5*r77+2*r83+r89+20*11+5*r37 0+4 0+3 0+2 0+1 (142499-1x29|271999-1x24+1x25|-1+1x27) ?3 ?r66 10*r3+20*r23+10*r32+10*r38+10*3+2*2+r57+20*4+10*0+10*r69+5*r75+2*r83+r89+20*11+5*r40 0+1 0+3 0+2 0+1 (271999-1x24+1x25|-1+1x27) ?2 ?r62 20*r23+10*r32+20*r38+15*r40+20*3+2*2+r57+20*0+10*r67+2*r83+r89+20*11+5*r75 0+1 0+2 0+1 (271999-1x30|142499-1x29|142499-1x22+1x23|-1+1x25|-1+1x27) 20*r3+20*r23+10*2+5*1+2*0+r57+20*3+10*4+10*r69+5*r75+2*r83+r89+20*13+10*r28 (142499-1x29|142499-1x22+1x23|-1+1x25|-1+1x27) ?4 ?r66 10*r3+20*r23+10*r29+10*4+5*3+2*2+r57+20*5+10*r69+5*r75+2*r83+r89+20*15+10*0 0+1 0+4 0+3 0+2 0+1 (142499-1x22+1x23|-1+1x25|-1+1x27) ?3 ?r62 10*r23+10*r29+10*4+5*3+2*2+r57+20*0+10*r67+5*r75+2*r83+r89+20*15+10*r24 0+1 0+3 0+2 0+1 (142499-1x29|-1+1x23|-1+1x25|-1+1x27) 20*r3+10*2+5*1+2*0+r57+20*3+10*r67+5*r75+2*r83+r89+20*15+20*r23 (-1+1x27) ?5 ?r43 0+1 ?4 ?r34 0+1 ?5 ?r62 20*r24+10*2+5*4+2*6+r57+10*r67+5*r75+2*r83+r89+20*19+20*0 0+1 0+1 0+3 0+5 0+1 0+3 0+1 ?r52 ?13 ?11 0+2 ?r62 0+2 ?r82 0+2 ?16 ?r66 0+1 ?17 ?r74 0+1 20*r3+20*r23+10*r32+5*r41+2*8+r57+20*5+10*2+10*r69+5*0+5*r77+2*4+2*r85+r89+20*22+2*r46 0+1 0+4 0+7 0+2 0+5 0+1 0+1"
          - "target 8"
          - "target 9"
          - "hit 0 0+r19"
          - "target 10"
          - "hit 0 r14+0+r94"
          - "hit 1 (-1+1x19|142499-1x30+1x31) 1+r65+0+r67 (271999-1x11+1x12|-1+1x5-1x19|-1+1x19-1x29) 1+0+g23+2+g21+r60 (505399-1x13+1x14|-1+1x5-1x19|-1+1x19-1x29) 1+r60+0+g29+2+g31 (142499-1x9+1x10|-1+1x14|-1+1x12|-1+1x5-1x19|142499-1x30+1x31|-1+1x19-1x29) 10*2+20*r16+20*r54+20*0+10*r65+20*r67+10*1+5*r75+2*r83+20*9+20*l3+20*g8+5*3+2*4+g39+10*5+10*g13+r89 (142499-1x30+1x31|-1+1x19-1x29) ?5 ?r13 ?r12 0+1 ?7 ?g26 0+1 ?8 ?g34 0+1 ?9 ?g18 0+1 20*r16+20*r54+20*9+20*r65+30*r67+20*10+5*r75+2*r83+20*15+20*l3+20*g8+10*0+5*4+2*2+g39+r89 0+1 0+3 0+5 0+9 0+8 0+3 0+6 0+1 0+4 0+1 0+2 (142499-1x9+1x10|-1+1x19-1x30|-1+1x14|-1+1x12|-1+1x5-1x19|-1+1x19-1x29) ?6 30*2+20*r16+20*r54+20*1+10*5+10*0+5*r75+2*r83+r89+20*12+20*l3+5*3+2*4+g39+20*g9+10*g13+10*6 0+1 (-1+1x10|-1+1x14|-1+1x12|-1+1x5-1x19|-1+1x19-1x29) 20*1+20*r16+20*r54+20*0+10*r67+5*r75+2*r83+r89+20*11+20*l3+5*2+2*3+g39+20*g9+10*4 (271999-1x30|-142500+1x30-1x31) ?r70 0+1 0+1+2 (-1+1x20|-1+1x19-1x29) 20*r9+20*r54+20*0+10*r67+5*r75+2*r83+r89+20*10+20*1 (-1+1x19-1x29) ?5 ?3 ?r66 ?4 ?r18 ?r12 0+1 ?14 ?14 ?g26 0+2 ?g34 0+2 ?13 ?15 ?g18 0+1 0+2 0+9 0+2 0+3 0+6 0+12 0+1 0+2 0+5 0+11 0+2 0+8 0+1 0+7 0+1 0+4 0+1 0+1 0+1 ?r62 0+1 (-1+1x19) 1+2+0 ?r13 ?r12 0+1 (-1+1x12|-1+1x14|271999-1x30) 20*r16+20*r54+20*6+10*0+10*r69+5*r75+2*r83+r89+20*17+20*l3+20*g8+10*g16+2*1+g39+5*2 (-1+1x19-1x32|271999-1x11+1x12|-1+1x14|271999-1x30) 5*5+20*r16+20*r54+20*8+10*0+10*r69+5*r77+2*r83+r89+20*19+20*l3+20*g8+10*g16+2*1+g39+5*2+5*g21+5*3 (-1+1x14|271999-1x30) ?3 ?g26 ?4 ?r74 0+1 20*r16+20*r54+20*11+10*4+10*r69+5*0+5*r77+2*r83+r89+20*22+20*l3+20*g8+10*g16+2*5+g39+5*g24 0+1 0+4 0+3 0+1 0+2 0+1 (-1+1x19-1x32|-1+1x19-1x34|271999-1x30) ?3 ?g34 7*8+20*r16+20*r54+20*11+10*2+10*r69+5*r77+2*3+2*r85+r89+20*22+20*l3+20*g8+10*g16+5*g24+5*1+g39+7*g29+7*0+5*4 0+1 0+1 (-1+1x19-1x34|505399-1x13+1x14|271999-1x30) ?3 ?r74 0+1 2*9+20*r16+20*r54+20*12+10*2+10*r69+5*r77+2*4+2*r85+r89+20*23+20*l3+20*g8+10*g16+5*g24+g39+2*g29+2*3+5*0 0+3 0+1 (-1+1x19-1x32|0-1x19+1x34|271999-1x30) ?r82 0+2 20*r15+20*r54+20*12+10*1+10*r69+5*r77+7*0+5*2+2*r85+r89+20*23+5*3 (271999-1x30) ?4 ?g34 ?4 ?r82 0+1 ?5 ?r74 0+1 20*r15+20*r54+20*16+10*6+10*r69+5*r77+2*2+2*r85+r89+20*27+5*0 0+2 0+5 0+1 0+3 0+1 0+1 ?r66 (271999-1x11+1x12|-1+1x10) 5*10+20*r16+20*r23+10*r32+5*r41+2*r50+r57+25*13+10*2+10*r69+5*r75+2*r83+r89+20*24+20*l3+20*g8+10*0+2*g32+g39+5*1+5*g21+5*14 (505399-1x26+1x27|-1+1x12|-1+1x10|-1+1x17+1x19-1x24) 20*r16+20*r23+10*r32+2*r37+2*0+2*r47+2*3+r57+30*16+10*17+10*5+10*r69+5*r75+2*r83+r89+20*27+20*l3+20*g8+10*1+5*2+2*g32+g39+5*r41 (-1+1x10|-1+1x17+1x19-1x24) ?3 ?g26 0+1 ?4 ?r52 0+1 20*r16+20*r23+10*r32+5*r41+r57+30*19+10*20+10*8+10*r69+5*r75+2*r83+r89+20*30+20*l3+20*g8+10*5+5*2+2*g32+g39+2*0 0+1 0+4 0+3 0+2 (0-1x12) ?g26 13+5+1+0+g21+6 0+1 (505399-1x13+1x14|505399-1x26+1x27) 10*14+20*r16+20*r23+10*r32+5*r41+2*r46+2*0+r57+20*17+10*6+10*r69+5*r75+2*r83+r89+20*28+20*l3+20*g8+10*g16+5*2+g39+10*g29+10*1+8*g31 (142499-1x9+1x10|-1+1x14|505399-1x26+1x27) 10*16+20*r16+20*r23+5*r41+2*r46+2*0+r57+20*19+10*8+10*r69+5*r75+2*r83+r89+20*30+20*l3+20*g8+5*4+2*1+g39+10*2+10*g13+10*r32 (505399-1x26+1x27) ?2 ?g34 0+1 ?3 ?g18 0+1 20*r16+20*r23+10*r32+5*r41+2*r46+2*4+r57+30*22+10*11+10*r69+5*r75+2*r83+r89+20*33+20*l3+20*g8+10*0+5*7+2*2+g39+10*23 0+1 0+3 0+1 ?r52 0+1 (142499-1x9+1x10|-1+1x17+1x19-1x26|271999-1x24+1x25) 10*19+20*r16+20*r23+10*r32+5*r38+5*0+5*1+7*3+5*4+r57+20*22+10*11+10*r69+5*r75+2*r83+r89+20*33+20*l3+20*g8+5*7+g39+10*2+10*g13+2*g32 (-1+1x17+1x19-1x26|271999-1x24+1x25) ?2 ?g18 0+1 ?10 0+1 ?r39 0+1 1+5+7+8+0 0+2 0+1 (699399-1x26) 3+4+0 ?r48 ?2 0+1 ?r43 0+1 (142499-1x9+1x10) 10*23+20*r16+20*r23+10*r32+5*1+2*7+r57+20*26+10*15+10*r69+5*r75+2*r83+r89+20*37+20*l3+20*g8+5*11+2*g32+g39+10*g13+10*0 ?g18 0+1 ?13 0+1 ?r39 0+1 4+5+0 0+1 0+1 0+1"
          - "target 11"
          - "hit 0 0+r19"
          - "target 12"
          - "target 13"
          - "target 14"
          - "hit 0 0+r19"
          - "target 15"
          - "target 16"
          - "target 17"
          - "hit 0 0+r19"
          - "target 18"
          - "target 19"
          - "target 20"
          - "hit 0 0+r19"
          - "target 21"
          - "target 22"
          - "target 23"
          - "hit 0 (505399-1x13+1x14) g36+1+g29+0+g31 ?g34 0+1 (271999-1x11+1x12|142499-1x9+1x10) 20*4+15*g8+10*g13+5*g21+2*2+g39+10*0+5*1+5*g9 (142499-1x9+1x10) ?1 ?g26 0+1 20*6+10*g8+10*g9+10*g13+2*4+g39+10*2+5*0 0+1 ?g18 0+1 (271999-1x11+1x12) 20*6+5*g8+15*g9+5*g21+10*1+2*4+g39+5*0 ?g26 0+1 20*7+20*g9+10*2+2*5+g39+5*0"
          - "hit 1 0+l3"
          - "hit 2 0+l4"
          - "target 26"
          - "hit 0 (271999-1x24+1x25) 20*r23+10*r32+20*r38+20*0+2*r50+r57+20*1+15*r40 ?r43 0+1 (505399-1x26+1x27|142499-1x22+1x23) 12*r23+10*r29+10*0+5*2+2*r47+2*1+r57+20*4+8*r24 (142499-1x22+1x23) ?1 ?r52 0+1 10*r23+10*r24+10*r29+10*2+5*4+r57+20*6+2*0 0+1 ?r34 0+1 (505399-1x26+1x27|-1+1x17+1x19-1x22) 20*r24+2*0+12*2+2*3+5*5+2*r47+r57+20*7+2*1 (-1+1x27) 20*r24+10*2+5*5+r57+20*7+2*0 ?r52 ?2 0+1 ?r30 0+1 5+6+0 0+1"
          - "hit 1 (-1+1x35|142499-1x30+1x31|-1+1x33) 10*r60+10*r65+10*1+5*0+2*2+r91+20*3+10*r61 (-1+1x35|-1+1x31|-1+1x33) 20*r61+10*1+5*0+r91+20*4+2*2 (-1+1x31|-1+1x35) ?2 0+1 0+2 ?r78 5*r60+15*r61+10*3+5*r73+2*2+r91+20*6+5*0 0+1 (-1+1x35) ?1 ?r70 ?5 0+3 0+1 ?r78 20*r60+15*r65+5*3+15*2+5*r73+2*4+r91+20*8+5*0 0+1 0+1 0+1 ?r86 20*r60+5*r76+20*r81+18*1+20*0+r91+20*5+10*r68 0+1"
          - "target 27"
