// Lets a model call the functions in warehouse.ts until it has an answer.
import { requestReply, type Message } from "../generated/client/index.js";
import { tools } from "../generated/tools.js";
import { withClient } from "./connect.js";

const MAX_TURNS = 8;

const scripted = [
  { calls: [{ name: "countStock", args: {} }] },
  { calls: [{ name: "reserve", args: { item: "desk lamp", count: 2 } }] },
  { text: "Two desk lamps are reserved for you." },
];

await withClient(scripted, async (client) => {
  const messages: Message[] = [
    { role: "user", content: "Reserve two lamps for me, if you have them." },
  ];
  for (let turn = 0; turn < MAX_TURNS; turn++) {
    const { message, toolCalls } = await requestReply(client, {
      messages,
      tools,
      toolConstraint: "strict",
    });
    if (!toolCalls.length) return console.log(message.content);
    messages.push(message);
    for (const call of toolCalls) {
      const result = await tools.dispatch(call);
      console.log(`${call.name}: ${result.content}`);
      messages.push(result);
    }
  }
  throw new Error(`No answer after ${MAX_TURNS} turns.`);
});
