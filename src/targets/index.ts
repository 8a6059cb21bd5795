import type { Target } from "../model/shape.js";
import { anthropic } from "./anthropic.js";
import { gemini } from "./gemini.js";
import { openai } from "./openai.js";
import { plain } from "./plain.js";
import type { Limits, Rules } from "./rules.js";
import { selfhosted } from "./selfhosted.js";

const RULES: Record<Target, Rules> = { openai, anthropic, gemini, selfhosted, plain };

export function rulesFor(target: Target, overrides: Partial<Record<Target, Limits>>): Rules {
  const rules = RULES[target];
  return overrides[target]
    ? { ...rules, limits: { ...rules.limits, ...overrides[target] } }
    : rules;
}
