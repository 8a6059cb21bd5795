// Generated from config.ts. Update it with `npx vitest run config -u`.

import * as rt from "../../templates/runtime/index.js";

export interface Parsed {
  $schema?: string;
  files?: string[];
  project?: string;
  types?: string[];
  out?: string;
  targets?: ("openai" | "anthropic" | "gemini" | "selfhosted" | "plain")[];
  client?: boolean;
  lineComments?: boolean;
  format?: boolean;
  cache?: boolean;
  importExtension?: ".js" | ".ts" | "none";
  annotations?: { [key: string]: string };
  limits?: {
    openai?: ParsedLimits;
    anthropic?: ParsedLimits;
    gemini?: ParsedLimits;
    selfhosted?: ParsedLimits;
    plain?: ParsedLimits;
  };
  withhold?: {
    openai?: (
      | "choices"
      | "exclusiveMaximum"
      | "exclusiveMinimum"
      | "format"
      | "maxItems"
      | "maxLength"
      | "maxProperties"
      | "maximum"
      | "minItems"
      | "minLength"
      | "minProperties"
      | "minimum"
      | "multipleOf"
      | "pattern"
      | "uniqueItems")[];
    anthropic?: (
      | "choices"
      | "exclusiveMaximum"
      | "exclusiveMinimum"
      | "format"
      | "maxItems"
      | "maxLength"
      | "maxProperties"
      | "maximum"
      | "minItems"
      | "minLength"
      | "minProperties"
      | "minimum"
      | "multipleOf"
      | "pattern"
      | "uniqueItems")[];
    gemini?: (
      | "choices"
      | "exclusiveMaximum"
      | "exclusiveMinimum"
      | "format"
      | "maxItems"
      | "maxLength"
      | "maxProperties"
      | "maximum"
      | "minItems"
      | "minLength"
      | "minProperties"
      | "minimum"
      | "multipleOf"
      | "pattern"
      | "uniqueItems")[];
    selfhosted?: (
      | "choices"
      | "exclusiveMaximum"
      | "exclusiveMinimum"
      | "format"
      | "maxItems"
      | "maxLength"
      | "maxProperties"
      | "maximum"
      | "minItems"
      | "minLength"
      | "minProperties"
      | "minimum"
      | "multipleOf"
      | "pattern"
      | "uniqueItems")[];
  };
}

export interface ParsedLimits {
  properties?: number;
  depth?: number;
  enumValues?: number;
  characters?: number;
  largeEnumValues?: number;
  largeEnumCharacters?: number;
  optionalProperties?: number;
  unions?: number;
  strictTools?: number;
  grammarBytes?: number;
  bytes?: number;
}

function readConfigOut(v: unknown, c: rt.Context, key: rt.Key): unknown {
  return typeof v === "string" && rt.minLength(v, 1)
    ? v
    : rt.mismatch(v, c, key, "a string (at least 1 character)", readConfigOut);
}

function readTarget(v: unknown, c: rt.Context, key: rt.Key): unknown {
  return v === "openai" ||
    v === "anthropic" ||
    v === "gemini" ||
    v === "selfhosted" ||
    v === "plain"
    ? v
    : rt.mismatch(
      v,
      c,
      key,
      '"openai", "anthropic", "gemini", "selfhosted" or "plain"',
      readTarget,
      ["openai", "anthropic", "gemini", "selfhosted", "plain"],
    );
}

function readConfigTargets(v: unknown, c: rt.Context, key: rt.Key): unknown {
  if (!Array.isArray(v)) return rt.noArray(v, c, key, readConfigTargets);
  if (v.length < 1) rt.fail(v, c, key, "at least 1 item", "size");
  const mark = c.notes.length;
  const out = Array<unknown>(v.length);
  for (let i = 0; i < v.length; i++)
    out[i] = readTarget(v[i], c, i);
  return rt.leave(c, mark, key, out);
}

function readConfigImportExtension(v: unknown, c: rt.Context, key: rt.Key): unknown {
  return v === ".js" || v === ".ts" || v === "none"
    ? v
    : rt.mismatch(v, c, key, '".js", ".ts" or "none"', readConfigImportExtension, [".js", ".ts", "none"]);
}

