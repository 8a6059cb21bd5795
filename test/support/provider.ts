// A stand-in for the providers, on loopback. It judges each request's schemas, answers 400 as they
// would, and otherwise plays the next scripted turn:
//   text, aside            the answer, and reasoning or commentary before it
//   calls                  [{ name, args }], or [{ name, text }] for arguments as they are
//   stop, reason           "length" | "refusal" | "filter" | "odd", or the provider's own word
//   fields, callFields     more keys for a chat turn, and for each of its calls
//   status, body           a plain JSON response in place of the reply
//   dropped, stalled       a stream that ends early, or stays open and calls `stalled` when it is closed
//   instead                a function to call, with no response at all
import { createHash } from "node:crypto";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { isDeepStrictEqual } from "node:util";
import {
  eachSchema,
  geminiFaults,
  grammarRefuses,
  throughAnthropic,
  throughOpenai,
} from "./judges.js";

function demand(condition, message) {
  if (!condition) throw new Error(message);
}

function judgeOpenai({ name, strict, schema, parameters = schema }) {
  demand(/^[\w-]{1,64}$/.test(name), "invalid name");
  if (!strict) return;
  demand(isDeepStrictEqual(throughOpenai(parameters), parameters), "the schema is not strict");
  eachSchema(parameters, (it) => {
    demand(it.type || it.anyOf || it.$ref, "a schema must have a type");
    demand(!it.$ref || Object.keys(it).length === 1, "$ref cannot have keywords");
    demand(it.format !== "uri", "uri is not a valid format");
  });
}

function judgeAnthropic(schemas) {
  const counts = { optional: 0, unions: 0 };
  const count = (schema, root, depth) =>
    eachSchema({ ...schema, $defs: {} }, (it) => {
      demand(depth < 50 && it.$ref !== "#", "recursive schemas are not supported");
      if (it.$ref) count(root.$defs[it.$ref.split("/").at(-1)], root, depth + 1);
      counts.optional += Object.keys(it.properties ?? {}).length - (it.required?.length ?? 0);
      counts.unions += Number(!!it.anyOf || Array.isArray(it.type));
    });
  for (const schema of schemas) {
    const { before, after } = throughAnthropic(schema);
    demand(isDeepStrictEqual(before, after), "unsupported keywords");
    count(schema, schema, 0);
  }
  demand(
    counts.optional <= 24 && counts.unions <= 16 && schemas.length <= 20,
    "the schemas are too complex",
  );
}

const pieces = (text = "") => text.match(/[^]{1,7}/g) ?? [];
const callsOf = (turn) =>
  (turn.calls ?? []).map((call, i) => ({
    text: JSON.stringify(call.args),
    ...call,
    id: `call_${i}`,
  }));
const isObject = (it) => it?.constructor === Object;

function judgeChatHistory({ messages }) {
  const ids = new Set();
  for (const { role, content, tool_calls: calls = [], tool_call_id: id } of messages) {
    demand(role !== "assistant" || content?.length || calls.length, "a turn is empty");
    demand(role !== "tool" || ids.has(id), "a result has no call");
    for (const call of calls) {
      demand(call.id, "a call has no id");
      ids.add(call.id);
      demand(isObject(JSON.parse(call.function.arguments)), "arguments must be an object");
    }
  }
}

/** Claude's thinking is bound to all that came before it. */
function signatureOf({ system, tools, messages }, count = messages.length) {
  const before = JSON.stringify([system, tools, messages.slice(0, count)]);
  return `signed-${createHash("sha1").update(before).digest("hex")}`;
}

