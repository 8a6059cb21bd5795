// Classifies a ticket under labels that are known only at run time.
import { requestAnswer } from "../generated/client/index.js";
import { Triage } from "../generated/index.js";
import { connect } from "./connect.js";

// As if from a database.
const labels = { bug: "Something is broken", billing: "About invoices and payments" };

// The first answer is not among the labels, so the model is asked again.
const client = connect({ label: "refunds", urgent: true }, { label: "billing", urgent: true });

const { value, attempts } = await requestAnswer(client, Triage.withChoices({ Label: labels }), {
  messages: [{ role: "user", content: "You have charged me twice, and my rent is due today!" }],
  retries: 1,
});
console.log(value, { attempts });
