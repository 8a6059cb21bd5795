// Extracts an invoice from an email, and asks again if the first answer does not fit.
import { requestAnswer } from "../generated/client/index.js";
import { Invoice } from "../generated/index.js";
import { connect } from "./connect.js";

const email = `Invoice 2027-0042, issued 2 January 2027 at 09:30 UTC and still open:
one desk lamp at 12.50, plus 2.38 VAT.`;

const scripted = (unitPrice: number): string =>
  `{"number": "2027-0042", "issued": "2027-01-02T09:30:00Z", "status": "unpaid",
    "lines": [{"description": "Desk lamp", "unitPrice": ${unitPrice}}], "taxes": {"VAT": 238}}`;

const client = connect(scripted(12.5), scripted(1250));

const { value, attempts, usage } = await requestAnswer(client, Invoice, {
  system: "Extract the invoice.",
  messages: [{ role: "user", content: email }],
  retries: 1,
});
console.log(value, { attempts, usage });