const chat = {
  judge(body) {
    judgeChatHistory(body);
    demand(body.tools || !body.tool_choice, "tool_choice needs tools");
    for (const it of [
      body.response_format?.json_schema,
      ...(body.tools ?? []).map((tool) => tool.function),
    ])
      if (it) judgeOpenai(it);
  },
  reply(turn) {
    const calls = callsOf(turn).map(({ id, name, text }) => ({
      id,
      type: "function",
      function: { name, arguments: text },
      ...turn.callFields,
    }));
    const message =
      turn.stop === "refusal"
        ? { content: null, refusal: turn.text }
        : { content: turn.text ?? null, refusal: null };
    const finish_reason =
      turn.reason ??
      { length: "length", filter: "content_filter", odd: "paused" }[turn.stop] ??
      (calls.length ? "tool_calls" : "stop");
    const choice = {
      index: 0,
      message: {
        role: "assistant",
        ...message,
        ...turn.fields,
        ...(calls.length && { tool_calls: calls }),
      },
      finish_reason,
    };
    return {
      id: "c",
      object: "chat.completion",
      created: 0,
      model: "m",
      choices: [choice],
      usage: {
        prompt_tokens: 10,
        completion_tokens: 5,
        total_tokens: 15,
        prompt_tokens_details: { cached_tokens: 6 },
      },
    };
  },
  events(turn, body) {
    const { choices, usage } = chat.reply(turn);
    const fields = Object.entries(turn.fields ?? {}).flatMap(([key, value]) =>
      (typeof value === "string" ? pieces(value) : [value]).map((it) => ({ [key]: it })),
    );
    const calls = (choices[0].message.tool_calls ?? []).flatMap((call, index) => {
      const { name, arguments: text } = call.function;
      // Mistral sends each call whole.
      if (body.model.startsWith("mistral")) return [{ index, ...call }];
      return [
        { index, ...call, function: { name, arguments: "" } },
        ...pieces(text).map((it) => ({ index, function: { arguments: it } })),
      ];
    });
    const last = { choices: [{ index: 0, delta: {}, finish_reason: choices[0].finish_reason }] };
    // Mistral has its usage in the last chunk, and no chunk without a choice.
    const ending = body.model.startsWith("mistral")
      ? [{ ...last, usage }]
      : [last, { choices: [], usage: body.stream_options?.include_usage ? usage : null }];
    const deltas = [...fields, ...calls.map((it) => ({ tool_calls: [it] }))];
    return [
      ...deltas.map((delta) => ({ choices: [{ index: 0, delta }] })),
      ...pieces(turn.text).map((it) => ({
        choices: [{ index: 0, delta: { [turn.stop === "refusal" ? "refusal" : "content"]: it } }],
      })),
      ...ending,
    ];
  },
};

const local = {
  ...chat,
  async judge(body) {
    judgeChatHistory(body);
    demand(!body.guided_json, "guided_json was removed");
    const schema =
      body.structured_outputs?.json ??
      body.json_schema ??
      body.response_format?.json_schema?.schema;
    if (schema) await grammarRefuses(schema, []);
  },
};

const responses = {
  judge(body) {
    for (const it of [body.text?.format, ...(body.tools ?? [])]) if (it?.name) judgeOpenai(it);
    demand(
      (body.tools ?? []).every((it) => "strict" in it),
      "strict is required",
    );
    for (const it of body.input) {
      demand(it.content !== "", "a turn is empty");
      if (it.type === "function_call")
        demand(isObject(JSON.parse(it.arguments)), "arguments must be an object");
    }
    if (body.text?.format?.type === "json_object")
      demand(/json/i.test(JSON.stringify(body.input)), "input must contain the word json");
  },
  reply(turn) {
    const message = (id, phase, part) => ({
      type: "message",
      id,
      role: "assistant",
      status: "completed",
      phase,
      content: [part],
    });
    const text = (it) => ({ type: "output_text", text: it, annotations: [] });
    const reason = { length: "max_output_tokens", filter: "content_filter", odd: "steered" }[
      turn.stop
    ];
    const output = [
      { type: "reasoning", id: "r", summary: [] },
      ...(turn.aside ? [message("aside", "commentary", text(turn.aside))] : []),
      ...(turn.calls
        ? []
        : [
            message(
              "answer",
              "final_answer",
              turn.stop === "refusal" ? { type: "refusal", refusal: turn.text } : text(turn.text),
            ),
          ]),
      ...callsOf(turn).map(({ id, name, text }) => ({
        type: "function_call",
        id: `item_${id}`,
        status: "completed",
        call_id: id,
        name,
        arguments: text,
      })),
    ];
    return {
      id: "r",
      object: "response",
      created_at: 0,
      model: "m",
      status: reason ? "incomplete" : "completed",
      incomplete_details: reason ? { reason } : null,
      output,
      usage: { input_tokens: 10, input_tokens_details: { cached_tokens: 6 }, output_tokens: 5 },
    };
  },
  events(turn) {
    const response = responses.reply(turn);
    const items = response.output.flatMap((item, output_index) => [
      { type: "response.output_item.added", output_index, item: { ...item, content: [] } },
      ...pieces(item.content?.[0].text).map((delta) => ({
        type: "response.output_text.delta",
        item_id: item.id,
        output_index,
        delta,
      })),
      ...pieces(item.content?.[0].refusal).map((delta) => ({
        type: "response.refusal.delta",
        item_id: item.id,
        output_index,
        content_index: 0,
        delta,
      })),
      { type: "response.output_item.done", output_index, item },
    ]);
    return [...items, { type: `response.${response.status}`, response }, { type: "keepalive" }];
  },
};