function readConfigAnnotations(v: any, c: rt.Context, key: rt.Key): unknown {
  if (!rt.isPlain(v))
    return rt.noObject(v, c, key, readConfigAnnotations);
  const mark = c.notes.length;
  const out: rt.Fields = {};
  rt.indexed(v, c, out, rt.string, rt.string);
  if (c.notes.length > mark) rt.file(c, mark, key);
  return out;
}

function readCount(v: unknown, c: rt.Context, key: rt.Key): unknown {
  return rt.isInteger(v) && v >= 0
    ? v
    : rt.mismatch(v, c, key, "a safe integer (at least 0)", readCount);
}

function readLimits(v: any, c: rt.Context, key: rt.Key): unknown {
  if (!rt.isPlain(v) || c.repairer?.wants?.(v, readLimits))
    return rt.noObject(v, c, key, readLimits);
  const mark = c.notes.length;
  let x: unknown;
  const out: rt.Fields = {};
  if ((x = v["properties"]) != null) out["properties"] = readCount(x, c, "properties");
  if ((x = v["depth"]) != null) out["depth"] = readCount(x, c, "depth");
  if ((x = v["enumValues"]) != null) out["enumValues"] = readCount(x, c, "enumValues");
  if ((x = v["characters"]) != null) out["characters"] = readCount(x, c, "characters");
  if ((x = v["largeEnumValues"]) != null)
    out["largeEnumValues"] = readCount(x, c, "largeEnumValues");
  if ((x = v["largeEnumCharacters"]) != null)
    out["largeEnumCharacters"] = readCount(x, c, "largeEnumCharacters");
  if ((x = v["optionalProperties"]) != null)
    out["optionalProperties"] = readCount(x, c, "optionalProperties");
  if ((x = v["unions"]) != null) out["unions"] = readCount(x, c, "unions");
  if ((x = v["strictTools"]) != null) out["strictTools"] = readCount(x, c, "strictTools");
  if ((x = v["grammarBytes"]) != null) out["grammarBytes"] = readCount(x, c, "grammarBytes");
  if ((x = v["bytes"]) != null) out["bytes"] = readCount(x, c, "bytes");
  rt.closed(
    v,
    c,
    [
      "properties",
      "depth",
      "enumValues",
      "characters",
      "largeEnumValues",
      "largeEnumCharacters",
      "optionalProperties",
      "unions",
      "strictTools",
      "grammarBytes",
      "bytes",
    ],
  );
  if (c.notes.length > mark) rt.file(c, mark, key);
  return out;
}

function readConfigLimits(v: any, c: rt.Context, key: rt.Key): unknown {
  if (!rt.isPlain(v) || c.repairer?.wants?.(v, readConfigLimits))
    return rt.noObject(v, c, key, readConfigLimits);
  const mark = c.notes.length;
  let x: unknown;
  const out: rt.Fields = {};
  if ((x = v["openai"]) != null) out["openai"] = readLimits(x, c, "openai");
  if ((x = v["anthropic"]) != null) out["anthropic"] = readLimits(x, c, "anthropic");
  if ((x = v["gemini"]) != null) out["gemini"] = readLimits(x, c, "gemini");
  if ((x = v["selfhosted"]) != null) out["selfhosted"] = readLimits(x, c, "selfhosted");
  if ((x = v["plain"]) != null) out["plain"] = readLimits(x, c, "plain");
  rt.closed(v, c, ["openai", "anthropic", "gemini", "selfhosted", "plain"]);
  if (c.notes.length > mark) rt.file(c, mark, key);
  return out;
}

const keywordValues = [
  "choices",
  "exclusiveMaximum",
  "exclusiveMinimum",
  "format",
  "maxItems",
  "maxLength",
  "maxProperties",
  "maximum",
  "minItems",
  "minLength",
  "minProperties",
  "minimum",
  "multipleOf",
  "pattern",
  "uniqueItems",
];

const keywordSet = /* @__PURE__ */ rt.toSet(keywordValues);

