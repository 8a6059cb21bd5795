import type { Target } from "./shape.js";

// An object, so that the compiler names a target that is missing.
const TARGETS: Record<Target, true> = {
  openai: true,
  anthropic: true,
  gemini: true,
  selfhosted: true,
  plain: true,
};

export const TARGET_NAMES = Object.keys(TARGETS) as readonly Target[];
