import type { Target } from "./shape.js";

export const TARGET_NAMES: readonly Target[] = [
  "openai",
  "anthropic",
  "gemini",
  "selfhosted",
  "plain",
];
