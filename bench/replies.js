import assert from "node:assert";
import { parse as river } from "jsonriver";
import { elapsed, interleaved, ns, perCall, table, times } from "./measure.js";
import { random, SHAPES } from "./shapes.js";
import { generatedShapes, textsOf } from "./values.js";

const fenced = (json) =>
  `<think>The user wants {data}.</think>\nHere it is, as in [1]:\n\`\`\`json\n${json}\n\`\`\`\nAnything else?`;
const sloppy = (json) =>
  fenced(
    json
      .replace(/"(\w+)":/g, "$1: ")
      .replaceAll('"', "'")
      .replaceAll("}", ",}"),
  );

const REASONING =
  "The user wants the record. The name is given, the age is > 18, and `email` is optional, so I should use null where nothing is known.\n\n";
const FRAMINGS = {
  "A fence": (json) => `\`\`\`json\n${json}\n\`\`\``,
  "A lead-in": (json) =>
    `Sure! Based on the text that you provided, here is the record:\n\n${json}`,
  "A closing remark": (json) => `${json}\n\nLet me know if you would like any changes.`,
  "2 kB of reasoning": (json) => `<think>\n${REASONING.repeat(15)}</think>\n\n${json}`,
};

/** The time of a small value in each framing, as a multiple of `JSON.parse`. */
async function framedRow(type) {
  const row = [];
  for (const frame of Object.values(FRAMINGS)) {
    const inputs = textsOf("Small").map((it) => ({
      json: Buffer.from(it).toString(),
      text: Buffer.from(frame(it)).toString(),
    }));
    for (const it of inputs) assert.deepStrictEqual(type.fromText(it.text), type.fromText(it.json));
    const t = await perCall(
      { parse: (it) => JSON.parse(it.json), ours: (it) => type.fromText(it.text) },
      inputs,
    );
    row.push(times(t.ours / t.parse));
  }
  return row;
}

/** `fromPartial` on what a framework hands over after each chunk of a reply. */
async function partialRow(type, text) {
  const partials = [];
  for await (const it of river(arriving(chunksOf(text, random(3)))))
    partials.push(JSON.parse(JSON.stringify(it)));
  assert.deepStrictEqual(type.fromPartial(partials.at(-1)), type.fromText(text));
  const t = await perCall(
    { ours: (it) => type.fromPartial(it), text: (it) => type.stream().push(JSON.stringify(it)) },
    partials,
  );
  return [
    text.length.toLocaleString("en-US"),
    ns(t.ours),
    ns(t.ours * partials.length),
    times(t.text / t.ours),
  ];
}

function chunksOf(text, next) {
  const chunks = [];
  // Through JSON, so that each chunk is a string of its own, as one from the network is.
  for (let at = 0; at < text.length; at += chunks.at(-1).length)
    chunks.push(JSON.parse(JSON.stringify(text.slice(at, at + 4 + next(13)))));
  return chunks;
}

async function* arriving(chunks) {
  yield* chunks;
}

export default async function replies() {
  const types = await generatedShapes().load("generated/index");
  const [whole, streamed] = [[], []];
  for (const name of Object.keys(SHAPES)) {
    const type = types[name];
    const texts = textsOf(name).map((it) => Buffer.from(it).toString());
    const inputs = texts.map((json) => ({
      json,
      fenced: Buffer.from(fenced(json)).toString(),
      sloppy: sloppy(json),
    }));
    for (const it of inputs)
      for (const text of Object.values(it))
        assert.deepStrictEqual(type.fromText(text), type.fromValue(JSON.parse(it.json)));
    const t = await perCall(
      {
        parse: (it) => JSON.parse(it.json),
        clean: (it) => type.fromText(it.json),
        fenced: (it) => type.fromText(it.fenced),
        sloppy: (it) => type.fromText(it.sloppy),
      },
      inputs,
    );
    const bytes = Math.round(texts.join("").length / texts.length).toLocaleString("en-US");
    whole.push([
      name,
      bytes,
      ns(t.clean),
      ...[t.clean, t.fenced, t.sloppy].map((it) => times(it / t.parse)),
    ]);

    const next = random(3);
    const replies = texts.map((it) => chunksOf(it, next));
    const readers = {
      ours(chunks) {
        const stream = type.stream();
        for (const chunk of chunks) globalThis.sink = stream.push(chunk);
        return stream.end();
      },
      async awaited(chunks) {
        const stream = type.stream();
        for await (const chunk of arriving(chunks)) globalThis.sink = stream.push(chunk);
        return stream.end();
      },
      async river(chunks) {
        for await (const partial of river(arriving(chunks))) globalThis.sink = partial;
        return globalThis.sink;
      },
    };
    for (const chunks of replies)
      assert.deepStrictEqual(readers.ours(chunks), type.fromValue(await readers.river(chunks)));
    const repeats = Math.ceil(4e5 / texts.join("").length);
    const sample = (read) => () =>
      elapsed(async () => {
        for (let i = 0; i < repeats; i++) for (const chunks of replies) await read(chunks);
      });
    const s = await interleaved(
      Object.fromEntries(Object.entries(readers).map(([key, read]) => [key, sample(read)])),
      15,
    );
    streamed.push([
      name,
      ns((s.ours * 1e6) / repeats / texts.join("").length),
      times(s.river / s.ours),
      times(s.river / s.awaited),
    ]);
  }
  table(
    "fromText, as a multiple of JSON.parse on the clean text",
    ["Type", "Bytes", "Clean", "Clean", "In prose and a fence", "With syntax slips"],
    whole,
  );
  table("fromText on Small in other framings, as a multiple of JSON.parse", Object.keys(FRAMINGS), [
    await framedRow(types.Small),
  ]);
  table(
    "Streaming",
    ["Type", "Per character", "jsonriver", "jsonriver, both fed by `for await`"],
    streamed,
  );

  const [invoice] = textsOf("Invoice");
  const { lines } = JSON.parse(textsOf("Large")[0]);
  const growing = [
    ["Small", textsOf("Small")[0]],
    ["Invoice", invoice],
    ["Invoice", JSON.stringify({ ...JSON.parse(invoice), lines: lines.slice(0, 120) })],
    ["Union", textsOf("Union")[0]],
  ];
  const partials = [];
  for (const [name, text] of growing)
    partials.push([name, ...(await partialRow(types[name], text))]);
  table(
    "fromPartial after every chunk",
    ["Type", "Bytes", "Per call", "Per reply", "A stream of its text"],
    partials,
  );
}