function readKeyword(v: unknown, c: rt.Context, key: rt.Key): unknown {
  return keywordSet.has(v)
    ? v
    : rt.mismatch(
      v,
      c,
      key,
      '"choices", "exclusiveMaximum", "exclusiveMinimum", "format", "maxItems", "maxLength", "maxProperties", "maximum", "minItems", "minLength", "minProperties", "minimum", "multipleOf", "pattern" or "uniqueItems"',
      readKeyword,
      keywordValues,
    );
}

function readKeywordList(v: unknown, c: rt.Context, key: rt.Key): unknown {
  if (!Array.isArray(v)) return rt.noArray(v, c, key, readKeywordList);
  const mark = c.notes.length;
  const out = Array<unknown>(v.length);
  for (let i = 0; i < v.length; i++)
    out[i] = readKeyword(v[i], c, i);
  return rt.leave(c, mark, key, out);
}

function readWithhold(v: any, c: rt.Context, key: rt.Key): unknown {
  if (!rt.isPlain(v) || c.repairer?.wants?.(v, readWithhold))
    return rt.noObject(v, c, key, readWithhold);
  const mark = c.notes.length;
  let x: unknown;
  const out: rt.Fields = {};
  if ((x = v["openai"]) != null) out["openai"] = readKeywordList(x, c, "openai");
  if ((x = v["anthropic"]) != null) out["anthropic"] = readKeywordList(x, c, "anthropic");
  if ((x = v["gemini"]) != null) out["gemini"] = readKeywordList(x, c, "gemini");
  if ((x = v["selfhosted"]) != null) out["selfhosted"] = readKeywordList(x, c, "selfhosted");
  rt.closed(v, c, ["openai", "anthropic", "gemini", "selfhosted"]);
  if (c.notes.length > mark) rt.file(c, mark, key);
  return out;
}

function readConfig(v: any, c: rt.Context, key: rt.Key): unknown {
  if (!rt.isPlain(v) || c.repairer?.wants?.(v, readConfig))
    return rt.noObject(v, c, key, readConfig);
  let count = 0;
  for (const k in v)
    if (k === "$schema" ||
      k === "files" ||
      k === "project" ||
      k === "types" ||
      k === "out" ||
      k === "targets" ||
      k === "client" ||
      k === "lineComments" ||
      k === "format" ||
      k === "cache" ||
      k === "importExtension" ||
      k === "annotations" ||
      k === "limits" ||
      k === "withhold") count++;
    else {
      count = 0;
      break;
    }
  const mark = c.notes.length;
  let x: unknown;
  const out: rt.Fields = {};
  if ((x = v["$schema"]) != null) out["$schema"] = rt.string(x, c, "$schema");
  if ((x = v["files"]) != null) out["files"] = rt.stringList(x, c, "files");
  if ((x = v["project"]) != null) out["project"] = rt.string(x, c, "project");
  if ((x = v["types"]) != null) out["types"] = rt.stringList(x, c, "types");
  if ((x = v["out"]) != null) out["out"] = readConfigOut(x, c, "out");
  if ((x = v["targets"]) != null) out["targets"] = readConfigTargets(x, c, "targets");
  if ((x = v["client"]) != null) out["client"] = rt.boolean(x, c, "client");
  if ((x = v["lineComments"]) != null) out["lineComments"] = rt.boolean(x, c, "lineComments");
  if ((x = v["format"]) != null) out["format"] = rt.boolean(x, c, "format");
  if ((x = v["cache"]) != null) out["cache"] = rt.boolean(x, c, "cache");
  if ((x = v["importExtension"]) != null)
    out["importExtension"] = readConfigImportExtension(x, c, "importExtension");
  if ((x = v["annotations"]) != null)
    out["annotations"] = readConfigAnnotations(x, c, "annotations");
  if ((x = v["limits"]) != null) out["limits"] = readConfigLimits(x, c, "limits");
  if ((x = v["withhold"]) != null) out["withhold"] = readWithhold(x, c, "withhold");
  if (count) c.keys += count;
  else rt.closed(
    v,
    c,
    [
      "$schema",
      "files",
      "project",
      "types",
      "out",
      "targets",
      "client",
      "lineComments",
      "format",
      "cache",
      "importExtension",
      "annotations",
      "limits",
      "withhold",
    ],
  );
  if (c.notes.length > mark) rt.file(c, mark, key);
  return out;
}

