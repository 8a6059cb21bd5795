// The account of a call's requests, for logs and bills.
import type { StructuredError } from "../runtime/core/error.js";
import type { Reply, Usage } from "./client.js";
import type { Outcome } from "./send.js";

/** One request to the model. */
export interface Attempt {
  /** From 1. */
  attempt: number;
  /** None, if the request itself failed. */
  reply: Reply | undefined;
  /** Of this request alone. */
  usage: Usage | undefined;
  error: StructuredError | undefined;
}

export type AttemptListener = (attempt: Attempt) => void;

export class Attempts {
  count = 0;
  readonly usage: Usage = { inputTokens: 0, outputTokens: 0 };

  private reply: Reply | undefined;
  private readonly listener: AttemptListener | undefined;

  constructor(listener: AttemptListener | undefined) {
    this.listener = listener;
  }

  add({ reply, error, isUnsent }: Outcome): void {
    if (isUnsent) return void this.attachTo(error);
    this.count++;
    this.reply = reply ?? this.reply;
    const usage = reply?.usage;
    for (const key of Object.keys(usage ?? {}) as (keyof Usage)[])
      this.usage[key] = (this.usage[key] ?? 0) + (usage![key] ?? 0);
    if (error) this.attachTo(error);
    this.listener?.({ attempt: this.count, reply, usage, error });
  }

  attachTo(error: StructuredError): StructuredError {
    const { reply, usage, count } = this;
    return Object.assign(error, reply && { reply }, { usage: { ...usage }, attempts: count });
  }
}
