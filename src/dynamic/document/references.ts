// Respells each reference that stays within the document as a JSON pointer from its root, in place.
import type { Fields } from "../../../templates/runtime/core/objects.js";
import { referenceTo, refusal, targetOf } from "./pointers.js";
import { schemasIn } from "./positions.js";

/** Stands in for the address of a document that states none. */
const NO_ADDRESS = "schema://document/";

const ANCHORS = ["$anchor", "$dynamicAnchor"];

export function localizeReferences(root: Fields): void {
  const schemas = schemasIn(root);
  const idKeyword = /draft-0[34]/.test(String(root["$schema"])) ? "id" : "$id";
  /** By pointer: the address of each schema that has its own. */
  const addresses = new Map([["#", NO_ADDRESS]]);
  const pointers = new Map([[NO_ADDRESS, "#"]]);

  function resolve(reference: string, pointer: string): [address: string, fragment: string] {
    let at = pointer;
    while (!addresses.has(at)) at = at.slice(0, at.lastIndexOf("/"));
    const base = addresses.get(at)!;
    const [path = "", fragment = ""] = reference.split("#");
    return [path ? (URL.canParse(path, base) ? new URL(path, base).href : path) : base, fragment];
  }

  for (const [schema, pointer] of [...schemas].toSorted((a, b) => a[1].length - b[1].length)) {
    const id = schema[idKeyword] ?? schema["$id"];
    const [address, fragment] = resolve(typeof id === "string" ? id : "", pointer);
    if (!fragment && !pointers.has(address)) {
      addresses.set(pointer, address);
      pointers.set(address, pointer);
    }
    for (const name of [fragment, ...ANCHORS.map((it) => schema[it])])
      if (name) pointers.set(`${address}#${name}`, pointer);
  }

  function localized(reference: string, pointer: string): string {
    const [address, fragment] = resolve(reference, pointer);
    const isAnchor = /^[^/]/.test(fragment);
    const start = pointers.get(isAnchor ? `${address}#${fragment}` : address);
    const local = start && referenceTo(start) + (isAnchor ? "" : fragment);
    return local && targetOf(local, root) !== undefined ? local : reference;
  }

  for (const [schema, pointer] of schemas) {
    if (typeof schema["$ref"] === "string") schema["$ref"] = localized(schema["$ref"], pointer);
    for (const kind of ["$dynamic", "$recursive"]) {
      const reference = schema[`${kind}Ref`];
      if (typeof reference !== "string") continue;
      const name = kind === "$recursive" || reference.split("#")[1];
      // With one anchor of that name, it is an ordinary reference.
      if ([...schemas.keys()].filter((it) => name && it[`${kind}Anchor`] === name).length > 1)
        throw refusal(pointer, `${kind}Ref has several anchors to choose from; use $ref`);
      delete schema[`${kind}Ref`];
      addRule(schema, { $ref: localized(reference, pointer) });
    }
  }
  for (const schema of schemas.keys()) {
    for (const keyword of ["id", "$id", ...ANCHORS])
      if (typeof schema[keyword] === "string") delete schema[keyword];
    delete schema["$recursiveAnchor"];
  }
}

/** Makes `rule` hold too, and moves nothing that a pointer may lead to. */
export function addRule(schema: Fields, rule: Fields): void {
  schema["allOf"] = [schema["allOf"] ?? [], rule].flat();
}