export { readConfig as read };

function layouts(): rt.Layouts {
  return [
    [rt.stringList, { items: rt.string }],
    [readConfigOut, { text: true }],
    [readConfigTargets, { items: readTarget }],
    [readConfigAnnotations, { fields: [], others: rt.string }],
    [
      readLimits,
      {
        fields: [
          ["properties", readCount, "optional"],
          ["depth", readCount, "optional"],
          ["enumValues", readCount, "optional"],
          ["characters", readCount, "optional"],
          ["largeEnumValues", readCount, "optional"],
          ["largeEnumCharacters", readCount, "optional"],
          ["optionalProperties", readCount, "optional"],
          ["unions", readCount, "optional"],
          ["strictTools", readCount, "optional"],
          ["grammarBytes", readCount, "optional"],
          ["bytes", readCount, "optional"],
        ],
      },
    ],
    [
      readConfigLimits,
      {
        fields: [
          ["openai", readLimits, "optional"],
          ["anthropic", readLimits, "optional"],
          ["gemini", readLimits, "optional"],
          ["selfhosted", readLimits, "optional"],
          ["plain", readLimits, "optional"],
        ],
      },
    ],
    [readKeywordList, { items: readKeyword }],
    [
      readWithhold,
      {
        fields: [
          ["openai", readKeywordList, "optional"],
          ["anthropic", readKeywordList, "optional"],
          ["gemini", readKeywordList, "optional"],
          ["selfhosted", readKeywordList, "optional"],
        ],
      },
    ],
    [
      readConfig,
      {
        fields: [
          ["$schema", rt.string, "optional"],
          ["files", rt.stringList, "optional"],
          ["project", rt.string, "optional"],
          ["types", rt.stringList, "optional"],
          ["out", readConfigOut, "optional"],
          ["targets", readConfigTargets, "optional"],
          ["client", rt.boolean, "optional"],
          ["lineComments", rt.boolean, "optional"],
          ["format", rt.boolean, "optional"],
          ["cache", rt.boolean, "optional"],
          ["importExtension", readConfigImportExtension, "optional"],
          ["annotations", readConfigAnnotations, "optional"],
          ["limits", readConfigLimits, "optional"],
          ["withhold", readWithhold, "optional"],
        ],
      },
    ],
  ];
}

