import type { Target } from "../model/shape.js";
import { anthropic } from "./providers/anthropic.js";
import { gemini } from "./providers/gemini.js";
import { openai } from "./providers/openai.js";
import { plain } from "./providers/plain.js";
import type { Overrides, Rules } from "./rules.js";
import { selfhosted } from "./providers/selfhosted.js";

const RULES: Record<Target, Rules> = { openai, anthropic, gemini, selfhosted, plain };

export function rulesFor(target: Target, { limits, withhold }: Overrides): Rules {
  const rules = RULES[target];
  const withheld = target === "plain" ? undefined : withhold?.[target];
  return limits[target] || withheld
    ? { ...rules, limits: { ...rules.limits, ...limits[target] }, withheld }
    : rules;
}
