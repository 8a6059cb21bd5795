// A client's options: which are ours, and which go to the SDK.
import type { Target } from "../runtime/core/form.js";
import { configError, type Params } from "./adapter.js";
import type { ClientRequest, Mode } from "./client.js";

export interface FormOptions {
  /** The form to send in place of the provider's own, as for Claude behind an OpenAI-compatible gateway. */
  target?: Target | undefined;
  /** Default: `schema`. */
  mode?: Mode | undefined;
}

/** `model`, and any other parameters of the SDK's call. */
export interface ClientOptions extends FormOptions {
  model: string;
  [parameter: string]: unknown;
}

export interface Settings {
  form: { target: Target; mode: Mode };
  /** The SDK's parameters for one request, `model` among them. */
  parametersOf(request: ClientRequest): Params;
}

export function checkMode(mode: Mode = "schema"): Mode {
  if (["schema", "json", "prompt"].includes(mode)) return mode;
  throw configError(`mode must be "schema", "json" or "prompt", not ${JSON.stringify(mode)}.`);
}

/** `reserved` lists the parameters that a request would overwrite. */
export function settingsOf(
  client: string,
  ownTarget: Target,
  options: ClientOptions,
  reserved: string[],
): Settings {
  if (typeof options?.model !== "string" || !options.model.trim())
    throw configError(`${client} needs a model.`);
  const { target = ownTarget, mode, ...own } = options;
  refuseReserved(client, own, reserved);
  return {
    form: { target, mode: checkMode(mode) },
    parametersOf({ model, parameters = {} }) {
      refuseReserved(client, parameters, reserved);
      return { ...own, ...parameters, model: model ?? parameters["model"] ?? own.model };
    },
  };
}

function refuseReserved(client: string, parameters: Params, reserved: string[]): void {
  for (const path of reserved) {
    const value = path
      .split(".")
      .reduce((part: unknown, key) => (part as Params | undefined)?.[key], parameters);
    if (value !== undefined)
      throw configError(`${client} cannot take ${path}: each request sets that itself.`);
  }
}

/** Without those parameters that an API refuses when there are no tools. */
export function withoutToolOptions(parameters: Params, keys: string[]): Params {
  return Object.fromEntries(Object.entries(parameters).filter(([key]) => !keys.includes(key)));
}
