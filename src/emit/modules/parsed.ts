// The shape that a parser builds, spelt as TypeScript. The compiler compares it with the source type.
import { DECODED } from "../../model/decoded.js";
import { refsIn, refsOf } from "../../model/graph.js";
import {
  type Codec,
  type Container,
  type Member,
  type ObjectShape,
  type Shape,
} from "../../model/shape.js";
import {
  indent,
  isIdentifier,
  jsonLiteral,
  pascalCase,
  stringLiteral,
  WIDTH,
  type Names,
} from "../code.js";
import { importOf, type Destination } from "./paths.js";

export interface ParsedType {
  name: string;
  declarations: string[];
  /** How many levels the comparison has to walk to see all of it. */
  rounds: number;
}

const ANY_TYPES = { anything: "unknown", "non-null": "{}", object: "object" };

/** Below this many levels, a container gets a declaration of its own, which keeps lines short. */
const MAX_INLINE_DEPTH = 4;

/** The name under which one module imports each codec, as a type. */
export class CodecTypes {
  readonly #names: Names;
  readonly #locals = new Map<Codec, string>();

  constructor(names: Names) {
    this.#names = names;
  }

  nameOf(codec: Codec): string {
    const { file, path } = codec.export;
    if (file === undefined) return path.join(".");
    if (!this.#locals.has(codec))
      this.#locals.set(codec, this.#names.take(`${pascalCase(codec.name)}Codec`));
    return [this.#locals.get(codec), ...path.slice(1)].join(".");
  }

  /** For a module in `subfolder` of the output. */
  imports(destination: Destination, subfolder = "."): string[] {
    const from = { ...destination, folder: `${destination.folder}/${subfolder}` };
    return [...this.#locals].flatMap(
      ([codec, local]) => importOf(codec.export, local, from, true)[0],
    );
  }
}

/** `hidden` is a name that the module declares, and that a global type would be taken for. */
export function parsedType(
  root: Shape,
  name: string,
  names: Names,
  codecs: CodecTypes,
  hidden?: string,
): ParsedType {
  const { uses, depth } = survey(root);
  const declared = new Map<Container, string>();
  const pending: Container[] = [];
  const global = (it: string): string => (it === hidden ? `globalThis.${it}` : it);

  function declare(container: Container, as: string): string {
    declared.set(container, as);
    pending.push(container);
    return as;
  }

  function spell(shape: Shape, level: number): string[] {
    const all =
      shape.kind === "union"
        ? shape.members.flatMap((it) => alternatives(it, level))
        : alternatives(shape, level);
    const members = all.length > 1 ? [...new Set(all)] : all;
    return shape.hasLeftOut ? [...members, "rt.LeftOut"] : members;
  }

  function alternatives(member: Member, level: number): string[] {
    if (member.codec) return [`rt.Decoded<typeof ${codecs.nameOf(member.codec)}>`];
    switch (member.kind) {
      case "enum":
        return member.values.map(jsonLiteral);
      case "any":
        if (!member.spelledOut) return [ANY_TYPES[member.accepts]];
        return member.accepts === "anything" ? ["rt.SpelledJson", "null"] : ["rt.SpelledJson"];
      case "string":
        return [member.into ? global(DECODED[member.into].typeName) : "string"];
      case "null":
        return [member.into ?? "null"];
      case "ref":
        return [use(member.to, level)];
      default:
        return [member.kind];
    }
  }

  function use(container: Container, level: number): string {
    const isShared =
      uses.get(container)! > 1 && (container.kind === "object" || refsIn(container).length > 0);
    if (!declared.has(container) && (isShared || level > MAX_INLINE_DEPTH))
      declare(
        container,
        names.take(name + (pascalCase(container.name ?? "").slice(0, 40) || "Part")),
      );
    return declared.get(container) ?? body(container, level);
  }

  function body(container: Container, level: number): string {
    const inner = (shape: Shape): string => union(spell(shape, level + 1));
    const listOf = (shape: Shape): string => {
      const members = spell(shape, level + 1);
      return members.length > 1 ? `(${union(members)})[]` : `${union(members)}[]`;
    };
    if (container.kind === "object") return objectBody(container, level);
    const element = (shape: Shape, mode: string): string =>
      mode === "rest"
        ? `...${listOf(shape)}`
        : mode === "optional"
          ? `(${inner(shape)})?`
          : inner(shape);
    if (container.kind === "tuple") {
      const { fields, rest } = container;
      const elements = fields.map((it) => element(it.shape, it.optional ? "optional" : "required"));
      return `[${[...elements, ...(rest ? [element(rest.shape, "rest")] : [])].join(", ")}]`;
    }
    const { items, into, elements } = container;
    if (elements) return `[${elements.map((mode) => element(items, mode)).join(", ")}]`;
    if (into === "set") return `${global("Set")}<${inner(items)}>`;
    if (into === "map") {
      const { fields } = refsOf(items)[0]!.to as ObjectShape;
      return `${global("Map")}<${fields.map((it) => inner(it.shape)).join(", ")}>`;
    }
    return listOf(items);
  }

  function objectBody({ fields, index, ignored = [] }: ObjectShape, level: number): string {
    const line = (head: string, members: string[]): string =>
      `${head}:${spaced(union(members, head.length + 2 * level))};`;
    const known = fields.map(({ key, shape, optional, keepsKey }) => {
      const members = spell(shape, level + 1);
      if (keepsKey) members.push("undefined");
      return line(keyOf(key) + (optional && !keepsKey ? "?" : ""), members);
    });
    // The checker's names for symbols start with `__@`.
    for (const key of ignored)
      if (!key.startsWith("__@")) known.push(`${keyOf(key)}?: rt.Ignored;`);
    if (!index) return braces(known);
    const signature = braces([
      line(`[key: ${union(spell(index.key, level))}]`, spell(index.value, level + 1)),
    ]);
    return known.length ? `(${braces(known)} & ${signature})` : signature;
  }

  const declarations: string[] = [];
  if (root.kind === "ref" && !root.codec && !root.hasLeftOut) declare(root.to, name);
  else declarations.push(`type ${name} =${spaced(union(spell(root, 0), name.length + 8))};`);
  for (const container of pending) {
    const own = declared.get(container)!;
    const isInterface = container.kind === "object" && !container.index;
    declarations.push(
      isInterface
        ? `interface ${own} ${body(container, 1)}`
        : `type ${own} = ${body(container, 1)};`,
    );
  }
  return { name, declarations, rounds: depth + 1 };
}

const keyOf = (key: string): string => (isIdentifier(key) ? key : stringLiteral(key));

const spaced = (code: string): string => (code.startsWith("\n") ? code : ` ${code}`);

function braces(lines: string[]): string {
  if (!lines.length) return "{}";
  const tall = lines.join("\n");
  const isFlat = tall.length <= 47 && !lines.some((it) => it.includes("\n"));
  return isFlat ? `{ ${lines.join(" ").slice(0, -1)} }` : `{\n${indent(tall)}\n}`;
}

function union(members: string[], taken = 20): string {
  if (members.length < 2) return members[0] ?? "never";
  const flat = members.join(" | ");
  const fits =
    flat.length + taken < WIDTH || flat.split("\n").every((it) => it.length + taken < WIDTH);
  return fits ? flat : `\n${indent(members.map((it) => `| ${it}`).join("\n"))}`;
}

/** How often each container is used, and the longest way in that meets none twice. */
function survey(root: Shape): { uses: Map<Container, number>; depth: number } {
  const uses = new Map<Container, number>();
  const depths = new Map<Container, number>();
  function visit({ to }: { to: Container }): number {
    const earlier = uses.get(to) ?? 0;
    uses.set(to, earlier + 1);
    // Each element of a tuple spells the items anew.
    if (!earlier && to.kind === "array" && to.elements) deepest(refsIn(to));
    if (!earlier) depths.set(to, 1 + deepest(refsIn(to)));
    return depths.get(to) ?? 1;
  }
  const deepest = (refs: { to: Container }[]): number =>
    refs.reduce((most, it) => Math.max(most, visit(it)), 0);
  return { uses, depth: deepest(refsOf(root)) };
}
