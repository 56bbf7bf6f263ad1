proof-manifest:
  format: 1
  contract: savings_club
  parties:
    - name: treasurer
      legal-name: "Larkfield Savings Club"
  source-sha256: "5042c93ef0deb386881ac9199d8aa20d83ba7a369610267086c0033458f5e421"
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
      summary: "place invariants; 1 pool, 1 boundary account"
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
      summary: "1 invariant, 2 ensures, 1 possible"
    - property: dead-joins
      verdict: PROVEN
      summary: "no join declared"
    - property: dead-branches
      verdict: PROVEN
      summary: "3 events, all reachable"
    - property: fragment-exits
      verdict: DECLARED
      summary: "2 exits, in bank and savings"
  obligations:
    - id: conservation/GBP
      statement: "pools and accounts keep their total of GBP"
      verdict: PROVEN
      method: invariant
      invariants: [1, 2]
    - id: pool-safety/vault/floor
      statement: "vault >= 0 GBP"
      verdict: PROVEN
      method: invariant
      invariants: [3, 4]
    - id: pool-safety/vault/capacity
      statement: "vault <= 20_000 GBP"
      verdict: PROVEN
      method: invariant
      invariants: [5]
    - id: ceiling-safety/on_demand
      statement: "all(savings[m] <= vault for m in Member)"
      prose: "Rule 10: any one member can be paid out at once."
      verdict: PROVEN
      method: invariant
      invariants: [4, 6]
    - id: range-safety/pay_in/amount-06f5bb
      statement: "move amount from bank[member] to vault"
      verdict: PROVEN
      method: invariant
    - id: range-safety/pay_in/set-4a4c2c
      statement: "set savings[member] = savings[member] + amount"
      verdict: PROVEN
      method: invariant
    - id: range-safety/pay_out/set-68cc75
      statement: "set savings[member] = savings[member] - amount"
      verdict: PROVEN
      method: invariant
    - id: range-safety/pay_out/amount-b9eb34
      statement: "move amount from vault to bank[member]"
      verdict: PROVEN
      method: invariant
    - id: range-safety/transfer/set-5f4f75
      statement: "set savings[payer] = savings[payer] - amount"
      verdict: PROVEN
      method: invariant
    - id: range-safety/transfer/set-584f6b
      statement: "set savings[payee] = savings[payee] + amount"
      verdict: PROVEN
      method: invariant
    - id: claims/fully_backed
      statement: "vault == sum(savings[m] for m in Member)"
      prose: "Rule 9: the vault holds exactly what the members have saved."
      verdict: PROVEN
      method: invariant
      invariants: [4, 7]
    - id: claims/paid_by_another
      statement: "any(bank[m] > 0 for m in Member)"
      verdict: PROVEN
      method: replay
    - id: claims/transfer/ensures-efbfb2
      statement: "ensures payer == payee implies savings[payer] == old(savings[payer])"
      verdict: PROVEN
      method: invariant
    - id: claims/transfer/ensures-2e4c3b
      statement: "ensures payer != payee implies savings[payee] == old(savings[payee]) + amount"
      verdict: PROVEN
      method: invariant
    - id: dead-branches/pay_in
      statement: "event pay_in"
      verdict: PROVEN
      method: replay
    - id: dead-branches/pay_out
      statement: "event pay_out"
      verdict: PROVEN
      method: replay
    - id: dead-branches/transfer
      statement: "event transfer"
      verdict: PROVEN
      method: replay
    - id: fragment-exits/bank/keyed
      statement: "bank is keyed by id"
      verdict: DECLARED
      method: static
    - id: fragment-exits/savings/keyed
      statement: "savings is keyed by id"
      verdict: DECLARED
      method: static
  invariants:
    - "sum(bank[m] for m in Member) + vault <= 0 GBP"
    - "sum(bank[m] for m in Member) + vault >= 0 GBP"
    - "vault >= 0 GBP"
    - "sum(savings[m] for m in Member) <= vault"
    - "vault <= 20_000 GBP"
    - "all(savings[m] <= vault for m in Member)"
    - "vault <= sum(savings[m] for m in Member)"
  effect-matrix:
    rows:
      - bank
      - vault
    columns:
      - "pay_in.1: bank -> vault => bank -1, vault +1"
      - "pay_out.1: vault -> bank => bank +1, vault -1"
  source: |2+
    // expect fragment-exits DECLARED
    /// Members keep savings in a common vault and pay each other. A member may be both payer and payee.
    contract savings_club

    party treasurer "Larkfield Savings Club"

    unit GBP decimals 2
    id Member
    const member_limit = 8_000 GBP
    const vault_limit = 20_000 GBP
    type Amount = GBP[0.01 .. member_limit]

    account bank[Member]: GBP
    pool vault: GBP capacity vault_limit
    var savings[Member]: GBP[0 .. member_limit] = 0

    /// Rule 9: the vault holds exactly what the members have saved.
    invariant fully_backed: vault == sum(savings[m] for m in Member)
    /// Rule 10: any one member can be paid out at once.
    ceiling on_demand: all(savings[m] <= vault for m in Member)
    possible paid_by_another: any(bank[m] > 0 for m in Member)

    event pay_in(member: Member, amount: Amount) by treasurer {
      require savings[member] + amount <= member_limit
      require vault + amount <= vault_limit
      move amount from bank[member] to vault
      set savings[member] = savings[member] + amount
    }

    event pay_out(member: Member, amount: Amount) by treasurer {
      require amount <= savings[member]
      set savings[member] = savings[member] - amount
      move amount from vault to bank[member]
    }

    event transfer(payer: Member, payee: Member, amount: Amount) by treasurer {
      require amount <= savings[payer]
      set savings[payer] = savings[payer] - amount
      require savings[payee] + amount <= member_limit
      set savings[payee] = savings[payee] + amount
      ensures payer == payee implies savings[payer] == old(savings[payer])
      ensures payer != payee implies savings[payee] == old(savings[payee]) + amount
    }
  evidence:
    model-version: 1
    witnesses:
      - obligation: claims/paid_by_another
        log:
          - '{"event": "pay_in", "by": "treasurer", "args": {"member": "member-1", "amount": "8000.00"}}'
          - '{"event": "transfer", "by": "treasurer", "args": {"payer": "member-1", "payee": "member-2", "amount": "8000.00"}}'
          - '{"event": "pay_out", "by": "treasurer", "args": {"member": "member-2", "amount": "8000.00"}}'
      - obligation: dead-branches/pay_in
        log:
          - '{"event": "pay_in", "by": "treasurer", "args": {"member": "member-1", "amount": "8000.00"}}'
      - obligation: dead-branches/pay_out
        log:
          - '{"event": "pay_in", "by": "treasurer", "args": {"member": "member-1", "amount": "8000.00"}}'
          - '{"event": "pay_out", "by": "treasurer", "args": {"member": "member-1", "amount": "8000.00"}}'
      - obligation: dead-branches/transfer
        log:
          - '{"event": "pay_in", "by": "treasurer", "args": {"member": "member-1", "amount": "8000.00"}}'
          - '{"event": "transfer", "by": "treasurer", "args": {"payer": "member-1", "payee": "member-2", "amount": "7000.00"}}'
    certificates:
      - from: first-state
        model-sha256: "7ea1300b7bfb4b09ebfcaa5b4715831da9906f3a72d45c8840a453e74a93115a"
        steps:
          - "lemma (0-1x1-1x2)"
          - "lemma (0+1x1+1x2)"
          - "lemma (0+1x2)"
          - "rule 1 r7+0+l2"
          - "rule 2 (-1-1x3+1x7) 0+r9+1+l4+g0/ ?r5 0+1 ?g0/0 0+1 r9+3+0+l4+g0"
          - "lemma (0+1x2-1x3)"
          - "rule 1 l3+0+r14"
          - "rule 2 (-1+1x8-1x9) 0+l4+1+g0/ ?r15 ?g0/0 0+1 r9+0+l4+3+r11 0+1"
          - "rule 3 (-1+1x3-1x4+1x7) r25+r43+1+0+l4+r27 ?g0/0 ?r31 0+1 0+r43+3+l4+g0/ 0+1"
          - "lemma (0+1x2-1x4)"
          - "lemma (2000000-1x2)"
          - "rule 1 0+r10"
          - "rule 2 r7+0+l5"
          - "lemma (0-1x2+1x4)"
          - "target 0"
          - "hit 0 0+l0"
          - "hit 1 0+l1"
          - "target 1"
          - "hit 0 0+l2"
          - "target 2"
          - "hit 0 0+l5"
          - "target 3"
          - "hit 0 0+l3"
          - "target 4"
          - "target 5"
          - "hit 0 0+r9"
          - "target 6"
          - "hit 0 0+r9"
          - "target 7"
          - "target 8"
          - "hit 0 0+r25"
          - "target 9"
          - "hit 0 r35+0+r17"
          - "hit 1 0+r37"
          - "target 10"
          - "hit 0 0+l6"
          - "hit 1 0+l4"
          - "target 12"
          - "hit 0 0+r35"
          - "hit 1 ?r36 ?r12 0+4 0+3 0+1 0+1"
          - "target 13"
          - "hit 0 ?r34 ?r11 0+3 0+1 0+1"
          - "hit 1 ?r34 ?r10 0+3 0+1 0+1"
