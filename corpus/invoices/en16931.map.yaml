# An invoice or a credit note, in UBL or CII, as the event of en16931.contract.
events:
  - event: bill
    by: seller
    args:
      is_credit: {column: document, values: {invoice: no, credit note: yes}}
      code: BT-5
      lines:
        each: BG-25
        fields: {net: BT-131, category: BT-151, rate: {column: BT-152, default: 0}}
      allowances:
        each: BG-20
        fields: {net: BT-92, category: BT-95, rate: {column: BT-96, default: 0}}
      charges:
        each: BG-21
        fields: {net: BT-99, category: BT-102, rate: {column: BT-103, default: 0}}
      breakdown:
        each: BG-23
        fields: {taxable: BT-116, vat: BT-117, category: BT-118, rate: {column: BT-119, default: 0}}
      total:
        fields:
          lines: BT-106
          allowances: {column: BT-107, default: 0}
          charges: {column: BT-108, default: 0}
          net: BT-109
          vat: {column: BT-110, default: 0}
          gross: BT-112
          paid: {column: BT-113, default: 0}
          rounding: {column: BT-114, default: 0}
          due: BT-115
