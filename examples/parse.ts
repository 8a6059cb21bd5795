// Parses what a model answered under the strict schema of `Invoice`.
import { Invoice } from "../generated/index.js";

const reply = `{
  "number": "2027-0042",
  "issued": "2027-01-02T09:30:00Z",
  "status": "unpaid",
  "lines": [{ "description": "Desk lamp", "quantity": null, "unitPrice": 1250 }],
  "taxes": [{ "key": "VAT", "value": 238 }],
  "payment": null
}`;

const invoice: Invoice = Invoice.fromText(reply);
console.log(invoice);
