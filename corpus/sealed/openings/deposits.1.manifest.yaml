proof-manifest:
  format: 1
  contract: deposits
  parties:
    - name: landlord
      legal-name: "Harbour Lofts"
    - name: agent
  source-sha256: "1e3ecaf2c66ac3b718754a1b2f51c45e77507aa046150e8e98370c383f2ba26f"
  sequence: 1
  previous: eac20aebd02af3acbf8a0ee550ce122c02e07ae88ecf0adc44859368c535173b
  proven-from: "the opening"
  options:
    depth: 10000
    budget: "50000000"
    list-cap: 5000
    strict: false
    least: {}
  allowed: []
  accepted:
    - pool-safety/held/capacity
  opening:
    date: "2027-09-30"
    log-sha256: "4f97a1a8a20f28af69561ea9952d50fc5b00d8b6b038fff5dc5e8ce80d3258cd"
    entries:
      - name: bank
        key: T-1
        value: "0.00"
        inflow: "2400.00"
        outflow: "2400.00"
      - name: bank
        key: "T-1 "
        value: "-300.00"
        inflow: "0.00"
        outflow: "300.00"
      - name: bank
        key: "Åsa Lind"
        value: "-1850.50"
        inflow: "0.00"
        outflow: "1850.50"
      - name: held
        key: T-1
        value: "0.00"
        inflow: "2400.00"
        outflow: "2400.00"
      - name: held
        key: "T-1 "
        value: "300.00"
        inflow: "300.00"
        outflow: "0.00"
      - name: held
        key: "Åsa Lind"
        value: "1850.50"
        inflow: "1850.50"
        outflow: "0.00"
    registers:
      - name: moved_out
        members:
          - T-1
    joins: []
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
      summary: "place invariants; 1 pool, 1 boundary account"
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
      summary: "1 invariant"
    - property: dead-joins
      verdict: PROVEN
      summary: "no join declared"
    - property: dead-branches
      verdict: PROVEN
      summary: "2 events, both reachable"
    - property: fragment-exits
      verdict: DECLARED
      summary: "3 exits, in bank, held and moved_out"
  obligations:
    - id: conservation/EUR
      statement: "pools and accounts keep their total of EUR"
      verdict: PROVEN
      method: invariant
      invariants: [1, 2]
    - id: pool-safety/held/floor
      statement: "held[Tenant] >= 0 EUR"
      verdict: PROVEN
      method: invariant
      invariants: [3]
    - id: pool-safety/held/capacity
      statement: "held[Tenant] <= 4_000 EUR"
      verdict: PROVEN
      method: invariant
      invariants: [4]
    - id: range-safety/lodge/amount-9b1087
      statement: "move amount from bank[tenant] to held[tenant]"
      verdict: PROVEN
      method: invariant
    - id: range-safety/pay_back/amount-d88e46
      statement: "move held[tenant] from held[tenant] to bank[tenant]"
      verdict: PROVEN
      method: invariant
      invariants: [3]
    - id: claims/returnable
      statement: "all(bank[t] + held[t] == 0 for t in Tenant)"
      verdict: PROVEN
      method: invariant
      invariants: [1, 5]
    - id: dead-branches/lodge
      statement: "event lodge"
      verdict: PROVEN
      method: replay
    - id: dead-branches/pay_back
      statement: "event pay_back"
      verdict: PROVEN
      method: replay
    - id: fragment-exits/bank/keyed
      statement: "bank is keyed by id"
      verdict: DECLARED
      method: static
    - id: fragment-exits/held/keyed
      statement: "held is keyed by id"
      verdict: DECLARED
      method: static
    - id: fragment-exits/moved_out/register
      statement: "register moved_out is unbounded"
      verdict: DECLARED
      method: static
  invariants:
    - "sum(bank[t] for t in Tenant) + sum(held[t] for t in Tenant) <= 0 EUR"
    - "sum(bank[t] for t in Tenant) + sum(held[t] for t in Tenant) >= 0 EUR"
    - "all(held[t] >= 0 EUR for t in Tenant)"
    - "all(held[t] <= 4_000 EUR for t in Tenant)"
    - "all(bank[t] + held[t] >= 0 EUR for t in Tenant)"
  effect-matrix:
    rows:
      - bank
      - held
    columns:
      - "lodge.1: bank -> held => bank -1, held +1"
      - "pay_back.1: held -> bank => bank +1, held -1"
  source: |2+
    /// A landlord holds each tenant's deposit until it is paid back.
    contract deposits
    term 2027-01-01 .. 2028-12-31

    party landlord "Harbour Lofts"
    party agent

    unit EUR decimals 2
    id Tenant

    account bank[Tenant]: EUR
    pool held[Tenant]: EUR capacity 4_000 EUR
    register moved_out: Tenant

    invariant returnable: all(bank[t] + held[t] == 0 for t in Tenant)

    event lodge(tenant: Tenant, amount: EUR[1 .. 4_000]) by agent {
      require not (tenant in moved_out)
      require held[tenant] + amount <= 4_000 EUR
      move amount from bank[tenant] to held[tenant]
    }

    event pay_back(tenant: Tenant) by landlord {
      require not (tenant in moved_out)
      move held[tenant] from held[tenant] to bank[tenant]
      append tenant to moved_out
    }
  evidence:
    model-version: 1
    witnesses:
      - obligation: dead-branches/lodge
        log:
          - '{"event": "lodge", "by": "agent", "date": "2027-01-01", "args": {"tenant": "tenant-1", "amount": "4000.00"}}'
      - obligation: dead-branches/pay_back
        log:
          - '{"event": "pay_back", "by": "landlord", "date": "2027-01-01", "args": {"tenant": "tenant-1"}}'
    certificates:
      - from: opening
        model-sha256: "3fef5e8f53c5f7c25df4a7674489b98d4e6252b485cb4efbfd5cc18a5e72badf"
        steps:
          - "lemma (0-1x1-1x3)"
          - "lemma (0+1x1+1x3)"
          - "lemma (0+1x2)"
          - "rule 1 r13+0+l2"
          - "rule 2 (-1+1x6) ?r3 ?r13 0+2 1+3+0 0+1 ?r11 0+1 l2+2+0"
          - "lemma (0+1x0+1x2)"
          - "lemma (400000-1x2)"
          - "rule 1 (-1+1x2-1x8) 0+r12+1+r16 ?r4 0+1 ?r15 0+1 0+3+l4"
          - "rule 2 (-1+1x6) ?r4 ?r14 0+2 1+3+0 0+1 ?r12 0+1 l4+2+0"
          - "target 0"
          - "hit 0 0+l0"
          - "hit 1 0+l1"
          - "target 1"
          - "hit 0 0+l2"
          - "target 2"
          - "hit 0 0+l4"
          - "target 3"
          - "target 4"
          - "hit 0 0+l2@0"
          - "target 5"
          - "hit 0 l0+l3/+0"
          - "hit 1 0+l3"
