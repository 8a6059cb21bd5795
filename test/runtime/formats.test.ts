import fc from "fast-check";
import { expect, test } from "vitest";
import { FORMATS } from "../../src/model/constraints.js";
import * as runtime from "../../templates/runtime/core/formats.js";
import { validator } from "../support/judges.js";

const SAMPLES = {
  date: ["2020-02-29", "1900-02-28", "2021-12-31", "2021-08-31"],
  time: ["23:59:60Z", "01:29:60+01:30", "12:00:00.123-0800", "00:00:00+05"],
  "date-time": ["2020-02-29T23:59:59.5Z", "1999-01-01 00:00:00+01:00"],
  duration: ["P1Y2M3DT4H5M6S", "P2W", "PT1M"],
  email: ["a.b+c@mail-1.example.org", "a@b.c"],
  hostname: ["a-1.example.org.", "x", `${"a".repeat(63)}.b`],
  ipv4: ["192.168.0.255", "0.0.0.0"],
  ipv6: ["::1", "1:2:3:4:5:6:7:8", "fe80::a:1.2.3.4", "1:2:3:4:5:6:7::"],
  uuid: ["123e4567-e89b-12d3-a456-426614174000"],
  uri: ["https://u:p@a.b:80/c%20d?e=f#g", "urn:a:b", "http://[::1]:8/a", "a:/"],
  "uri-reference": ["../a?b#c", "//h/p", "http://[::1]/"],
  "json-pointer": ["/a~0b/~1", ""],
};

const edit = fc.tuple(fc.nat(), fc.nat(1), fc.constantFrom(..."0123569afzTPW:.-+@/%#?[]~ é", ""));

test.each(Object.keys(FORMATS))(
  "%s agrees with ajv-formats on samples with slips in them",
  (format) => {
    const validate = validator({ type: "string", format });
    const property = fc.property(
      fc.constantFrom(...SAMPLES[format]),
      fc.array(edit, { maxLength: 2 }),
      (sample, edits) => {
        const text = edits.reduce(
          (it, [at, removed, added]) =>
            [...it].toSpliced(at % (it.length + 1), removed, added).join(""),
          sample,
        );
        // ajv-formats wants a path in every URI, which RFC 3986 does not.
        const judged = format === "uri" ? text.replace(/^(\w[\w+.-]*:)(?=[?#]|$)/, "$1p") : text;
        expect(runtime[FORMATS[format]](text), text).toBe(validate(judged));
      },
    );
    fc.assert(property, { seed: 1, numRuns: 5000 });
  },
);

test("a URI may have an empty path", () => {
  const valid = ["magnet:?xt=a", "mailto:?subject=a", "about:", "a:#b"];
  expect([...valid, ":?a", "magnet:?x t", "?a"].filter(runtime.isUri)).toEqual(valid);
});

test.each(Object.keys(FORMATS))("%s ends on a very long string", (format) => {
  const texts = ["a", "a.", "1", "/a", "a:", "%20"].map((it) => `a:${it.repeat(1_000_000)} ~`);
  expect(texts.filter(runtime[FORMATS[format]])).toEqual([]);
});
