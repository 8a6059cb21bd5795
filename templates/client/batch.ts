// The two halves of a request, for batch APIs.
import type { AnyOutputType } from "../tools/toolbox.js";
import { configError, type Params } from "./adapter.js";
import type { Client } from "./client.js";
import { Exchange, type Answer, type StructuredOptions } from "./exchange.js";
import { failureOf, outcomeOf, type Outcome } from "./send.js";

const NO_BATCH =
  "This client has no request body of its own. Use the client of the provider's SDK.";

/** What `requestStructured` would give to the SDK. `Body` is the SDK's type for it. */
export function requestBody<T, Body = Params>(
  client: Client,
  type: AnyOutputType<T>,
  options: Omit<StructuredOptions, "retries" | "signal" | "onAttempt">,
): Body {
  if (!client.body) throw configError(NO_BATCH);
  const idle = (["retries", "signal", "onAttempt"] as const).find(
    (key) => (options as StructuredOptions)[key],
  );
  if (idle) throw configError(`requestBody sends nothing, so it cannot honour ${idle}.`);
  return client.body(new Exchange(client, type, options).request) as Body;
}

/** Reads the provider's response to that body. Give it the request's `mode`, if that had one. */
export function readAnswer<T>(
  client: Client,
  type: AnyOutputType<T>,
  response: unknown,
  { mode }: Pick<StructuredOptions, "mode"> = {},
): Answer<T> {
  if (!client.read) throw configError(NO_BATCH);
  let outcome: Outcome;
  try {
    outcome = outcomeOf(client.read(response));
  } catch (cause) {
    outcome = failureOf(cause);
  }
  // With no retries, the exchange never sends its messages.
  return new Exchange(client, type, { mode, messages: [{ role: "user", content: "" }] }).settle(
    outcome,
  )!;
}
