// Streams a row of the table in orders.ts out of an email. Its total arrives as a `Decimal`.
import { Decimal } from "decimal.js";
import { answer } from "gen-schemas/testing";
import { streamStructured } from "../generated/client/index.js";
import { NewOrder } from "../generated/index.js";
import { connect } from "./connect.js";

const email = `2 January 2027, 09:30 UTC. Please send a desk lamp and a chair by express,
for the agreed 104.90 euros. Ada Lovelace`;

const client = connect(
  answer(NewOrder, {
    customer: "Ada Lovelace",
    items: ["desk lamp", "chair"],
    total: new Decimal("104.90"),
    shipping: "express",
    placed: new Date("2027-01-02T09:30:00Z"),
  }),
);

const stream = streamStructured(client, NewOrder, {
  system: "Extract the order.",
  messages: [{ role: "user", content: email }],
});
let shown = "";
for await (const { customer = "", items = [] } of stream) {
  const line = `${customer}: ${items.join(", ")}`;
  if (line !== shown) console.log((shown = line));
}

const { value: order } = await stream.answer();
console.log(`Each of 2 instalments is ${order.total.div(2).toFixed(2)}.`);
