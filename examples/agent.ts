// Lets a model call the functions in warehouse.ts until it has an answer.
import { streamTools } from "../generated/client/index.js";
import { tools } from "../generated/tools.js";
import { withClient } from "./connect.js";

const scripted = [
  { calls: [{ name: "countStock", args: {} }] },
  { calls: [{ name: "reserve", args: { item: "desk lamp", count: 2 } }] },
  { text: "Two desk lamps are reserved for you." },
];

await withClient(scripted, async (client) => {
  const run = streamTools(client, {
    messages: [{ role: "user", content: "Reserve two lamps for me, if you have them." }],
    tools,
    toolConstraint: "strict",
  });
  for await (const event of run)
    if (event.type === "result") console.log(`${event.result.call.name}: ${event.result.content}`);
  console.log((await run.answer()).text);
});
