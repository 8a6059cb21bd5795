// A llama model that knows nothing: it draws each token by fixed odds. Under a server's grammar
// it says random things that the grammar allows.
const WIDTH = 32;
const KINDS = { text: 1, unknown: 2, control: 3, byte: 6 };
const START = "<|im_start|>";
const END = "<|im_end|>";

const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

/** Beside a letter's 1. What ends a string, a number or a container is likely, so that samples are short. */
const ODDS = { '"': 30, ",": 16, "}": 12, "]": 12, "{": 8, "[": 8, "\\": 4, "-": 3, [END]: 30 };

const TOKENS = [
  ["<unk>", "unknown"],
  [START, "control"],
  [END, "control"],
  ...times(256, (i) => [`<0x${Buffer.of(i).toString("hex").toUpperCase()}>`, "byte"]),
  ...[...times(94, (i) => String.fromCharCode(33 + i)), ..."▁\nü日🙂", "true", "false", "null"].map(
    (it) => [it, "text"],
  ),
];

const JINJA = [
  `{% if tools %}${START}system\n{% for tool in tools %}{{ tool | tojson }}\n{% endfor %}${END}\n{% endif %}`,
  `{% for message in messages %}${START}{{ message.role }}\n{{ message.content or "" }}`,
  `{% for call in message.tool_calls or [] %}<tool_call>\n{"name": "{{ call.function.name }}", "arguments": {{ call.function.arguments | tojson }}}\n</tool_call>{% endfor %}`,
  `${END}\n{% endfor %}{% if add_generation_prompt %}${START}assistant\n{% endif %}`,
].join("");

/** The same chat template for Ollama, which reads Go's. */
export const GO_TEMPLATE = [
  `{{ if .Tools }}${START}system\n{{ range .Tools }}{{ json . }}\n{{ end }}${END}\n{{ end }}`,
  `{{ range .Messages }}${START}{{ .Role }}\n{{ .Content }}`,
  `{{ range .ToolCalls }}<tool_call>\n{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}\n</tool_call>{{ end }}`,
  `${END}\n{{ end }}${START}assistant\n`,
].join("");

export const CONTEXT = 65_536;

const METADATA = {
  "general.architecture": ["string", "llama"],
  "general.file_type": ["uint32", 0],
  "llama.block_count": ["uint32", 1],
  "llama.context_length": ["uint32", CONTEXT],
  "llama.embedding_length": ["uint32", WIDTH],
  "llama.feed_forward_length": ["uint32", WIDTH],
  "llama.attention.head_count": ["uint32", 1],
  "llama.attention.head_count_kv": ["uint32", 1],
  "llama.attention.layer_norm_rms_epsilon": ["float32", 1e-6],
  "tokenizer.chat_template": ["string", JINJA],
  "tokenizer.ggml.model": ["string", "llama"],
  "tokenizer.ggml.tokens": ["string", TOKENS.map(([text]) => text)],
  "tokenizer.ggml.token_type": ["int32", TOKENS.map(([, kind]) => KINDS[kind])],
  "tokenizer.ggml.scores": ["float32", TOKENS.map(() => 0)],
  "tokenizer.ggml.unknown_token_id": ["uint32", 0],
  "tokenizer.ggml.bos_token_id": ["uint32", 1],
  "tokenizer.ggml.eos_token_id": ["uint32", 2],
  "tokenizer.ggml.add_bos_token": ["bool", false],
  "tokenizer.ggml.add_space_prefix": ["bool", false],
};

/** Every embedding is all ones and the one layer adds nothing, so a token's logit is the sum of its output row. */
const TENSORS = [
  ["token_embd", TOKENS.map(() => 1)],
  [
    "output",
    TOKENS.map(([text, kind]) => Math.log(ODDS[text] ?? (kind === "text" ? 1 : 1e-12)) / WIDTH),
  ],
  ...["output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"].map((name) => [name, [1]]),
  ...["attn_q", "attn_k", "attn_v", "attn_output", "ffn_up", "ffn_gate", "ffn_down"].map((name) => [
    `blk.0.${name}`,
    times(WIDTH, () => 0),
  ]),
];

const packed = (numbers) => new Uint8Array(numbers.buffer);
const size = (count) => packed(BigUint64Array.of(BigInt(count)));
const uint32 = (value) => packed(Uint32Array.of(value));
const string = (text) => Buffer.concat([size(Buffer.byteLength(text)), Buffer.from(text)]);

/** GGUF's number for each type of value, and how it is written. */
const TYPES = {
  uint32: [4, uint32],
  int32: [5, uint32],
  float32: [6, (value) => packed(Float32Array.of(value))],
  bool: [7, (value) => Uint8Array.of(Number(value))],
  string: [8, string],
};
const ARRAY = 9;

function entry([key, [type, value]]) {
  const [id, write] = TYPES[type];
  return Array.isArray(value)
    ? [string(key), uint32(ARRAY), uint32(id), size(value.length), ...value.map(write)]
    : [string(key), uint32(id), write(value)];
}

/** The model as a GGUF file, version 3. Tensors start at multiples of 32 bytes, as each row here does. */
export function modelFile() {
  const entries = Object.entries(METADATA);
  const parts = [Buffer.from("GGUF"), uint32(3), size(TENSORS.length), size(entries.length)];
  parts.push(...entries.flatMap(entry));
  const weights = [];
  for (const [name, rows] of TENSORS) {
    const shape = rows.length > 1 ? [WIDTH, rows.length] : [WIDTH];
    parts.push(string(`${name}.weight`), uint32(shape.length), ...shape.map(size));
    parts.push(uint32(0), size(weights.length * Float32Array.BYTES_PER_ELEMENT));
    for (const value of rows) weights.push(...times(WIDTH, () => value));
  }
  const header = Buffer.concat(parts);
  const aligned = Buffer.concat([header], Math.ceil(header.length / 32) * 32);
  return Buffer.concat([aligned, packed(Float32Array.from(weights))]);
}
