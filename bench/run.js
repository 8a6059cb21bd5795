// Usage: npm run bench [generation] [values] [replies] [footprint] [tokens] [features]
import { cpus } from "node:os";

const SECTIONS = ["generation", "values", "replies", "footprint", "tokens", "features"];
const chosen = process.argv.length > 2 ? process.argv.slice(2) : SECTIONS;

console.log(
  `Node ${process.version}, ${cpus().length} cores of ${cpus()[0].model}. A ratio is the peer's time over ours.`,
);
for (const section of chosen) {
  if (!SECTIONS.includes(section)) throw new Error(`The sections are ${SECTIONS.join(", ")}.`);
  await (await import(`./${section}.js`)).default();
}
