// A narrow root compares its keys in its own reader, and a wide one in the runtime.
import { beforeAll, describe, expect, test } from "vitest";
import { build, faults } from "../support/project.js";

const more = Array.from({ length: 20 }, (_, i) => `k${i}?: number`).join("; ");
const fields = "name: string; age?: number;\n/** @ignore */ cache?: number;";
let types;

beforeAll(async () => {
  types = await build(
    `/** @structured */ export interface Narrow { ${fields} }
     /** @structured */ export interface Wide { ${fields} ${more} }`,
    { targets: ["plain", "openai"] },
  );
});

describe.each(["Narrow", "Wide"])("%s", (name) => {
  test("takes its keys in any order, and reports each other one in the order given", () => {
    expect(types[name].fromValue({ age: 1, name: "a" })).toEqual({ name: "a", age: 1 });
    expect(faults(types[name], { z: 1, age: "1", y: 1, name: "a", 0: 1 })).toEqual([
      "age",
      "0",
      "z",
      "y",
    ]);
  });

  test("an unknown key cannot take the place of a missing, inherited or hidden one", () => {
    class Person {
      _name = "a";
      get name() {
        return this._name;
      }
    }
    const hidden = Object.defineProperty({ nick: "a" }, "name", { value: "a" });
    expect(faults(types[name], { nick: "a" })).toEqual(["name", "nick"]);
    expect(faults(types[name], new Person())).toEqual(["_name"]);
    expect(faults(types[name], hidden)).toEqual(["nick"]);
    expect(() => types[name].toValue(new Person())).toThrow(/_name: expected no such key/);
    expect(types[name].toValue(new Person(), { strip: true })).toEqual({ name: "a" });
  });

  test("keys that are undefined or inherited are not unknown, nor are ignored ones of a typed value", () => {
    const inheriting = Object.assign(Object.create({ other: 1 }), { name: "a" });
    for (const value of [{ name: "a", age: undefined, other: undefined }, inheriting])
      expect(types[name].fromValue(value)).toStrictEqual({ name: "a" });
    expect(types[name].toValue({ name: "a", cache: 1 })).toEqual({ name: "a" });
    expect(faults(types[name], { name: "a", cache: 1 })).toEqual(["cache"]);
  });
});

test("a field is loaded once, so what is checked is what is kept", () => {
  const ages = [1, "old"];
  const value = {
    name: "a",
    get age() {
      return ages.shift();
    },
  };
  expect(types.Narrow.fromValue(value)).toEqual({ name: "a", age: 1 });
});

test("methods work when they are detached or spread", () => {
  const { fromValue, fromText, toValue, schema } = { ...types.Narrow.for("openai") };
  expect(toValue(fromValue(fromText('{"name":"a"}')))).toEqual({ name: "a", age: null });
  expect(schema().required).toEqual(["name", "age"]);
});
