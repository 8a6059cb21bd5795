import { expect, test } from "vitest";
import { problemsOf, project, STRICTEST, typeOf } from "../support/project.js";

const tickets = (tags) =>
  project({
    "src/travel/ticket.ts": "/** @structured */\nexport interface Ticket { seat: number }",
    "src/support/ticket.ts": `/** Help. ${tags} */\nexport interface Ticket { subject: string }`,
  });

test("two types of one name are an error whose fix is @exportAs", () => {
  expect(tickets("@structured support").run()).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("@exportAs"),
  });
});

test("with @exportAs both are built, each with its own files, parser and type", () => {
  const made = tickets("@structured @exportAs SupportTicket");
  expect(made.run().status).toBe(0);
  expect(made.has("generated/SupportTicket.ts")).toBe(true);
  expect(made.has("generated/schemas/openai/SupportTicket.strict.json")).toBe(true);
  const { Ticket, SupportTicket } = made.load();
  expect(SupportTicket).toMatchObject({ name: "SupportTicket", description: "Help." });
  expect(SupportTicket.fromValue({ subject: "a" })).toEqual({ subject: "a" });
  expect(Ticket.fromValue({ seat: 1 })).toEqual({ seat: 1 });
  made.write({
    "use.ts": `import { SupportTicket, Ticket } from "./generated/index.js";
      export const support: SupportTicket = { subject: SupportTicket.fromValue({}).subject };
      export const travel: Ticket = { seat: Ticket.fromValue({}).seat };`,
  });
  expect(made.typeErrors("typescript", STRICTEST, ["use.ts"])).toBe("");
  expect(made.run("explain", "SupportTicket").stdout).toMatch(/^SupportTicket\n/);
});

test("@structured still sets the wire name", () => {
  const made = tickets("@structured support @exportAs SupportTicket");
  expect(made.run().status).toBe(0);
  expect(made.load().SupportTicket.name).toBe("support");
});

test.each([
  ["/** @structured @exportAs */ export type T = 1;", /needs a name/],
  ["/** @structured @exportAs ../Up */ export type T = 1;", /needs a name/],
  ["/** @structured @exportAs class */ export type T = 1;", /needs a name/],
  ["/** @structured @exportAs A @exportAs B */ export type T = 1;", /given twice/],
  ["/** @structured @exportas A */ export type T = 1;", /looks like @exportAs/],
  ["/** @structured */ export type T = { /** @exportAs A */ a: 1 };", /cannot apply/],
  ["/** @tool @exportAs g */ export function f(a: string): void {}", /cannot apply/],
  ["/** @structured @exportAs from_value */ export type T = 1;", /cannot be named/],
])("%s is refused", async (source, message) => {
  expect(await problemsOf(source)).toMatchObject([{ message: expect.stringMatching(message) }]);
});

test("JSDoc's @exports is not taken for a misspelling", async () => {
  const T = await typeOf("{ a: A }", "/** @exports A */ interface A { b: 1 }");
  expect(T.fromValue({ a: { b: 1 } })).toEqual({ a: { b: 1 } });
});
