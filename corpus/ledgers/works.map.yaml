date: Posted
signs: {DR: plus, CR: minus}
skip:
  - {Type: [Opening balance, Total]}
events:
  - event: invoice
    when: {Type: Purchase}
    by: builder
    group: Invoice no.
    args:
      no: Invoice no.
      vat: VAT
      lines:
        fields:
          kind: {column: Account, values: {4010: labour, 4020: materials}}
          net: Amount
  - event: pay
    when: {Type: Payment}
    by: owner
    key: Voucher
    args:
      no: Invoice no.
      amount: {column: Amount, sign: Side}
