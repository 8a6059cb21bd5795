// Ways to read the text after a tag.
import { respell } from "./respell.js";

/** The value, or what the text should have been. */
export type Argument<Value> = { value: Value } | { needs: string };

const DECIMAL = /^[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?$/i;

function numberThat(holds: (value: number) => boolean, needs: string) {
  return (text: string): Argument<number> =>
    DECIMAL.test(text) && holds(Number(text)) ? { value: Number(text) } : { needs };
}

export const readNumber = numberThat(Number.isFinite, "a number");

export const readPositive = numberThat((it) => Number.isFinite(it) && it > 0, "a number above 0");

export const readCount = numberThat(
  (it) => Number.isSafeInteger(it) && it >= 0,
  "a whole number, 0 or more",
);

export function readFlag(text: string): Argument<boolean> {
  return ["", "true", "false"].includes(text)
    ? { value: text !== "false" }
    : { needs: "true, false or nothing" };
}

export function readOneOf(words: string[]): (text: string) => Argument<string> {
  return (text) => {
    const value = text.replace(/^"(.*)"$/, "$1");
    return words.includes(value) ? { value } : { needs: `one of ${words.join(", ")}` };
  };
}

export function readPattern(argument: string): Argument<string> {
  // Slashes and quotes around it would be matched as they are, and nothing can follow the end.
  const bare = argument.replace(/\\.|\[[^\]]*\]/g, "x");
  if (!argument || /^(?:\/.*\/[dgimsuvy]*|(["'`]).*\1)$|\$ /.test(bare)) {
    return {
      needs:
        "a regular expression without slashes, quotes, flags or prose (write a literal slash as \\/)",
    };
  }
  const value = patternFault(argument) ? respell(argument) : argument;
  const fault = patternFault(value);
  return fault
    ? { needs: `a regular expression that is valid with the u flag (${fault})` }
    : { value };
}

function patternFault(pattern: string): string | undefined {
  try {
    RegExp(pattern, "u");
    return undefined;
  } catch (error) {
    return (error as Error).message.split(": ").at(-1);
  }
}