export const definition: rt.Definition<"plain"> = {
  name: "Config",
  description: "The settings of gen-schemas. Flags win over them. Paths start from the config file's folder.",
  targets: ["plain"],
  read: readConfig,
  forms() {
    return {
      plain: {
        read: readConfig,
        layouts,
        strict: '{"description":"The settings of gen-schemas. Flags win over them. Paths start from the config file\'s folder.","type":"object","properties":{"$schema":{"description":"For editors.","type":"string"},"files":{"description":"Files, folders or globs in which to look for tags. Default: the tsconfig\'s files; with no tsconfig, `src/`.","type":"array","items":{"type":"string"}},"project":{"description":"The tsconfig. Default: the nearest.","type":"string"},"types":{"description":"Exported types to generate though they are untagged.","type":"array","items":{"type":"string"}},"out":{"description":"The output folder. Default: `generated`, inside the tsconfig\'s `rootDir` where it sets one.","type":"string","minLength":1},"targets":{"description":"The forms to build; output types speak the first. Default: `openai`.","type":"array","items":{"type":"string","enum":["openai","anthropic","gemini","selfhosted","plain"]},"minItems":1},"client":{"description":"Whether to emit `client/` too.","type":"boolean"},"lineComments":{"description":"Whether `//` comments become descriptions too.","type":"boolean"},"format":{"description":"Whether to format the output with the project\'s Prettier, where it has a config. Default: true.","type":"boolean"},"cache":{"description":"Whether to skip a build when nothing has changed. Default: true.","type":"boolean"},"importExtension":{"description":"The ending of relative imports in the output. Default: what the tsconfig calls for.","type":"string","enum":[".js",".ts","none"]},"annotations":{"description":"Comments for declarations that you cannot edit. A key is a type\'s name, then any fields: `{ \\"Order.items.price\\": \\"@ignore\\" }`.","type":"object","additionalProperties":{"type":"string"}},"limits":{"description":"Overrides of a provider\'s limits.","type":"object","properties":{"openai":{"$ref":"#/$defs/Limits"},"anthropic":{"$ref":"#/$defs/Limits"},"gemini":{"$ref":"#/$defs/Limits"},"selfhosted":{"$ref":"#/$defs/Limits"},"plain":{"$ref":"#/$defs/Limits"}},"required":[],"additionalProperties":false},"withhold":{"description":"Keywords that a provider is not sent, and that only the parser enforces: `{ \\"openai\\": [\\"pattern\\", \\"format\\"] }`.","type":"object","properties":{"openai":{"$ref":"#/$defs/KeywordList"},"anthropic":{"$ref":"#/$defs/KeywordList"},"gemini":{"$ref":"#/$defs/KeywordList"},"selfhosted":{"$ref":"#/$defs/KeywordList"}},"required":[],"additionalProperties":false}},"required":[],"additionalProperties":false,"$defs":{"Limits":{"type":"object","properties":{"properties":{"description":"Properties in all of a schema\'s objects.","anyOf":[{"$ref":"#/$defs/Count"}]},"depth":{"description":"Levels of nested objects.","anyOf":[{"$ref":"#/$defs/Count"}]},"enumValues":{"description":"Values in all of a schema\'s enums.","anyOf":[{"$ref":"#/$defs/Count"}]},"characters":{"description":"Characters in property names, definition names and enum values.","anyOf":[{"$ref":"#/$defs/Count"}]},"largeEnumValues":{"description":"The number of values above which an enum is large.","anyOf":[{"$ref":"#/$defs/Count"}]},"largeEnumCharacters":{"description":"Characters in one large enum.","anyOf":[{"$ref":"#/$defs/Count"}]},"optionalProperties":{"description":"Optional properties in one request.","anyOf":[{"$ref":"#/$defs/Count"}]},"unions":{"description":"Union-typed and nullable places in one request.","anyOf":[{"$ref":"#/$defs/Count"}]},"strictTools":{"description":"Strict tools in one request.","anyOf":[{"$ref":"#/$defs/Count"}]},"grammarBytes":{"description":"Bytes of the grammar that a server makes of a schema. Four times the schema\'s own bytes are always allowed, up to 1 MiB.","anyOf":[{"$ref":"#/$defs/Count"}]},"bytes":{"description":"Bytes of the wire schema.","anyOf":[{"$ref":"#/$defs/Count"}]}},"required":[],"additionalProperties":false},"KeywordList":{"type":"array","items":{"type":"string","enum":["choices","exclusiveMaximum","exclusiveMinimum","format","maxItems","maxLength","maxProperties","maximum","minItems","minLength","minProperties","minimum","multipleOf","pattern","uniqueItems"]}},"Count":{"type":"integer","minimum":0}}}',
        relaxed: '{"$schema":"https://json-schema.org/draft/2020-12/schema","description":"The settings of gen-schemas. Flags win over them. Paths start from the config file\'s folder.","type":"object","properties":{"$schema":{"description":"For editors.","type":["string","null"]},"files":{"description":"Files, folders or globs in which to look for tags. Default: the tsconfig\'s files; with no tsconfig, `src/`.","anyOf":[{"type":"array","items":{"type":"string"}},{"type":"null"}]},"project":{"description":"The tsconfig. Default: the nearest.","type":["string","null"]},"types":{"description":"Exported types to generate though they are untagged.","anyOf":[{"type":"array","items":{"type":"string"}},{"type":"null"}]},"out":{"description":"The output folder. Default: `generated`, inside the tsconfig\'s `rootDir` where it sets one.","type":["string","null"],"minLength":1},"targets":{"description":"The forms to build; output types speak the first. Default: `openai`.","anyOf":[{"type":"array","items":{"type":"string","enum":["openai","anthropic","gemini","selfhosted","plain"]},"minItems":1},{"type":"null"}]},"client":{"description":"Whether to emit `client/` too.","type":["boolean","null"]},"lineComments":{"description":"Whether `//` comments become descriptions too.","type":["boolean","null"]},"format":{"description":"Whether to format the output with the project\'s Prettier, where it has a config. Default: true.","type":["boolean","null"]},"cache":{"description":"Whether to skip a build when nothing has changed. Default: true.","type":["boolean","null"]},"importExtension":{"description":"The ending of relative imports in the output. Default: what the tsconfig calls for.","anyOf":[{"type":"string","enum":[".js",".ts","none"]},{"type":"null"}]},"annotations":{"description":"Comments for declarations that you cannot edit. A key is a type\'s name, then any fields: `{ \\"Order.items.price\\": \\"@ignore\\" }`.","anyOf":[{"type":"object","additionalProperties":{"type":"string"}},{"type":"null"}]},"limits":{"description":"Overrides of a provider\'s limits.","anyOf":[{"type":"object","properties":{"openai":{"$ref":"#/$defs/LimitsOrNull"},"anthropic":{"$ref":"#/$defs/LimitsOrNull"},"gemini":{"$ref":"#/$defs/LimitsOrNull"},"selfhosted":{"$ref":"#/$defs/LimitsOrNull"},"plain":{"$ref":"#/$defs/LimitsOrNull"}},"required":[],"additionalProperties":false},{"type":"null"}]},"withhold":{"description":"Keywords that a provider is not sent, and that only the parser enforces: `{ \\"openai\\": [\\"pattern\\", \\"format\\"] }`.","anyOf":[{"type":"object","properties":{"openai":{"$ref":"#/$defs/KeywordListOrNull"},"anthropic":{"$ref":"#/$defs/KeywordListOrNull"},"gemini":{"$ref":"#/$defs/KeywordListOrNull"},"selfhosted":{"$ref":"#/$defs/KeywordListOrNull"}},"required":[],"additionalProperties":false},{"type":"null"}]}},"required":[],"additionalProperties":false,"$defs":{"LimitsOrNull":{"anyOf":[{"type":"object","properties":{"properties":{"description":"Properties in all of a schema\'s objects.","anyOf":[{"$ref":"#/$defs/Count"}]},"depth":{"description":"Levels of nested objects.","anyOf":[{"$ref":"#/$defs/Count"}]},"enumValues":{"description":"Values in all of a schema\'s enums.","anyOf":[{"$ref":"#/$defs/Count"}]},"characters":{"description":"Characters in property names, definition names and enum values.","anyOf":[{"$ref":"#/$defs/Count"}]},"largeEnumValues":{"description":"The number of values above which an enum is large.","anyOf":[{"$ref":"#/$defs/Count"}]},"largeEnumCharacters":{"description":"Characters in one large enum.","anyOf":[{"$ref":"#/$defs/Count"}]},"optionalProperties":{"description":"Optional properties in one request.","anyOf":[{"$ref":"#/$defs/Count"}]},"unions":{"description":"Union-typed and nullable places in one request.","anyOf":[{"$ref":"#/$defs/Count"}]},"strictTools":{"description":"Strict tools in one request.","anyOf":[{"$ref":"#/$defs/Count"}]},"grammarBytes":{"description":"Bytes of the grammar that a server makes of a schema. Four times the schema\'s own bytes are always allowed, up to 1 MiB.","anyOf":[{"$ref":"#/$defs/Count"}]},"bytes":{"description":"Bytes of the wire schema.","anyOf":[{"$ref":"#/$defs/Count"}]}},"required":[],"additionalProperties":false},{"type":"null"}]},"KeywordListOrNull":{"anyOf":[{"type":"array","items":{"type":"string","enum":["choices","exclusiveMaximum","exclusiveMinimum","format","maxItems","maxLength","maxProperties","maximum","minItems","minLength","minProperties","minimum","multipleOf","pattern","uniqueItems"]}},{"type":"null"}]},"Count":{"type":["integer","null"],"minimum":0}}}',
      },
    };
  },
};
