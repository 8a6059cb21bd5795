import { afterAll, beforeAll } from "vitest";
import { clientsOf } from "../support/clients.js";
import { project, TARGETS } from "../support/project.js";
import { startProvider } from "../support/provider.js";

export const made = project(
  {
    "src/types.ts": `
      /** A trip. @structured */ export interface Trip { title: string; costs: Record<string, number> }
      /** @structured @targets plain */ export interface Unbuilt { a: 1 }
      /** @structured */ export type Names = string[];
      /** @structured */ export type Shape = { kind: "dot" } | { kind: "group"; parts: Shape[] };`,
    "src/tools.ts": `
      /** @tool */ export function fare(city: string) { return { city, euros: 40 }; }
      /** @tool */ export function today() { return 2; }`,
    "all.ts": ["index", "tools", "client/index"]
      .map((it) => `export * from "./generated/${it}.js";`)
      .join("\n"),
  },
  { packages: true },
);

export const TRIP = {
  title: "A week by the sea, and then a week in the hills",
  costs: { train: 40 },
};
export const FARE = { name: "fare", args: { city: "Oslo" } };
export const messages = [{ role: "user", content: "Plan a trip." }];
export let api, provider, clients;

beforeAll(async () => {
  await made.generate({ targets: TARGETS, client: true });
  api = made.load("all.ts");
  provider = await startProvider();
  clients = clientsOf(api, provider.url);
});
afterAll(() => provider.close());

/** The turn that answers with `TRIP`. */
export const tripFor = ({ target }) => ({
  text: JSON.stringify(api.Trip.for(target).toValue(TRIP)),
});

export const sent = (index = 0) => JSON.stringify(provider.requests[index]);

/** The two ways to ask for a `Trip`. */
export const ASKS = [
  (client, options) => api.requestAnswer(client, api.Trip, { messages, ...options }),
  (client, options) => api.streamStructured(client, api.Trip, { messages, ...options }).answer(),
];