const messages = {
  judge(body) {
    demand(body.max_tokens, "max_tokens is required");
    demand(
      body.max_tokens > (body.thinking?.budget_tokens ?? 0),
      "max_tokens is within the budget",
    );
    body.messages.forEach(({ content }, i) => {
      for (const it of Array.isArray(content) ? content : []) {
        demand(it.type !== "text" || it.text.trim(), "text blocks must not be blank");
        demand(it.type !== "tool_use" || isObject(it.input), "input must be an object");
        demand(
          it.type !== "thinking" || it.signature === signatureOf(body, i),
          "The block is bound to a different conversation.",
        );
      }
    });
    demand(
      body.messages.every((it) => it.content.length),
      "messages must have content",
    );
    demand(
      (body.tools ?? []).every((it) => it.input_schema.type === "object"),
      "input_schema must be an object",
    );
    const strictTools = (body.tools ?? []).filter((it) => it.strict).map((it) => it.input_schema);
    judgeAnthropic([
      ...strictTools,
      ...(body.output_config?.format ? [body.output_config.format.schema] : []),
    ]);
  },
  reply(turn, body) {
    const forced = body.tool_choice?.name &&
      !turn.stop &&
      /^\{.*\}$/.test(turn.text) && [
        { id: "forced", name: body.tool_choice.name, args: JSON.parse(turn.text) },
      ];
    const calls = (forced || callsOf(turn)).map(({ id, name, args }) => ({
      type: "tool_use",
      id,
      name,
      input: args,
    }));
    const content = [
      { type: "thinking", thinking: turn.aside ?? "", signature: signatureOf(body) },
      ...(calls.length ? calls : [{ type: "text", text: turn.text }]),
    ];
    const stop_reason =
      turn.reason ??
      {
        length: "max_tokens",
        refusal: "refusal",
        filter: "refusal",
        odd: "pause_turn",
      }[turn.stop] ??
      (calls.length ? "tool_use" : "end_turn");
    return {
      id: "m",
      type: "message",
      role: "assistant",
      model: "m",
      content,
      stop_reason,
      usage: { input_tokens: 4, cache_read_input_tokens: 6, output_tokens: 5 },
    };
  },
  events(turn, body) {
    const { content, stop_reason, usage, ...message } = messages.reply(turn, body);
    const blocks = content.flatMap((block, index) => {
      const [start, type, key, text] = {
        thinking: [{ thinking: "", signature: "" }, "thinking_delta", "thinking", block.thinking],
        text: [{ text: "" }, "text_delta", "text", block.text],
        tool_use: [{ input: {} }, "input_json_delta", "partial_json", JSON.stringify(block.input)],
      }[block.type];
      return [
        { type: "content_block_start", index, content_block: { ...block, ...start } },
        ...pieces(text).map((it) => ({
          type: "content_block_delta",
          index,
          delta: { type, [key]: it },
        })),
        ...(block.signature
          ? [
              {
                type: "content_block_delta",
                index,
                delta: { type: "signature_delta", signature: block.signature },
              },
            ]
          : []),
        { type: "content_block_stop", index },
      ];
    });
    return [
      {
        type: "message_start",
        message: { ...message, content: [], usage: { ...usage, output_tokens: 1 } },
      },
      ...blocks,
      {
        type: "message_delta",
        delta: { stop_reason },
        usage: { input_tokens: null, output_tokens: 5 },
      },
      { type: "message_stop" },
    ];
  },
};

