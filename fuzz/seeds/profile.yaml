depth: 10_000
budget: unlimited # a comment
list-cap: 200
least: {ceiling-safety: PROVEN}
allow: [claims/late]
lints:
  unused: deny
