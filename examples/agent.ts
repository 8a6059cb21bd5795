// Lets a model call the functions in warehouse.ts, for one customer, until it has a typed answer.
import { toolCall } from "gen-schemas/testing";
import { runTools } from "../generated/client/index.js";
import { Outcome } from "../generated/index.js";
import { countStock, reserve, tools } from "../generated/tools.js";
import { connect } from "./connect.js";

const client = connect(
  toolCall(reserve, { item: "lamp", count: 2 }),
  toolCall(countStock, {}),
  toolCall(reserve, { item: "desk lamp", count: 2 }),
  { isReserved: true, message: "Two desk lamps are reserved for you." },
);

const { value, messages } = await runTools(client, {
  messages: [{ role: "user", content: "Reserve two lamps for me, if you have them." }],
  tools: tools.with({ stock: new Map([["desk lamp", 3]]), customer: "Ada" }),
  toolConstraint: "strict",
  output: Outcome,
});
for (const message of messages)
  if (message.role === "tool") console.log(`${message.call.name}: ${message.content}`);
console.log(value.message);
