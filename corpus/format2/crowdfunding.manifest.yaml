proof-manifest:
  format: 2
  contract: crowdfunding
  parties:
    - name: platform
      legal-name: "Kindling Commons"
    - name: publisher
      legal-name: "Heron Gate Books"
  source-sha256: "25b211bf98806e4a557103b48b546784fbe54b4d32efc44375bd628f55b00a25"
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
      summary: static
    - property: totality
      verdict: PROVEN
      summary: static
    - property: exhaustiveness
      verdict: PROVEN
      summary: static
    - property: type-physics
      verdict: PROVEN
      summary: static
    - property: linearity
      verdict: PROVEN
      summary: static
    - property: conservation
      verdict: PROVEN
      summary: "1 PROVEN by invariant"
    - property: pool-safety
      verdict: PROVEN
      summary: "2 PROVEN by invariant"
    - property: ceiling-safety
      verdict: PROVEN
      summary: "1 PROVEN by invariant"
    - property: range-safety
      verdict: PROVEN
      summary: "3 PROVEN by invariant"
    - property: claims
      verdict: PROVEN
      summary: "2 possible but not promised, 4 PROVEN by invariant"
    - property: dead-joins
      verdict: PROVEN
      summary: "no obligations"
    - property: dead-branches
      verdict: PROVEN
      summary: "8 PROVEN by replay"
    - property: fragment-exits
      verdict: DECLARED
      summary: "2 DECLARED"
  exposure:
    - place: "bank[Backer]"
      unit: EUR
      least:
        bound: "-10000.00"
        reached: "-10000.00"
        gap: "0.00"
      most:
        bound: "0.00"
        reached: "0.00"
        gap: "0.00"
    - place: publisher_bank
      unit: EUR
      least:
        bound: "0.00"
        reached: "0.00"
        gap: "0.00"
      most:
        bound: "25000.00"
        reached: "25000.00"
        gap: "0.00"
    - place: "pledged[Backer]"
      unit: EUR
      least:
        bound: "0.00"
        reached: "0.00"
        gap: "0.00"
      most:
        bound: "10000.00"
        reached: "10000.00"
        gap: "0.00"
  obligations:
    - id: conservation/EUR
      statement: "unit EUR"
      verdict: PROVEN
      method: invariant
      invariants: [1, 2]
    - id: pool-safety/pledged/floor
      statement: "pledged[Backer] >= 0 EUR"
      verdict: PROVEN
      method: invariant
      invariants: [3]
    - id: pool-safety/pledged/capacity
      statement: "pledged[Backer] <= 10_000 EUR"
      verdict: PROVEN
      method: invariant
      invariants: [4]
    - id: ceiling-safety/most_raised
      statement: "publisher_bank <= limit"
      prose: "Clause 2: the campaign never raises more than its limit."
      verdict: PROVEN
      method: invariant
      invariants: [3, 5, 6, 7, 8, 9]
    - id: range-safety/pledge/amount-2754c9
      statement: "move amount from bank[backer] to pledged[backer]"
      verdict: PROVEN
      method: invariant
    - id: range-safety/collect/amount-377feb
      statement: "move pledged[backer] from pledged[backer] to publisher_bank"
      verdict: PROVEN
      method: invariant
      invariants: [3]
    - id: range-safety/refund/amount-953859
      statement: "move pledged[backer] from pledged[backer] to bank[backer]"
      verdict: PROVEN
      method: invariant
    - id: claims/all_or_nothing
      statement: "publisher_bank > 0 implies publisher_bank + held() >= goal"
      prose: "Clause 3: nothing is paid out unless the goal was met."
      verdict: PROVEN
      method: invariant
      invariants: [6, 7, 8, 10, 11, 12, 13]
    - id: claims/refundable
      statement: "all(stage != funded implies bank[b] + pledged[b] == 0 for b in Backer)"
      prose: "Clause 4: until then, each backer's money is there for that backer."
      verdict: PROVEN
      method: invariant
      invariants: [14, 15]
    - id: claims/nobody_profits
      statement: "all(bank[b] <= 0 for b in Backer)"
      verdict: PROVEN
      method: invariant
      invariants: [3, 15, 16]
    - id: claims/refunded
      statement: "possible any(stage == failed and inflow(bank[b]) > 0 for b in Backer)"
      verdict: PROVEN
      reads: "possible but not promised"
      method: replay
    - id: claims/paid_in_full
      statement: "possible publisher_bank >= goal"
      verdict: PROVEN
      reads: "possible but not promised"
      method: replay
    - id: claims/refund/ensures-de724d
      statement: "ensures bank[backer] == 0"
      verdict: PROVEN
      method: invariant
      invariants: [14, 15]
    - id: dead-branches/pledge
      statement: "event pledge"
      verdict: PROVEN
      method: replay
    - id: dead-branches/call_off
      statement: "event call_off"
      verdict: PROVEN
      method: replay
    - id: dead-branches/collect
      statement: "event collect"
      verdict: PROVEN
      method: replay
    - id: dead-branches/refund
      statement: "event refund"
      verdict: PROVEN
      method: replay
    - id: dead-branches/close
      statement: "schedule close"
      verdict: PROVEN
      method: replay
    - id: dead-branches/close/then-9b6be6
      statement: "if stage == open"
      verdict: PROVEN
      method: replay
    - id: dead-branches/close/then-b90bc5
      statement: "if held() >= goal"
      verdict: PROVEN
      method: replay
    - id: dead-branches/close/else-b90bc5
      statement: "if held() >= goal {} else"
      verdict: PROVEN
      method: replay
    - id: fragment-exits/bank/keyed
      statement: bank
      verdict: DECLARED
      method: static
    - id: fragment-exits/pledged/keyed
      statement: pledged
      verdict: DECLARED
      method: static
  invariants:
    - "sum(bank[b] for b in Backer) + publisher_bank + sum(pledged[b] for b in Backer) <= 0 EUR"
    - "sum(bank[b] for b in Backer) + publisher_bank + sum(pledged[b] for b in Backer) >= 0 EUR"
    - "all(pledged[b] >= 0 EUR for b in Backer)"
    - "all(pledged[b] <= 10_000 EUR for b in Backer)"
    - "publisher_bank <= 25_000 EUR"
    - "publisher_bank <= 0 EUR or turns(close) >= 1"
    - "publisher_bank <= 0 EUR or stage != open"
    - "stage == open or stage == failed or turns(close) >= 1"
    - "publisher_bank + sum(pledged[b] for b in Backer) <= 25_000 EUR"
    - "publisher_bank <= 0 EUR or publisher_bank + sum(pledged[b] for b in Backer) >= 18_000 EUR"
    - "publisher_bank >= 0 EUR"
    - "publisher_bank + sum(pledged[b] for b in Backer) >= 18_000 EUR or stage == open or stage == failed"
    - "publisher_bank <= 0 EUR or stage != failed"
    - "all(bank[b] + pledged[b] >= 0 EUR or (stage != open and stage != failed) for b in Backer)"
    - "all(bank[b] + pledged[b] <= 0 EUR or (stage != open and stage != failed) for b in Backer)"
    - "all(bank[b] <= 0 EUR for b in Backer)"
  effect-matrix:
    rows:
      - bank
      - publisher_bank
      - pledged
    columns:
      - "pledge.1: bank -> pledged => bank -1, pledged +1"
      - "collect.1: pledged -> publisher_bank => publisher_bank +1, pledged -1"
      - "refund.1: pledged -> bank => bank +1, pledged -1"
  source: |2+
    // expect fragment-exits DECLARED
    /// A print run paid for by its readers. The publisher gets every pledge or none of them.
    contract crowdfunding
    term 2027-02-01 .. 2027-09-30

    party platform "Kindling Commons"
    party publisher "Heron Gate Books"

    unit EUR decimals 2
    id Backer
    const goal = 18_000 EUR
    const limit = 25_000 EUR
    const largest_pledge = 10_000 EUR
    enum Stage { open, funded, failed }

    account bank[Backer]: EUR
    account publisher_bank: EUR
    pool pledged[Backer]: EUR capacity largest_pledge
    var stage: Stage = open

    fn held() -> EUR { return sum(pledged[k] for k in Backer) }

    /// Clause 2: the campaign never raises more than its limit.
    ceiling most_raised: publisher_bank <= limit
    /// Clause 3: nothing is paid out unless the goal was met.
    invariant all_or_nothing: publisher_bank > 0 implies publisher_bank + held() >= goal
    /// Clause 4: until then, each backer's money is there for that backer.
    invariant refundable: all(stage != funded implies bank[b] + pledged[b] == 0 for b in Backer)
    invariant nobody_profits: all(bank[b] <= 0 for b in Backer)
    possible refunded: any(stage == failed and inflow(bank[b]) > 0 for b in Backer)
    possible paid_in_full: publisher_bank >= goal

    event pledge(backer: Backer, amount: EUR[1 .. largest_pledge]) by platform {
      require stage == open
      require pledged[backer] + amount <= largest_pledge
      require held() + amount <= limit else "the campaign is full"
      move amount from bank[backer] to pledged[backer]
    }

    event call_off by publisher {
      require stage == open
      set stage = failed
    }

    schedule close on 2027-04-01 {
      if stage == open {
        if held() >= goal { set stage = funded } else { set stage = failed }
      }
    }

    event collect(backer: Backer) by platform {
      require stage == funded
      move pledged[backer] from pledged[backer] to publisher_bank
    }

    event refund(backer: Backer) by platform {
      require stage == failed and pledged[backer] > 0
      move pledged[backer] from pledged[backer] to bank[backer]
      ensures bank[backer] == 0
    }
  evidence:
    model-version: 2
    witnesses:
      - obligations:
          - claims/refunded
          - dead-branches/pledge
          - dead-branches/refund
          - dead-branches/close
          - dead-branches/close/then-9b6be6
          - dead-branches/close/else-b90bc5
        log:
          - '{"event": "pledge", "by": "platform", "date": "2027-02-01", "args": {"backer": "backer-1", "amount": "1.00"}}'
          - '{"event": "refund", "by": "platform", "date": "2027-05-08", "args": {"backer": "backer-1"}}'
      - obligations:
          - claims/paid_in_full
          - dead-branches/collect
          - dead-branches/close/then-b90bc5
        log:
          - '{"event": "pledge", "by": "platform", "date": "2027-02-01", "args": {"backer": "backer-1", "amount": "10000.00"}}'
          - '{"event": "pledge", "by": "platform", "date": "2027-02-01", "args": {"backer": "backer-2", "amount": "10000.00"}}'
          - '{"event": "collect", "by": "platform", "date": "2027-08-15", "args": {"backer": "backer-2"}}'
          - '{"event": "collect", "by": "platform", "date": "2027-08-15", "args": {"backer": "backer-1"}}'
      - obligations:
          - dead-branches/call_off
        log:
          - '{"event": "call_off", "by": "publisher", "date": "2027-02-01"}'
    certificates:
      - from: first-state
        model-sha256: "23d9456c6e78b6678f057e3905f9222f3e97da9e619e0d4c86c7ef9e097931d1"
        steps:
          - "lemma (0-1x1-1x4-1x6)"
          - "lemma (0+1x1+1x4+1x6)"
          - "lemma (0+1x5)"
          - "rule 2 (-1+1x16-1x17) l2+r14+1+0 ?r23 ?r21 0+1 l2+3+0 0+1"
          - "rule 4 (0-1x12) ?r12 ?r19 0+2 0+3+1 0+1 ?r17 0+1 l2+2+0"
          - "rule 5 (0-1x12) ?r12 ?r19 0+2 1+3+0 0+1 ?r17 0+1 0+2+l2"
          - "lemma (0+1x0+1x5|-1+1x10)"
          - "rule 1 ?l3 0+2 ?g13 ?g12 ?r3 0+1 ?r12 0+2 ?r6 ?r7 ?r15 ?r16 (1+1x7-1x12-1x14) 8+4+2+0 ?r23 0+1 8+4+2+0 0+11 0+4 0+3 0+3 0+2 0+2 0+1"
          - "rule 3 ?g12 0+r1 ?l3 0+3 0+1"
          - "rule 4 ?g14 0+r14 0+r15 0+1"
          - "lemma (1000000-1x5)"
          - "rule 2 (0-1x12) ?r13 ?r22 0+2 1+r17+3+0 0+1 ?r20 0+1 0+2+l4"
          - "rule 4 (0-1x12) ?r13 ?r20 0+2 1+3+0 0+1 ?r18 0+1 l4+2+0"
          - "rule 5 (0-1x12) ?r13 ?r20 0+2 1+3+0 0+1 ?r18 0+1 0+2+l4"
          - "lemma (0-1x0-1x5|-1+1x10)"
          - "rule 1 ?l5 0+2 ?g13 ?g12 ?r3 0+1 ?r12 0+2 ?r6 ?r7 ?r15 ?r16 (1+1x7-1x12-1x14) 8+4+2+0 ?r23 0+1 8+4+2+0 0+11 0+4 0+3 0+3 0+2 0+2 0+1"
          - "rule 3 ?g12 0+r1 ?l5 0+3 0+1"
          - "rule 4 ?g14 0+r14 0+r15 0+1"
          - "lemma (2500000-1x4)"
          - "rule 4 (-1-1x5+1x15) 1+l15+l2/+0 ?r12 0+1 ?l2/0 0+1 0+3+l15+l2"
          - "lemma (0-1x4|-1800000+1x4+1x6)"
          - "rule 2 ?l7 0+2 r14+1+0"
          - "rule 4 ?l10 0+1 0+r14 0+r15"
          - "rule 5 ?l11 0+2 0+r14"
          - "lemma (0-1x0)"
          - "rule 2 ?g12 0+r16 ?l5 (-1+1x16-1x17) l2+0+1+3+r14 ?r23 ?r21 0+1 l2+3+5+0 0+1 0+1"
          - "rule 5 ?g13 0+r14 ?l5 (0-1x12) ?r8 ?r19 0+2 1+r21+5+0 0+1 ?r17 0+1 0+2+4+l2 0+1"
          - "lemma (0+1x4)"
          - "rule 4 l9+0+r16"
          - "lemma (-1800000+1x4+1x6|0-1x7|-2+1x7)"
          - "rule 1 (1799999-1x6) l9+3+0 ?r4 0+1 ?r7 (0-1x7) ?r12 0+1 ?l10 0+8 0+2 ?r16 1+4+7+0 0+2 ?r14 0+4 0+1 ?r18 0+1 3+6+0 0+1"
          - "rule 2 1+r16"
          - "rule 3 0"
          - "rule 5 0+r14"
          - "lemma (0-1x4|1-1x7)"
          - "rule 1 ?l12 0+2 0+r0"
          - "rule 3 ?l13 0+2 0+r1"
          - "rule 4 0+r15"
          - "lemma (0-1x4|-1+1x9)"
          - "rule 4 ?l14 0+r14 0+r15 0+1"
          - "lemma (0-1x4|-1+1x7)"
          - "rule 1 ?l12 0+2 0+r0"
          - "rule 3 0"
          - "rule 4 0+r14"
          - "lemma (0-1x7|-2+1x7|-1+1x9)"
          - "rule 1 0+g6"
          - "rule 3 1"
          - "lemma (2500000-1x4-1x6)"
          - "rule 2 ?l13 r18+0+1 0+r16"
          - "rule 5 r15+0+l15"
          - "target 0"
          - "hit 0 0+l0"
          - "hit 1 0+l1"
          - "target 1"
          - "hit 0 0+l2"
          - "target 2"
          - "hit 0 0+l4"
          - "target 3"
          - "hit 0 0+l6"
          - "target 4"
          - "hit 0 0+r14"
          - "target 5"
          - "hit 0 0+l2@0"
          - "target 6"
          - "hit 0 0+r15"
          - "target 7"
          - "hit 0 ?l7 0+2 0+1"
          - "target 8"
          - "hit 0 ?l5 0+2 0+1"
          - "hit 1 ?l3 0+2 0+1"
          - "target 9"
          - "hit 0 0+l8"
          - "target 12"
          - "hit 0 ?g13 0+r14 ?l5@0 0+2 0+1"
          - "hit 1 ?g13 0+r14 ?l3@0 0+2 0+1"
    exposure:
      runs:
        - log:
            - '{"event": "pledge", "by": "platform", "date": "2027-02-01", "args": {"backer": "1", "amount": "10000.00"}}'
            - '{"event": "pledge", "by": "platform", "date": "2027-02-01", "args": {"backer": "2", "amount": "10000.00"}}'
            - '{"event": "pledge", "by": "platform", "date": "2027-02-01", "args": {"backer": "3", "amount": "5000.00"}}'
            - '{"event": "collect", "by": "platform", "date": "2027-08-15", "args": {"backer": "1"}, "repeat": 2}'
            - '{"event": "collect", "by": "platform", "date": "2027-08-15", "args": {"backer": "2"}}'
            - '{"event": "collect", "by": "platform", "date": "2027-08-15", "args": {"backer": "3"}}'
      certificate:
        model-sha256: "9b5c65d33b32be2d46518c8b2e9a7f4672a9d8767ad8415b9635b750091e4b09"
        steps:
          - "lemma (1000000+1x0)"
          - "rule 2 ?g12 0+r16 ?g18 ?g18@0 (-1+1x17|-1-1x0+1x13) 0+r14+r17+5+2+1 (-1-1x0+1x13) ?1 ?r20 ?r22 0+1 3+r17+8+5+0 0+1 0+1 ?r7 0+1 ?r20 0+1 0+7+5+g19 0+2 0+1"
          - "rule 5 ?g13 0+r14 ?g18 (0-1x12) ?r7 ?r20 0+2 1+r22+5+0 0+1 ?r18 0+1 g19+4+2+0 0+1"
          - "target 0"
          - "hit 0 0+l0"
          - "target 1"
          - "hit 0 0+g23"
          - "target 2"
          - "hit 0 0+g24"
          - "target 3"
          - "hit 0 0+g21"
          - "target 4"
          - "hit 0 0+g17"
          - "target 5"
          - "hit 0 0+g19"
