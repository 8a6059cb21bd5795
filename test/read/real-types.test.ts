import { createRequire } from "node:module";
import Ajv from "ajv";
import addFormats from "ajv-formats";
import { beforeAll, describe, expect, test } from "vitest";
import { grammarRefuses, throughOpenai, validator } from "../support/judges.js";
import { build, faults, project, TARGETS } from "../support/project.js";

const require = createRequire(import.meta.url);

function expectRoundTrip(type, value) {
  for (const form of type.targets.map((it) => type.for(it))) {
    const json = form.toValue(value);
    expect(validator(form.schema())(json)).toBe(true);
    expect(form.fromValue(json)).toEqual(value);
  }
}

test("GeoJSON", async () => {
  const { Point, Places } = await build(
    `import type { FeatureCollection, Geometry } from "geojson";
    export type { Point } from "geojson";
    /** @maxDepth 2 */ type Shallow = Geometry;
    /** @structured @targets openai, gemini, selfhosted */ export type Places = FeatureCollection<Shallow>;`,
    { packages: true, types: ["Point"], targets: TARGETS },
  );
  const point = { type: "Point", coordinates: [13.4, 52.5], bbox: [1, 2, 3, 4] };
  expectRoundTrip(Point, point);
  expect(faults(Point, { ...point, bbox: [1, 2, 3, 4, 5] })).toEqual(["bbox"]);
  const geometry = { type: "GeometryCollection", geometries: [point] };
  expectRoundTrip(Places, {
    type: "FeatureCollection",
    features: [{ type: "Feature", id: 1, geometry, properties: { name: "Berlin" } }],
  });
  expect(throughOpenai(Places.schema())).toEqual(Places.schema());
});

test("a package's declaration file as the source", async () => {
  const made = project({}, { packages: true });
  await made.generate({ files: ["node_modules/@types/geojson/index.d.ts"], types: ["Point"] });
  expect(made.read("generated/Point.ts")).toContain('from "geojson"');
  expect(made.typeErrors("typescript")).toBe("");
});

describe("Slack", () => {
  const source = 'export type { KnownBlock, SectionBlock } from "@slack/types";';
  const section = {
    type: "section",
    text: { type: "mrkdwn", text: "*Hello*" },
    accessory: { type: "button", text: { type: "plain_text", text: "Go" }, action_id: "go" },
  };

  test("SectionBlock and KnownBlock", async () => {
    const targets = ["openai", "anthropic", "gemini", "selfhosted"];
    const { KnownBlock, SectionBlock } = await build(source, {
      packages: true,
      types: ["KnownBlock", "SectionBlock"],
      targets,
    });
    expectRoundTrip(SectionBlock, section);
    const richText = {
      type: "rich_text",
      elements: [
        {
          type: "rich_text_section",
          elements: [{ type: "text", text: "a", style: { bold: true } }],
        },
      ],
    };
    for (const block of [section, richText, { type: "divider" }])
      expectRoundTrip(KnownBlock, block);
    expect(faults(SectionBlock, { ...section, accessory: { type: "button" } })).toEqual([
      "accessory.text",
    ]);
    expect(throughOpenai(KnownBlock.schema())).toEqual(KnownBlock.schema());
    const local = KnownBlock.for("selfhosted");
    expect(await grammarRefuses(local.schema(), [JSON.stringify(local.toValue(section))])).toEqual(
      [],
    );
  });
});

describe("Octokit's webhooks", () => {
  const source =
    'import type { EventPayloadMap } from "@octokit/webhooks-types";\n/** @structured */ export type Events = Partial<EventPayloadMap>;';
  const payloads = require("@octokit/webhooks-examples").flatMap(({ name, examples }) =>
    examples.map((payload) => ({ name, payload })),
  );
  const schema = require("@octokit/webhooks-schemas");
  let Events;
  beforeAll(async () => {
    ({ Events } = await build(source, { packages: true, targets: ["plain"] }));
  });

  test("agree with Octokit's own schema on its examples, but for formats that the types do not state", () => {
    const ajv = addFormats(new Ajv({ strict: false, allErrors: true }));
    const validate = ajv.addSchema(schema, "octokit").getSchema("octokit");
    const verdicts = payloads.map((it) => ({
      ...it,
      ours: Events.safeFromValue({ [it.name]: it.payload }).ok,
      theirs: validate(it.payload),
    }));
    expect([
      verdicts.length,
      verdicts.filter((it) => it.theirs).length,
      verdicts.filter((it) => it.ours).length,
    ]).toEqual([329, 276, 278]);
    for (const { name, payload } of verdicts.filter((it) => it.ours !== it.theirs)) {
      const validateEvent = ajv.getSchema(`octokit#/definitions/${name}$${payload.action}`);
      validateEvent(payload);
      expect(new Set(validateEvent.errors.map((it) => it.message))).toEqual(
        new Set(['must match format "date-time"']),
      );
    }
  });

  test("lose nothing on the way there and back", () => {
    for (const { name, payload } of payloads) {
      const result = Events.safeFromValue({ [name]: payload });
      if (result.ok) expect(Events.toValue(result.value)).toEqual({ [name]: payload });
    }
  });

  test("fit OpenAI's limits", async () => {
    const fitted = (await build(source, { packages: true })).Events;
    expect(throughOpenai(fitted.schema())).toEqual(fitted.schema());
    for (const { name, payload } of payloads) {
      const { ok, value } = Events.safeFromValue({ [name]: payload });
      if (ok) expect(fitted.fromValue(fitted.toValue(value))).toEqual(value);
    }
  });
});
