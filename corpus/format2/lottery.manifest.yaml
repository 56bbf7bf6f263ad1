proof-manifest:
  format: 2
  contract: lottery
  parties:
    - name: club
  source-sha256: c418c1700a1b6853a3e4baf92366c31b08e26fe985b7c722cc79d2a01f0ebedc
  sequence: 0
  proven-from: "the declared first state"
  options:
    depth: 7
    budget: "300000"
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
      summary: "no obligations"
    - property: pool-safety
      verdict: PROVEN
      summary: "no obligations"
    - property: ceiling-safety
      verdict: PROVEN
      summary: "no obligations"
    - property: range-safety
      verdict: PROVEN
      summary: "no obligations"
    - property: claims
      verdict: BOUNDED
      summary: "1 BOUNDED by bounded-events"
    - property: dead-joins
      verdict: PROVEN
      summary: "no obligations"
    - property: dead-branches
      verdict: PROVEN
      summary: "1 PROVEN by replay"
    - property: fragment-exits
      verdict: DECLARED
      summary: "1 DECLARED"
  exposure: []
  obligations:
    - id: claims/lucky
      statement: "x != 1_798_410_728"
      verdict: BOUNDED
      method: bounded-events
      depth: 7
    - id: dead-branches/spin
      statement: "event spin"
      verdict: PROVEN
      method: replay
    - id: fragment-exits/x/variable
      statement: "var x"
      verdict: DECLARED
      method: static
  invariants: []
  effect-matrix:
    rows: []
    columns: []
  source: |2+
    /// A random number generator that visits every number, so the promise is false, but only after 2^31 - 1 events.
    contract lottery
    party club

    var x: int = 1

    invariant lucky: x != 1_798_410_728

    event spin {
      let next = x * 1_103_515_245 + 12_345
      set x = next - 2_147_483_648 * round_down(next / 2_147_483_648)
    }
  evidence:
    model-version: 2
    searches:
      - depth: 7
        enforcement: false
        obligations:
          - claims/lucky
    witnesses:
      - obligations:
          - dead-branches/spin
        log:
          - '{"event": "spin", "by": "club"}'
    exposure:
      runs: []
