events:
  - event: invoice
    when: {document: invoice}
    by: supplier
    args:
      no: BT-1
      due: BT-115
      lines:
        each: BG-25
        fields:
          article: {column: BT-155, values: {P-80: paper, T-12: toner}}
          quantity: BT-129
          net: BT-131
