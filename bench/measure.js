export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Runs the contestants in turn, in a rotating order, and gives each one's median. */
export async function interleaved(contestants, rounds) {
  const entries = Object.entries(contestants);
  const samples = Object.fromEntries(entries.map(([name]) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (let i = 0; i < entries.length; i++) {
      const [name, sample] = entries[(i + round) % entries.length];
      samples[name].push(await sample());
    }
  }
  return Object.fromEntries(entries.map(([name]) => [name, median(samples[name])]));
}

export async function elapsed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

let loops = 0;

/** Nanoseconds per call. Each contestant gets a loop of its own, so that no call site is shared. */
export async function perCall(contestants, inputs) {
  const samplers = Object.entries(contestants).map(([name, call]) => {
    const body =
      "let last; for (let n = 0; n < times; n++) for (const input of inputs) last = call(input); return last;";
    const loop = new Function("call", "inputs", "times", `${body} // ${loops++}`);
    const time = (times) => {
      const start = performance.now();
      globalThis.sink = loop(call, inputs, times);
      return performance.now() - start;
    };
    let times = 1;
    while (time(times) < 15) times *= 2;
    for (let i = 0; i < 3; i++) time(times);
    return [name, () => (time(times) * 1e6) / times / inputs.length];
  });
  return interleaved(Object.fromEntries(samplers), 11);
}

const digits = (value) => Number(value.toPrecision(3)).toLocaleString("en-US");

export const ms = (value) => `${digits(value)} ms`;
export const ns = (value) =>
  value < 1e3 ? `${digits(value)} ns` : value < 1e6 ? `${digits(value / 1e3)} µs` : ms(value / 1e6);
export const times = (value) => `${value < 10 ? value.toFixed(2) : digits(value)}x`;

export function table(title, head, rows) {
  const line = (cells) => `| ${cells.join(" | ")} |`;
  console.log(
    [`\n### ${title}\n`, line(head), line(head.map(() => "---")), ...rows.map(line)].join("\n"),
  );
}
