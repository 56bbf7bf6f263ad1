proof-manifest:
  format: 1
  contract: milestone_signoff
  parties:
    - name: sponsor
      legal-name: "Riverbend Water Authority"
    - name: architect
      legal-name: "Riverbend IT Board"
    - name: auditor
      legal-name: "Fairmark Assurance"
    - name: vendor
      legal-name: "Tallgrass Software GmbH"
  source-sha256: "6613f8c0b26d1b96b2a3ff0243389d4ad7b3e0fc5e51699d2d279a80cd9ba4f7"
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
      summary: "2 matches, all covered"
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
      summary: "2 invariants, 1 possible"
    - property: dead-joins
      verdict: PROVEN
      summary: "1 join, reachable"
    - property: dead-branches
      verdict: PROVEN
      summary: "6 events, all reachable"
    - property: fragment-exits
      verdict: PROVEN
      summary: "no exit from the bounded linear fragment"
  obligations:
    - id: conservation/EUR
      statement: "pools and accounts keep their total of EUR"
      verdict: PROVEN
      method: invariant
      invariants: [1, 2]
    - id: pool-safety/deposit/floor
      statement: "deposit[Milestone] >= 0 EUR"
      verdict: PROVEN
      method: invariant
      invariants: [2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20]
    - id: pool-safety/deposit/capacity
      statement: "deposit[Milestone] <= 420_000 EUR"
      verdict: PROVEN
      method: invariant
      invariants: [6, 7, 10, 11, 12, 13, 14, 15, 17, 21, 22]
    - id: ceiling-safety/fixed_price
      statement: "vendor_bank <= price"
      verdict: PROVEN
      method: invariant
      invariants: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20]
    - id: range-safety/fund/amount-c3970c
      statement: "move worth(m) from sponsor_bank to deposit[m]"
      verdict: PROVEN
      method: invariant
    - id: range-safety/release/amount-08f7f5
      statement: "move worth(current) from deposit[current] to vendor_bank"
      verdict: PROVEN
      method: invariant
    - id: claims/paid_for_results
      statement: "vendor_bank == sum(worth(m) for m in Milestone where accepted[m])"
      prose: "Clause 5.2: the vendor is paid for accepted milestones, once each, and for nothing else."
      verdict: PROVEN
      method: invariant
      invariants: [2, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 23]
    - id: claims/in_order
      statement: "accepted[rollout] implies accepted[pilot] and accepted[design]"
      verdict: PROVEN
      method: invariant
      invariants: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 23]
    - id: claims/completed
      statement: "all(accepted[m] and m in submitted_once for m in Milestone)"
      verdict: PROVEN
      method: replay
    - id: dead-joins/release
      statement: "join release"
      verdict: PROVEN
      method: replay
    - id: dead-branches/fund
      statement: "event fund"
      verdict: PROVEN
      method: replay
    - id: dead-branches/submit
      statement: "event submit"
      verdict: PROVEN
      method: replay
    - id: dead-branches/send_back
      statement: "event send_back"
      prose: "Clause 6.2: the sponsor may send a delivery back within fourteen days, unless a reviewer has signed it."
      verdict: PROVEN
      method: replay
    - id: dead-branches/sponsor_signs
      statement: "event sponsor_signs"
      verdict: PROVEN
      method: replay
    - id: dead-branches/architect_signs
      statement: "event architect_signs"
      verdict: PROVEN
      method: replay
    - id: dead-branches/auditor_signs
      statement: "event auditor_signs"
      verdict: PROVEN
      method: replay
  invariants:
    - "sponsor_bank + vendor_bank + deposit[design] + deposit[pilot] + deposit[rollout] <= 0 EUR"
    - "sponsor_bank + vendor_bank + deposit[design] + deposit[pilot] + deposit[rollout] >= 0 EUR"
    - "deposit[design] >= 0 EUR"
    - "deposit[pilot] >= 0 EUR"
    - "deposit[rollout] >= 0 EUR"
    - "deposit[design] <= 420_000 EUR"
    - "deposit[rollout] <= 420_000 EUR"
    - "vendor_bank <= 420_000 EUR * (if accepted[rollout] then 1 else 0) + 252_000 EUR * (if accepted[pilot] then 1 else 0) + 168_000 EUR * (if accepted[design] then 1 else 0)"
    - "accepted[pilot] or not accepted[rollout]"
    - "840_000 EUR * (if accepted[design] then 1 else 0) + 5 * deposit[design] + sponsor_bank <= 0 EUR"
    - "2_520_000 EUR * position(current) + 15 * deposit[design] + 10 * deposit[pilot] + 6 * sponsor_bank <= 0 EUR"
    - "2_520_000 EUR * position(current) + 15 * deposit[design] + 10 * deposit[pilot] + 6 * sponsor_bank >= 0 EUR"
    - "840_000 EUR * (if funded then 1 else 0) + sponsor_bank >= 0 EUR"
    - "840_000 EUR * (if accepted[design] then 1 else 0) + 5 * deposit[design] + sponsor_bank >= 0 EUR"
    - "2_520_000 EUR * (if accepted[pilot] then 1 else 0) + 10 * deposit[pilot] + 3 * sponsor_bank <= 0 EUR"
    - "deposit[design] <= deposit[pilot]"
    - "deposit[rollout] <= 420_000 EUR * (if funded then 1 else 0)"
    - "vendor_bank <= 420_000 EUR or not under_review"
    - "840_000 EUR * (if funded then 1 else 0) + sponsor_bank <= 0 EUR"
    - "deposit[design] >= 168_000 EUR or current != design or not under_review"
    - "deposit[design] <= 503_999.99 EUR"
    - "deposit[pilot] <= 420_000 EUR"
    - "420_000 EUR * (if accepted[rollout] then 1 else 0) + 252_000 EUR * (if accepted[pilot] then 1 else 0) + 168_000 EUR * (if accepted[design] then 1 else 0) <= vendor_bank"
  effect-matrix:
    rows:
      - sponsor_bank
      - vendor_bank
      - deposit
    columns:
      - "fund.1: sponsor_bank -> deposit => sponsor_bank -1, deposit +1"
      - "release.1: deposit -> vendor_bank => vendor_bank +1, deposit -1"
  source: |2+
    /// A case-handling system in three milestones. Two of three reviewers release each payment.
    contract milestone_signoff
    term 2027-01-11 .. 2028-12-31

    party sponsor "Riverbend Water Authority"
    party architect "Riverbend IT Board"
    party auditor "Fairmark Assurance"
    party vendor "Tallgrass Software GmbH"

    unit EUR decimals 2
    enum Milestone { design, pilot, rollout }
    const price = 840_000 EUR

    account sponsor_bank: EUR
    account vendor_bank: EUR
    pool deposit[Milestone]: EUR capacity 50% of price
    register submitted_once: Milestone
    var funded: bool = false
    var accepted[Milestone]: bool = false
    var current: Milestone = design
    var under_review: bool = false
    var someone_signed: bool = false
    var object_by: date = 2027-01-11

    /// Clause 5.1: the milestones are worth 20%, 30% and 50% of the price.
    fn worth(m: Milestone) -> EUR {
      return match m { design => 20% of price, pilot => 30% of price, rollout => 50% of price }
    }

    /// Clause 5.2: the vendor is paid for accepted milestones, once each, and for nothing else.
    invariant paid_for_results: vendor_bank == sum(worth(m) for m in Milestone where accepted[m])
    ceiling fixed_price: vendor_bank <= price
    invariant in_order: accepted[rollout] implies accepted[pilot] and accepted[design]
    possible completed: all(accepted[m] and m in submitted_once for m in Milestone)

    event fund by sponsor {
      require not funded
      for m in Milestone {
        move worth(m) from sponsor_bank to deposit[m]
      }
      set funded = true
    }

    event submit by vendor {
      require funded and not under_review and not accepted[current]
      append current to submitted_once
      set under_review = true
      set object_by = now + 14 days
    }

    /// Clause 6.2: the sponsor may send a delivery back within fourteen days, unless a reviewer has signed it.
    event send_back by sponsor {
      require under_review and now <= object_by and not someone_signed
      set under_review = false
    }

    event sponsor_signs by sponsor {
      require under_review
      set someone_signed = true
    }

    event architect_signs by architect {
      require under_review
      set someone_signed = true
    }

    event auditor_signs by auditor {
      require under_review
      set someone_signed = true
    }

    join release when 2 of sponsor_signs, architect_signs, auditor_signs {
      move worth(current) from deposit[current] to vendor_bank
      set accepted[current] = true
      set under_review = false
      set someone_signed = false
      set current = match current { design => pilot, pilot | rollout => rollout }
    }
  evidence:
    model-version: 1
    witnesses:
      - obligation: claims/completed
        log:
          - '{"event": "fund", "by": "sponsor", "date": "2027-01-11"}'
          - '{"event": "submit", "by": "vendor", "date": "2027-01-11"}'
          - '{"event": "sponsor_signs", "by": "sponsor", "date": "2027-01-12"}'
          - '{"event": "auditor_signs", "by": "auditor", "date": "2027-01-12"}'
          - '{"event": "submit", "by": "vendor", "date": "2027-02-07"}'
          - '{"event": "auditor_signs", "by": "auditor", "date": "2027-04-12", "repeat": 2}'
          - '{"event": "sponsor_signs", "by": "sponsor", "date": "2027-07-11"}'
          - '{"event": "submit", "by": "vendor", "date": "2027-07-18"}'
          - '{"event": "architect_signs", "by": "architect", "date": "2027-07-19", "repeat": 2}'
          - '{"event": "sponsor_signs", "by": "sponsor", "date": "2028-04-08"}'
      - obligation: dead-joins/release
        log:
          - '{"event": "fund", "by": "sponsor", "date": "2027-01-11"}'
          - '{"event": "submit", "by": "vendor", "date": "2027-01-11"}'
          - '{"event": "sponsor_signs", "by": "sponsor", "date": "2027-01-11"}'
          - '{"event": "auditor_signs", "by": "auditor", "date": "2027-01-11"}'
      - obligation: dead-branches/fund
        log:
          - '{"event": "fund", "by": "sponsor", "date": "2027-01-11"}'
      - obligation: dead-branches/submit
        log:
          - '{"event": "fund", "by": "sponsor", "date": "2027-01-11"}'
          - '{"event": "submit", "by": "vendor", "date": "2027-01-11"}'
      - obligation: dead-branches/send_back
        log:
          - '{"event": "fund", "by": "sponsor", "date": "2027-01-11"}'
          - '{"event": "submit", "by": "vendor", "date": "2027-01-11"}'
          - '{"event": "send_back", "by": "sponsor", "date": "2027-01-11"}'
      - obligation: dead-branches/sponsor_signs
        log:
          - '{"event": "fund", "by": "sponsor", "date": "2027-01-11"}'
          - '{"event": "submit", "by": "vendor", "date": "2027-01-11"}'
          - '{"event": "sponsor_signs", "by": "sponsor", "date": "2027-01-11"}'
      - obligation: dead-branches/architect_signs
        log:
          - '{"event": "fund", "by": "sponsor", "date": "2027-01-11"}'
          - '{"event": "submit", "by": "vendor", "date": "2027-01-11"}'
          - '{"event": "architect_signs", "by": "architect", "date": "2027-01-11"}'
      - obligation: dead-branches/auditor_signs
        log:
          - '{"event": "fund", "by": "sponsor", "date": "2027-01-11"}'
          - '{"event": "submit", "by": "vendor", "date": "2027-01-11"}'
          - '{"event": "auditor_signs", "by": "auditor", "date": "2027-01-11"}'
    certificates:
      - from: first-state
        model-sha256: "1f588149b65c9482513ed46799c16d64d5123b6300fa2691e43f6e3cbb7f774d"
        steps:
          - "lemma (0-1x0-1x1-1x2-1x3-1x4)"
          - "lemma (0+1x0+1x1+1x2+1x3+1x4)"
          - "lemma (0+1x2)"
          - "rule 4 (-1+1x27) l2+1+8400000*0 ?r35 ?r27 0+1 ?l22 8400000*1+8400000*r31+0+4+8400000*r36 0+2 0+r3 0+1"
          - "rule 5 (-1+1x27|16799999-1x2) 0+2+8400000*1 (16799999-1x2) ?1 ?r35 ?r27 0+1 8400000*0+8400000*r36+3+5+8400000*r31 0+1 0+1 ?l22 0+1 ?r35 0+1 8400000*0+4+l2 0+r3"
          - "rule 6 (-1+1x27|16799999-1x2) 0+2+8400000*1 (16799999-1x2) ?1 ?r35 ?r27 0+1 8400000*0+8400000*r36+3+5+8400000*r31 0+1 0+1 ?l22 0+1 ?r35 0+1 8400000*0+4+l2 0+r3"
          - "lemma (0+1x3)"
          - "rule 4 (0-1x7|-2+1x9) 252000000*0+504000000*1+l13+2*l17+10*l18+5*l5 (0-1x24) ?r20 ?r21 ?3 ?l10 0+1 168000000*4+252000000*3+84000000*r25+84000000*r31+84000000*r41+504000000*1+15*l2+20*l1+l12+10*l21+4*l11+20*l9+20*l19+10*6+840000000*0 0+1 0+2 0+1 ?r40 0+1 8400000*0+3+l3"
          - "rule 5 ?l20 (0-1x7|-2+1x9) 504000000*0+2*l13+5*l17+252000000*g1+3*l14+30*l18+1260000000*1 (0-1x24|0-1x9) ?r21 ?3 ?l10 0+1 168000000*4+252000000*3+84000000*r25+84000000*r31+84000000*r41+504000000*1+840000000*0+l12+20*l1+20*l9+10*l21+4*l11+10*7+20*l19+15*l2 0+1 0+2 (0-1x9) ?1 ?r40 0+1 ?r22 0+3 252000000*0+16800000*1+3*l2+l12+12*l1+6*l21+2*7+12*l19+12*6 0+2 0+1 ?r20 0+1 ?l22 ?r40 0+2 252000000*3+84000000*0+15*1+l13+6*l11+10*7+504000000*g2 0+2 0+r3 0+r3"
          - "rule 6 (-1+1x9) ?r20 0+1 ?l22 ?r40 0+2 252000000*3+84000000*0+15*1+l13+6*l11+10*4+504000000*g2 0+2 0+r3 (-1+1x28) 8400000*0+l2+2+l18 ?r40 ?r21 (0-1x7) 504000000*1+1260000000*0+2*l13+5*l17+252000000*g1+3*l14+30*l18 ?l10 0+1 168000000*3+252000000*5+84000000*r25+84000000*r31+84000000*r41+504000000*1+840000000*0+15*l2+l12+20*l1+20*l9+10*l21+4*l11+10*6+20*l19 0+1 0+1"
          - "lemma (0+1x4)"
          - "rule 4 ?l20 (-1+1x26-1x27) 8400000*0+8400000*r38+2+l4 ?r37 (1-1x9) 252000000*0+50400000*r29+50400000*r33+50400000*r38+6*3+9*l2+6*l1+l12+6*4+4*l3 ?r22 0+2 0+1 ?r42 0+1 252000000*3+50400000*r33+50400000*0+6*5+9*l2+6*l1+l12+6*6+4*l3 0+1 0+r3"
          - "rule 5 ?l20 (-1+1x9) ?r37 0+1 ?l22 252000000*g8+84000000*r38+336000000*g2+25*0+l12+10*3+10*l1+4*l11+10*4+84000000*1 0+2 0+r3 (1-1x9) 252000000*0+50400000*r29+50400000*r33+50400000*r38+13*l2+l12+6*2+6*l1+6*3+4*l18 ?r22 0+2 0+1 ?r42 0+1 252000000*3+50400000*r33+50400000*0+13*l2+l12+6*4+6*l1+6*5+4*l18 0+r3"
          - "rule 6 ?l20 (1-1x9) 100800000*r18+252000000*0+50400000*r25+50400000*r31+50400000*r33+50400000*r38+13*l2+l12+6*1+6*l1+6*2+4*l18 (-1+1x9) ?r37 0+1 ?l22 252000000*g8+84000000*1+84000000*r38+25*0+l12+10*4+10*l1+4*l11+10*5+336000000*g2 0+2 0+r3 ?r22 0+1 0+2 ?r42 0+1 252000000*2+50400000*r33+50400000*0+l12+6*4+6*l1+6*5+4*l18+13*l2 0+r3"
          - "lemma (42000000-1x2)"
          - "rule 1 84000000*r3+84000000*g2+l11+l14+5*0"
          - "rule 4 42000000*r33+5*0+l11+84000000*g1+l14+84000000*g2"
          - "rule 5 8400000*r33+0+l5"
          - "rule 6 8400000*r33+0+l5"
          - "lemma (50399999-1x2)"
          - "rule 1 84000000*r3+5*0+l11+l14+84000000*g2"
          - "rule 4 42000000*r33+5*0+l11+84000000*g1+l14+84000000*g2"
          - "rule 5 8400000*r33+0+l5"
          - "rule 6 8400000*r33+0+l5"
          - "lemma (42000000-1x3)"
          - "rule 1 252000000*r3+3*l14+252000000*g4+l17+10*0"
          - "rule 4 8400000*r38+l7+0"
          - "rule 5 8400000*r38+0+l7"
          - "rule 6 8400000*r38+0+l7"
          - "lemma (42000000-1x4)"
          - "rule 1 42000000*r3+l19+0"
          - "rule 4 (-1+1x28) 8400000*r36+l8+1+8400000*0 ?r40 ?r20 ?r35 0+1 8400000*0+l8+4+8400000*r41 0+1 0+1"
          - "rule 5 (-1+1x27) 8400000*0+l8+1+8400000*r41 ?r35 ?r20 0+1 ?r40 0+1 8400000*r36+l8+4+8400000*0 0+1"
          - "rule 6 (-1+1x27) 8400000*0+l8+1+8400000*r41 ?r35 ?r20 0+1 ?r40 0+1 8400000*r36+l8+4+8400000*0 0+1"
          - "lemma (0-1x1+16800000x6+25200000x7+42000000x8)"
          - "rule 4 ?l20 (-1+1x26) 8400000*0+16800000*r51+25200000*r62+l9+2+42000000*r72 ?r30 (0-1x7|0-1x34|1-1x9) 420000000*r18+252000000*0+210000000*r25+210000000*r31+420000000*r51+630000000*r62+1050000000*1+25*5+l12+84000000*g1+l14+5*l15+25*6+10*l18+630000000*2 (1-1x9) ?r68 0+1 0+3 ?r73 0+1 ?3 ?l10 0+1 16800000*r18+8400000*r25+8400000*r31+16800000*r51+25200000*r62+42000000*2+l9+9+42000000*0 0+1 0+3 (-1+1x9) ?r27 0+1 ?r47 0+2 0+5 ?r52 0+1 252000000*3+126000000*2+126000000*r31+252000000*0+252000000*r59+126000000*r62+630000000*r72+l13+3*l11+15*l9+15*9+l17 ?r58 0+1 0+2 0+4 ?r22 0+2 0+3 ?r63 0+2 (0-1x7) 504000000*5+1260000000*0+2*l13+252000000*g1+3*l14+5*l17+30*l18 16800000*2+8400000*r25+8400000*r31+16800000*r51+25200000*1+25200000*0+42000000*r72+l9+10 0+1 0+r3"
          - "rule 5 ?l20 (0-1x7|-2+1x9) 504000000*0+1260000000*1+2*l13+5*l17+252000000*g1+3*l14+30*l18 (-1+1x9|0-1x16-1x18) ?r27 0+2 ?r47 0+3 0+2 ?r52 0+1 252000000*4+126000000*2+126000000*r31+252000000*0+126000000*r62+630000000*r72+l13+15*l9+l17+3*l11+15*7+252000000*r59 (0-1x7|0-1x34|1-1x9) 420000000*r18+252000000*0+210000000*r25+210000000*r31+420000000*r51+630000000*r62+1050000000*1+l12+25*5+84000000*g1+l14+5*l15+10*l18+25*6+630000000*2 (1-1x9|0-1x16-1x18) ?r68 0+2 0+1 ?r73 0+1 ?4 ?l10 0+1 16800000*r18+8400000*r25+8400000*r31+16800000*r51+25200000*r62+42000000*2+l9+10+42000000*0 0+1 0+4 (0-1x16-1x18) ?3 ?2 ?6 ?r22 0+3 0+2 ?r58 0+4 0+3 0+5 ?l10 0+3 ?r63 0+2 16800000*3+8400000*r25+8400000*r31+16800000*r51+25200000*0+25200000*4+42000000*1+l9+13+42000000*r69 0+1 0+2 0+1 ?r30 0+1 8400000*0+16800000*r51+25200000*r62+l9+7+42000000*r72 0+r3"
          - "rule 6 ?l20 (0-1x7|-2+1x9) 504000000*0+1260000000*1+2*l13+5*l17+252000000*g1+3*l14+30*l18 (-1+1x9|0-1x16-1x17) ?r27 0+2 ?r47 0+3 0+2 ?r52 0+1 252000000*4+126000000*2+126000000*r31+252000000*0+126000000*r62+630000000*r72+l13+15*l9+l17+3*l11+15*7+252000000*r59 (0-1x7|0-1x34|1-1x9) 420000000*r18+252000000*0+210000000*r25+210000000*r31+420000000*r51+630000000*r62+1050000000*1+l12+25*5+84000000*g1+l14+5*l15+10*l18+25*6+630000000*2 (1-1x9|0-1x16-1x17) ?r68 0+2 0+1 ?r73 0+1 ?4 ?l10 0+1 16800000*r18+8400000*r25+8400000*r31+16800000*r51+25200000*r62+42000000*2+l9+10+42000000*0 0+1 0+4 (0-1x16-1x17) ?3 ?2 ?6 ?r22 0+3 0+2 ?r58 0+4 0+3 0+5 ?l10 0+3 ?r63 0+2 16800000*3+8400000*r25+8400000*r31+16800000*r51+25200000*0+25200000*4+42000000*1+l9+13+42000000*r69 0+1 0+2 0+1 ?r30 0+1 8400000*0+16800000*r51+25200000*r62+l9+7+42000000*r72 0+r3"
          - "lemma (-1+1x7|0-1x8)"
          - "rule 4 (0-1x7) 2+0+r62 ?l10 0+1 (1-1x9|-1-1x6+1x30) 252000000*1+168000000*0+252000000*3+420000000*2+25*l2+10*l8+10*l1+l12+4*l11+10*l9+168000000*r48 (-1-1x8+1x34) 4+2+0 ?r71 0+1 ?r67 ?r46 0+1 ?4 0+2 ?r50 0+1 0+2 0+1"
          - "rule 5 (0-1x7) 2+r62+0 ?l10 0+1 (-1-1x8+1x34) 3+1+0 ?r71 0+1 ?r67 ?r46 0+1 ?r50 252000000*2+168000000*0+252000000*8+252000000*r62+420000000*5+25*l2+l12+10*l8+10*l1+10*l9+4*l11+168000000*r48 0+1 0+1"
          - "rule 6 (0-1x7) 2+r62+0 ?l10 0+1 (-1-1x8+1x34) 3+1+0 ?r71 0+1 ?r67 ?r46 0+1 ?r50 252000000*2+168000000*0+252000000*8+252000000*r62+420000000*5+25*l2+l12+10*l8+10*l1+10*l9+4*l11+168000000*r48 0+1 0+1"
          - "lemma (0-1x0-5x2-84000000x6)"
          - "rule 4 (-1-1x6+1x30) 42000000*r33+84000000*0+l11+1 ?r50 0+1 ?r45 ?r46 ?r32 0+2 ?r37 0+2 42000000*r23+42000000*1+42000000*0+84000000*r49+84000000*g2+l11+6 0+2 0+1"
          - "rule 5 (-1-1x6+1x30) 42000000*r33+l11+1+84000000*0 ?r50 0+1 ?r45 ?r46 ?r32 0+2 ?r37 0+2 42000000*r23+42000000*1+42000000*0+84000000*r49+l11+6+84000000*g2 0+2 0+1"
          - "rule 6 (-1-1x6+1x30) 42000000*r33+l11+1+84000000*0 ?r50 0+1 ?r45 ?r46 ?r32 0+2 ?r37 0+2 42000000*r23+42000000*1+42000000*0+84000000*r49+l11+6+84000000*g2 0+2 0+1"
          - "lemma (0-6x0-15x2-10x3-252000000x9)"
          - "rule 4 (-1-1x9+1x37|-1+1x26-1x27) 126000000*r28+126000000*0+84000000*r38+l12+2+252000000*1 (-1+1x9) ?r37 0+1 ?r56 0+2 ?r81 0+3 ?r61 ?5 ?r85 0+1 ?r32 0+1 ?r87 0+2 126000000*r23+126000000*1+126000000*7+84000000*r38+252000000*g2+252000000*4+252000000*5+252000000*0+3*l11+l17+10+252000000*r59 0+4 0+2 ?r26 0+1 (1-1x9) 252000000*0+126000000*r33+84000000*r38+l12+4+252000000*r84 ?r22 0+3 0+1 ?r42 0+1 (-1+1x17+1x18) ?r30 0+1 ?r85 ?8 0+1 r33+0+2 0+2 ?r32 0+1 168000000*r19+252000000*6+84000000*5+84000000*0+126000000*r33+84000000*2+l12+8+252000000*r84"
          - "rule 5 (-1-1x9+1x37|-1+1x26-1x27) 126000000*r28+126000000*0+84000000*r38+l12+2+252000000*1 (-1+1x9) ?r37 0+1 ?r81 0+2 ?3 ?r85 0+1 ?r32 0+1 ?r87 0+2 252000000*g8+126000000*r23+126000000*1+126000000*5+84000000*r38+252000000*4+l12+8+252000000*0 0+2 ?r26 0+1 (1-1x9) 252000000*0+126000000*r33+84000000*r38+l12+4+252000000*r84 ?r22 0+3 0+1 ?r42 0+1 (-1+1x16+1x18) ?r30 0+1 ?r85 ?8 0+1 r33+0+2 0+2 ?r32 0+1 168000000*r19+252000000*6+84000000*5+84000000*0+126000000*r33+84000000*2+l12+8+252000000*r84"
          - "rule 6 (-1-1x9+1x37|-1+1x26-1x27) 126000000*r28+126000000*0+84000000*r38+l12+2+252000000*1 (-1+1x9) ?r37 0+1 ?r81 0+2 ?3 ?r85 0+1 ?r32 0+1 ?r87 0+2 252000000*g8+126000000*r23+126000000*1+126000000*5+84000000*r38+252000000*4+l12+8+252000000*0 0+2 ?r26 0+1 (1-1x9) 252000000*0+126000000*r33+84000000*r38+l12+4+252000000*r84 ?r22 0+3 0+1 ?r42 0+1 (-1+1x16+1x17) ?r30 0+1 ?r85 ?8 0+1 r33+0+2 0+2 ?r32 0+1 168000000*r19+252000000*6+84000000*5+84000000*0+126000000*r33+84000000*2+l12+8+252000000*r84"
          - "lemma (0+6x0+15x2+10x3+252000000x9)"
          - "rule 4 (-1+1x17+1x18|-1+1x27) ?r30 0+2 ?r86 84000000*1+126000000*2+84000000*r41+l13+4+252000000*0 0+3 (0-1x24) ?r20 ?r21 ?r35 0+2 ?r82 0+3 ?5 ?r88 0+1 168000000*6+252000000*4+84000000*r25+84000000*r31+126000000*3+84000000*r41+252000000*2+l13+8+252000000*0 0+2 0+2 0+1 ?r40 0+1 (-1+1x26|-1+1x9) 252000000*0+126000000*r36+84000000*2+252000000*r83+l13+5+126000000*1 (-1+1x9) ?r27 0+1 ?2 ?r30 ?r88 0+1 252000000*4+126000000*3+126000000*r31+126000000*r36+84000000*6+252000000*r79+252000000*0+l13+9 0+1 0+2 ?r35 0+1 ?r82 0+2 ?6 ?r88 0+1 252000000*g9+126000000*3+84000000*6+252000000*2+252000000*0+l13+9 0+2"
          - "rule 5 (-1+1x26|-1+1x28|-1+1x9) 252000000*0+126000000*2+126000000*r36+84000000*1+l13+3+252000000*r83 (-1+1x9) ?r20 0+1 ?r27 0+2 ?r40 0+2 ?4 ?r30 ?r88 0+1 252000000*6+126000000*4+126000000*r31+126000000*r36+84000000*3+252000000*r79+l13+8+252000000*0 0+1 0+1 0+4 ?r35 0+1 ?r82 0+2 (-1+1x9-1x37|-1+1x28) 126000000*3+84000000*0+l13+6+252000000*1 (0-1x9+1x37) ?r86 0+1 ?r88 0+1 g9+4+2+0 ?1 0+1 ?r40 ?r21 (-1+1x26) 0+r41+3 ?r30 ?r88 0+1 168000000*4+252000000*3+84000000*r25+84000000*r31+126000000*9+84000000*r41+252000000*8+252000000*0+l13+12 0+1 0+1 0+1"
          - "rule 6 (-1+1x26|-1+1x28|-1+1x9) 252000000*0+126000000*2+126000000*r36+84000000*1+l13+3+252000000*r83 (-1+1x9) ?r20 0+1 ?r27 0+2 ?r40 0+2 ?4 ?r30 ?r88 0+1 252000000*6+126000000*4+126000000*r31+126000000*r36+84000000*3+252000000*r79+l13+8+252000000*0 0+1 0+1 0+4 ?r35 0+1 ?r82 0+2 (-1+1x9-1x37|-1+1x28) 126000000*3+84000000*0+l13+6+252000000*1 (0-1x9+1x37) ?r86 0+1 ?r88 0+1 g9+4+2+0 ?1 0+1 ?r40 ?r21 (-1+1x26) 0+r41+3 ?r30 ?r88 0+1 168000000*4+252000000*3+84000000*r25+84000000*r31+126000000*9+84000000*r41+252000000*8+252000000*0+l13+12 0+1 0+1 0+1"
          - "lemma (0+1x0+84000000x5)"
          - "rule 1 84000000*r3+l14+0"
          - "lemma (0+1x0+5x2+84000000x6)"
          - "rule 4 (-1+1x27) 84000000*r51+l15+1+42000000*0 ?r35 ?r27 0+1 ?r56 0+2 ?r61 (-1+1x26) 0+r36+5 ?r30 ?r47 0+6 0+1 ?r52 0+1 252000000*7+126000000*6+126000000*r31+126000000*r36+252000000*0+252000000*4+l17+l13+3*9+252000000*r59 0+1 0+1 0+1"
          - "rule 5 (-1+1x27) 84000000*r51+l15+1+42000000*0 ?r35 ?r27 0+1 ?r56 0+2 ?r61 (-1+1x26) 0+r36+5 ?r30 ?r47 0+6 0+1 ?r52 0+1 252000000*7+126000000*6+126000000*r31+126000000*r36+252000000*0+252000000*r59+252000000*4+l13+l17+3*9 0+1 0+1 0+1"
          - "rule 6 (-1+1x27) 84000000*r51+l15+1+42000000*0 ?r35 ?r27 0+1 ?r56 0+2 ?r61 (-1+1x26) 0+r36+5 ?r30 ?r47 0+6 0+1 ?r52 0+1 252000000*7+126000000*6+126000000*r31+126000000*r36+252000000*0+252000000*r59+252000000*4+l13+l17+3*9 0+1 0+1 0+1"
          - "lemma (0+1x1-16800000x6-25200000x7-42000000x8)"
          - "rule 4 (-1+1x17+1x18|-1-1x8+1x34) ?r45 0+2 ?r55 0+3 ?r50 ?r61 8400000*r28+16800000*1+25200000*0+42000000*4+l16+6 0+2 0+2 (0-1x7|-1-1x6+1x30|4-2x24-1x25|-1+1x25-1x26|-1-1x8+1x34) 16800000*r19+8400000*2+8400000*1+16800000*3+25200000*r60+42000000*0+l16+6+25200000*4 (-1+1x30|-1+1x8|0-1x9|-1+1x25-1x26|-1-1x8+1x34) ?r26 0+3 252000000*r19+1008000000*3+126000000*0+126000000*2+1008000000*5+756000000*r51+378000000*r60+630000000*4+630000000*1+15*l8+15*l1+4*l12+9*l15+15*8+25*l3 (0-1x9|-1+1x25-1x26|-1-1x8+1x34) ?r26 0+3 ?r46 0+4 ?r50 ?7 ?l10 0+1 ?8 168000000*r19+252000000*8+84000000*5+84000000*7+168000000*0+336000000*3+252000000*r60+420000000*1+420000000*6+10*l8+10*l1+l12+4*l11+10*12+25*l2 0+1 0+8 0+7 0+6 0+1 0+3 0+5 0+4 0+1 (-1-1x6|-1-1x7+1x32|-1+1x25-1x26|-1-1x8+1x34) 8400000*r23+8400000*1+16800000*r49+16800000*3+25200000*2+42000000*0+l16+8 (-1-1x8+1x34) ?5 ?r32 0+1 ?4 ?r56 0+1 ?r61 ?6 168000000*0+252000000*r59+252000000*1+84000000*g1+l14+2*l15+10*l18+l17 0+1 0+4 0+6 0+1 0+1 0+3 0+1 ?r71 0+1 ?r66 ?r67 ?r32 0+2 ?r21 0+2 ?r26 0+3 ?r46 0+4 ?r50 252000000*3+504000000*5+126000000*2+126000000*4+252000000*0+378000000*r60+630000000*r70+30*l2+15*l8+15*l1+2*l12+3*l11+15*14+5*l3 0+1 0+2 0+1"
          - "rule 5 ?l20 (0-1x7|-1-1x8+1x34) 168000000*r28+336000000*r49+504000000*r60+1260000000*1+840000000*0+5*l8+5*l1+20*l16+3*l17+4*l15+25*l18+20*3+5*2 (-1+1x16+1x18|-1-1x8+1x34) ?r45 0+2 ?r55 0+3 ?r50 ?r61 8400000*r28+16800000*1+25200000*0+42000000*4+l16+8 0+2 0+2 (-1-1x7+1x32|-1+1x25-1x26|-1-1x8+1x34) 8400000*r23+8400000*1+16800000*r49+25200000*2+42000000*0+l16+6+16800000*g2 (-1+1x30|0-1x9|-1+1x25-1x26|-1+1x8|-1-1x8+1x34) ?r26 0+4 84000000*r19+756000000*4+42000000*0+42000000*3+1176000000*5+1092000000*r51+126000000*r60+210000000*2+210000000*1+3*l12+5*l8+5*l1+13*l15+5*10+25*l18 (-1-1x8+1x34) ?4 ?l10 0+1 ?5 ?r32 0+1 ?6 ?r61 0+1 ?r56 ?r26 0+1 ?r46 0+2 ?r50 ?11 168000000*r19+252000000*4+84000000*3+84000000*7+168000000*0+336000000*1+252000000*r60+420000000*9+420000000*11+l12+10*l8+10*l1+4*l11+10*17+25*l2 0+4 0+7 0+9 0+11 0+1 0+1 0+1 0+5 0+3 0+1 ?r71 0+1 ?r66 ?r67 ?r32 0+2 ?r21 0+2 ?r26 0+3 ?r46 0+4 ?r50 252000000*3+504000000*5+126000000*2+126000000*4+252000000*0+378000000*r60+630000000*r70+35*l2+2*l12+15*l8+15*l1+3*l11+15*14+5*l18 0+1 0+2 0+1 0+r3"
          - "rule 6 ?l20 (0-1x7|-1-1x8+1x34) 168000000*r28+336000000*r49+504000000*r60+1260000000*1+840000000*0+5*l8+5*l1+20*l16+3*l17+4*l15+25*l18+20*3+5*2 (-1+1x16+1x17|-1-1x8+1x34) ?r45 0+2 ?r55 0+3 ?r50 ?r61 8400000*r28+16800000*1+25200000*0+42000000*4+l16+8 0+2 0+2 (-1-1x7+1x32|-1+1x25-1x26|-1-1x8+1x34) 8400000*r23+8400000*1+16800000*r49+25200000*2+42000000*0+l16+6+16800000*g2 (-1+1x30|0-1x9|-1+1x25-1x26|-1+1x8|-1-1x8+1x34) ?r26 0+4 84000000*r19+756000000*4+42000000*0+42000000*3+1176000000*5+1092000000*r51+126000000*r60+210000000*2+210000000*1+3*l12+5*l8+5*l1+13*l15+5*10+25*l18 (-1-1x8+1x34) ?4 ?l10 0+1 ?5 ?r32 0+1 ?6 ?r61 0+1 ?r56 ?r26 0+1 ?r46 0+2 ?r50 ?11 168000000*r19+252000000*4+84000000*3+84000000*7+168000000*0+336000000*1+252000000*r60+420000000*9+420000000*11+l12+10*l8+10*l1+4*l11+10*17+25*l2 0+4 0+7 0+9 0+11 0+1 0+1 0+1 0+5 0+3 0+1 ?r71 0+1 ?r66 ?r67 ?r32 0+2 ?r21 0+2 ?r26 0+3 ?r46 0+4 ?r50 252000000*3+504000000*5+126000000*2+126000000*4+252000000*0+378000000*r60+630000000*r70+35*l2+2*l12+15*l8+15*l1+3*l11+15*14+5*l18 0+1 0+2 0+1 0+r3"
          - "lemma (0-3x0-10x3-252000000x7)"
          - "rule 4 (-1-1x7+1x32) 84000000*r38+l17+1+252000000*0 ?r61 0+1 ?r55 ?r56 ?r57 ?r32 0+3 ?r26 0+3 ?r22 0+4 0+3 ?r42 0+1 168000000*r19+252000000*5+84000000*2+84000000*3+84000000*0+252000000*r51+252000000*r60+3*l15+l12+9+252000000*r49 0+3 0+2 0+1"
          - "rule 5 (-1-1x7+1x32) 84000000*r38+l17+1+252000000*0 ?r61 0+1 ?r55 ?r56 ?r57 ?r32 0+3 ?r26 0+3 ?r22 0+4 0+3 ?r42 0+1 168000000*r19+252000000*5+84000000*2+84000000*3+84000000*0+252000000*r51+252000000*r60+l12+3*l15+9+252000000*r49 0+3 0+2 0+1"
          - "rule 6 (-1-1x7+1x32) 84000000*r38+l17+1+252000000*0 ?r61 0+1 ?r55 ?r56 ?r57 ?r32 0+3 ?r26 0+3 ?r22 0+4 0+3 ?r42 0+1 168000000*r19+252000000*5+84000000*2+84000000*3+84000000*0+252000000*r51+252000000*r60+l12+3*l15+9+252000000*r49 0+3 0+2 0+1"
          - "lemma (0-1x2+1x3)"
          - "rule 4 ?l20 (-1+1x26-1x27) 8400000*0+8400000*r41+2+l18 ?r37 ?r46 0+1 ?r50 (1-1x9) ?r21 0+1 ?r40 0+1 75600000*r33+75600000*0+6*7+13*l3+6*l8+6*l1+l12+9*8+252000000*2 ?r22 0+4 0+1 (-1+1x30) 252000000*5+420000000*0+420000000*r51+l12+84000000*g1+l14+5*l15+10*l18 168000000*1+252000000*2+84000000*r25+84000000*r31+84000000*r33+84000000*r41+504000000*0+504000000*3+l13+6*l11+10*8+5*l2 0+1 0+1 0+r3"
          - "rule 5 (-1+1x26-1x27) 8400000*r41+l18+1+8400000*0 ?r37 ?r46 0+1 ?r50 (-1+1x28) 8400000*r33+l18+5+8400000*0 ?r40 ?r21 (0-1x7) 504000000*1+1260000000*0+2*l13+252000000*g1+3*l14+30*l18+5*l17 ?l10 0+1 (-1+1x30) 756000000*8+1176000000*r51+126000000*2+210000000*1+3*l12+5*l8+5*l1+5*l9+13*l15+25*l18+1176000000*0 168000000*4+252000000*3+84000000*r25+84000000*r31+84000000*r33+84000000*r41+504000000*0+504000000*6+5*l2+l13+6*l11+10*10 0+1 0+1 0+1 0+1"
          - "rule 6 (-1+1x26-1x27) 8400000*r41+l18+1+8400000*0 ?r37 ?r46 0+1 ?r50 (-1+1x28) 8400000*r33+l18+5+8400000*0 ?r40 ?r21 (0-1x7) 504000000*1+1260000000*0+2*l13+252000000*g1+3*l14+30*l18+5*l17 ?l10 0+1 (-1+1x30) 756000000*8+1176000000*r51+126000000*2+210000000*1+3*l12+5*l8+5*l1+5*l9+13*l15+25*l18+1176000000*0 168000000*4+252000000*3+84000000*r25+84000000*r31+84000000*r33+84000000*r41+504000000*0+504000000*6+5*l2+l13+6*l11+10*10 0+1 0+1 0+1 0+1"
          - "lemma (0-1x4+42000000x5)"
          - "rule 1 42000000*r3+l19+0"
          - "rule 4 (-1+1x28) 8400000*r36+1+l19+8400000*0 ?r40 ?r20 ?r35 0+1 8400000*0+4+l19+8400000*r41 0+1 0+1"
          - "rule 5 (-1+1x28) 8400000*r36+1+l19+8400000*0 ?r40 ?r20 ?r35 0+1 8400000*0+4+l19+8400000*r41 0+1 0+1"
          - "rule 6 (-1+1x28) 8400000*r36+1+l19+8400000*0 ?r40 ?r20 ?r35 0+1 8400000*0+4+l19+8400000*r41 0+1 0+1"
          - "lemma (42000000-1x1|0-1x10)"
          - "rule 2 (-1+1x7-1x22|0-1x7|-1+1x22-1x23) 1+r22+0+2 (-1+1x8-1x22|-1+1x22-1x23) 252000000*g9+126000000*g5+630000000*r22+630000000*0+15*4+l13+3*l11+15*l9+l17+630000000*1 (-1+1x22-1x23) ?1 ?r11 0+1 ?r6 ?r13 ?6 0+1 ?l10 0+1 252000000*3+126000000*1+15*10+l13+3*l11+15*l9+l17+630000000*0 0+5 0+2 0+1 0+1 ?r17 ?r5 0+1 ?r18 ?r11 252000000*3+420000000*r9+420000000*0+84000000*r14+10*8+l13+3*l11+10*l9+l17+84000000*1 0+2 0+2 0+1"
          - "rule 3 0"
          - "rule 4 ?l20 ?r78 ?r30 0+1 8400000*0+4+2 0+2 0+r3"
          - "rule 5 ?l20 ?r78 ?r30 0+1 8400000*0+2+4 0+2 0+r3"
          - "rule 6 ?l20 ?r78 ?r30 0+1 8400000*0+2+4 0+2 0+r3"
          - "lemma (0-1x0-84000000x5)"
          - "rule 1 5*l2+84000000*g2+l11+0"
          - "lemma (-16800000+1x2|-1+1x9|0-1x10)"
          - "rule 2 ?r19 84000000*r22+84000000*0+84000000*r20+l15+l21+5*3 0+2"
          - "rule 3 0"
          - "rule 4 ?r78 ?r30 0+1 ?r86 (16799999-1x2) 8400000*2+8400000*r36+6+0 ?l22 0+1 6+2+0 0+r3 0+2 0+1"
          - "rule 5 ?r78 ?r30 0+1 ?r86 (0-1x9) 5+1+0 ?l22 8400000*r36+0+7+8400000*3 0+1 0+r3 0+2 0+1"
          - "rule 6 ?r78 ?r30 0+1 ?r86 (0-1x9) 5+1+0 ?l22 8400000*r36+0+7+8400000*3 0+1 0+r3 0+2 0+1"
          - "target 0"
          - "hit 0 1+l0"
          - "hit 1 1+l1"
          - "target 1"
          - "hit 0 1+l2"
          - "hit 1 1+l3"
          - "hit 2 1+l4"
          - "target 2"
          - "hit 0 0+l6"
          - "hit 1 1+l7"
          - "hit 2 1+l8"
          - "target 3"
          - "hit 0 15*0+5*l3+15*l4+15*l0+l13+756000000*g1+9*l14+252000000*g9"
          - "target 4"
          - "target 5"
          - "target 6"
          - "hit 0 1+l9"
          - "hit 1 1+l16"
          - "target 7"
          - "hit 0 ?l10 0+2 0+1"
          - "hit 1 ?l10 5*l0+252000000*g1+3*l14+84000000*2+2*l15+126000000*0+210000000*1+5*l16+5*l18+5*l4 0+1"