const gemini = {
  judge({ generationConfig: config = {}, tools, toolConfig, contents }) {
    for (const { parts } of contents) {
      demand(parts.length && parts.every((it) => Object.keys(it).length), "a turn is empty");
      const calls = parts.filter((it) => it.functionCall);
      demand(!calls.length || calls[0].thoughtSignature, "a call is missing a thought_signature");
      demand(
        calls.every((it) => isObject(it.functionCall.args ?? {})),
        "args must be an object",
      );
    }
    const strictTools =
      toolConfig?.functionCallingConfig.mode === "VALIDATED" ? tools[0].functionDeclarations : [];
    demand(
      !config.responseJsonSchema || config.responseMimeType === "application/json",
      "responseMimeType is required",
    );
    for (const schema of [
      config.responseJsonSchema ?? {},
      ...strictTools.map((it) => it.parametersJsonSchema),
    ]) {
      demand(!geminiFaults(schema).length, "unsupported keywords");
    }
  },
  reply(turn) {
    const usageMetadata = {
      promptTokenCount: 10,
      candidatesTokenCount: 3,
      thoughtsTokenCount: 2,
      cachedContentTokenCount: 6,
    };
    if (turn.stop === "refusal")
      return { promptFeedback: { blockReason: "PROHIBITED_CONTENT" }, usageMetadata };
    const calls = callsOf(turn).map(({ name, args }) => ({
      functionCall: { name, args },
      thoughtSignature: "signed",
    }));
    const parts = [
      { text: turn.aside ?? "", thought: true },
      ...(calls.length ? calls : pieces(turn.text).map((text) => ({ text }))),
    ];
    const finishReason =
      turn.reason ??
      { length: "MAX_TOKENS", filter: "SAFETY", odd: "MALFORMED_RESPONSE" }[turn.stop] ??
      "STOP";
    return { candidates: [{ content: { role: "model", parts }, finishReason }], usageMetadata };
  },
  events(turn) {
    const { candidates: [candidate] = [], ...rest } = gemini.reply(turn);
    if (!candidate) return [rest];
    const chunks = candidate.content.parts.map((part) => ({
      candidates: [{ content: { role: "model", parts: [part] } }],
    }));
    return [...chunks, { candidates: [{ finishReason: candidate.finishReason }] }, rest];
  },
};

const ROUTES = [
  ["/local/", local],
  ["/chat/", chat],
  ["/responses", responses],
  ["/messages", messages],
  ["/models/", gemini],
];

export async function startProvider() {
  let turns = [];
  const provider = {
    requests: [],
    /** Sets the turns to play, and forgets earlier requests. */
    play(...next) {
      turns = next;
      provider.requests = [];
    },
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
  const server = createServer(async (request, response) => {
    const send = (status, body) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
    const body = await json(request);
    const [, api] = ROUTES.find(([path]) => request.url.includes(path));
    provider.requests.push({ ...body, url: request.url });
    try {
      await api.judge(body);
    } catch (error) {
      return send(400, {
        error: { type: "invalid_request_error", message: String(error.message ?? error) },
      });
    }
    const turn = turns.shift() ?? { status: 500 };
    if (turn.instead) return turn.instead();
    if (turn.body) return send(turn.status ?? 200, turn.body);
    if (turn.status)
      return send(turn.status, { error: { type: "api_error", message: "The server failed." } });
    if (!body.stream && !request.url.includes("stream")) return send(200, api.reply(turn, body));
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of api
      .events(turn, body)
      .slice(0, turn.dropped || turn.stalled ? -3 : undefined)) {
      response.write(
        `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`,
      );
    }
    if (turn.stalled) response.on("close", turn.stalled);
    else response.end();
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return Object.assign(provider, { url: `http://127.0.0.1:${server.address().port}` });
}
