// Has the compiler compare a source type with the shape that its parser builds. Types only.
// Assignability would miss an optional field, and gives up on deep types. So the two are walked side by
// side, one level in each round, which also keeps a recursive type from recursing here.

/** `true`, or a sentence that names what has changed. `Rounds` is the depth of `Parsed`. */
export type UpToDate<Source, Parsed, Rounds extends number> =
  Walk<Pair<Source, Parsed, "The type">, Rounds, true> extends infer Changed extends string
    ? [Changed] extends [never]
      ? true
      : `${Changed} has changed: run gen-schemas`
    : never;

/** A field that the parser leaves out, whatever its type. */
export interface Ignored {
  readonly ignoredByTheParser: true;
}

/** Whatever a codec decodes to. */
export interface Decoded<Codec extends { decode(wire: never): unknown }> {
  readonly markedByTheParser: { decodes: ReturnType<Codec["decode"]> };
}

/** The members of a union that JSON cannot hold, and that the parser leaves out. */
export interface LeftOut {
  readonly markedByTheParser: "left out";
}

/** A union that spells out every JSON value but `null`. */
export type SpelledJson = string | number | boolean | JsonContainers;

interface JsonContainers {
  readonly markedByTheParser: "JSON";
}

interface Pair<Source, Parsed, Name> {
  source: Source;
  parsed: Parsed;
  name: Name;
}

/** The names of what differs. Each round gives such names, or the pairs for the next. */
type Walk<Open, Rounds, LooksAhead, Done extends 0[] = []> = [Extract<Open, string>] extends [never]
  ? [Open] extends [never]
    ? never
    : Done["length"] extends Rounds
      ? never
      : Walk<Step<Open, LooksAhead>, Rounds, LooksAhead, [...Done, 0]>
  : Extract<Open, string>;

type Step<Open, LooksAhead> = Open extends { source: unknown; parsed: unknown; name: unknown }
  ? Compare<Open["source"], Open["parsed"], Open["name"], LooksAhead>
  : never;

type Compare<S, P, Name, LooksAhead> =
  SameScalars<S, P> extends false
    ? Name
    : IsOpaque<P> extends true
      ? never
      : [Marks<P>] extends [never]
        ? CompareContainers<Containers<S>, Containers<P>, Name, LooksAhead>
        : CompareMarked<
            Containers<Uncoded<S, P>>,
            Containers<Unmarked<P>>,
            Marks<P>,
            Name,
            LooksAhead
          >;

/** Without `strictNullChecks`, `unknown` also extends `{}`, `{ a?: 1 }` and any union that has one. */
type IsUnknown<T> = 0 extends 1 & T
  ? true
  : unknown extends T
    ? [Extract<T, object>] extends [never]
      ? true
      : false
    : false;

type IsOpaque<P> =
  IsUnknown<P> extends true
    ? true
    : "ignoredByTheParser" extends KeysOfEach<P>
      ? IsIgnored<P>
      : false;

type IsIgnored<P> = [Exclude<P, undefined>] extends [Ignored] ? true : false;

type KeysOfEach<T> = T extends unknown ? keyof T : never;

type Same<A, B> = [A] extends [B] ? ([B] extends [A] ? true : false) : false;

type IsUnion<T, All = T> = T extends unknown ? ([All] extends [T] ? never : true) : never;

// Scalars

type Scalar =
  | string
  | number
  | boolean
  | bigint
  | null
  | undefined
  | void
  | Date
  | Uint8Array
  | { href: string; toJSON(): string };

type Containers<T> = Exclude<T, Scalar>;

type SameScalars<S, P> = [Marks<P>] extends [never]
  ? SamePlainScalars<S, P>
  : IsUnknown<S> extends true
    ? false
    : [Without<DecodedIn<Marks<P>>, S>] extends [never]
      ? SamePlainScalars<Kept<Uncoded<S, P>, P>, Unmarked<P>>
      : false;

type SamePlainScalars<S, P> =
  IsOpaque<P> extends true
    ? IsUnknown<P> extends true
      ? IsUnknown<S>
      : true
    : IsUnknown<S> extends true
      ? false
      : [Extended<S>] extends [never]
        ? SameMembers<Extract<S, Scalar>, Extract<P, Scalar>>
        : false;

type SameMembers<S, P> = [Telling<Defined<S>>] extends [P]
  ? Same<Lacking<S, Telling<Exclude<P, Unbranded<S>>>>, never>
  : false;

/** Without `strictNullChecks`, the compiler drops `null` and `undefined` from some types and not from others. */
type Telling<T> = null extends string ? (T extends null ? never : T) : T;

/** The members that have more keys than their built-in type, as a `Buffer` has. A brand's key starts with `_`. */
type Extended<T> = T extends Date
  ? HasMore<T, Date>
  : T extends Uint8Array
    ? HasMore<T, Uint8Array>
    : T extends readonly unknown[]
      ? HasMore<T, unknown[]>
      : never;

type HasMore<T, Base> = keyof T extends keyof Base | symbol | `_${string}` | `${number}`
  ? never
  : T;

type Defined<S> = S extends void ? undefined : S;

type IsLiteral<K> = {} extends { [Key in K & PropertyKey]: 1 } ? false : true;

/** A brand, an enum or a template is a string or number to the parser. */
type Unbranded<S> = S extends string
  ? IsLiteral<S> extends true
    ? `${S}`
    : string
  : S extends number
    ? IsLiteral<S> extends true
      ? `${S}` extends `${infer Value extends number}`
        ? Value
        : S
      : number
    : Defined<S>;

/** The members of `P` that the source has in no form. */
type Lacking<S, P> = P extends string | number ? P : [Extract<S, P>] extends [never] ? P : never;

// Marks: the members of a parsed type that stand for something other than their own structure

type Marks<P> = P extends unknown
  ? "markedByTheParser" extends keyof P
    ? P extends { markedByTheParser: infer Mark }
      ? Mark
      : never
    : never
  : never;

type DecodedIn<Mark> = Mark extends { decodes: infer Value } ? Value : never;

/** `Exclude` would also take out the subtypes of `Gone`. */
type Without<T, Gone> = T extends unknown
  ? true extends (Gone extends unknown ? Same<T, Gone> : never)
    ? never
    : T
  : never;

type Uncoded<T, P> = Without<T, DecodedIn<Marks<P>>>;

type Unmarked<P, All = P> = P extends unknown
  ? [Marks<P>] extends [never]
    ? Uncoded<P, All>
    : never
  : never;

/** A class such as `Buffer` passes for a scalar, as does `"a" & string[]`, but may have been left out. */
type Kept<S, P> =
  "left out" extends Marks<P>
    ? S extends Date | Uint8Array | { href: string } | readonly unknown[]
      ? Exclude<Extract<S, P>, Extended<S>>
      : S
    : S;

type CompareMarked<S, P, Mark, Name, LooksAhead> = "JSON" extends Mark
  ? [[[1, null]] | { a: { b: ""; c: [true] } }] extends [S]
    ? never
    : Name
  : "left out" extends Mark
    ? EachParsed<S, Certain<P>, Name, LooksAhead>
    : CompareContainers<S, P, Name, LooksAhead>;

// Containers

/** What a container holds, as an object whose keys also tell its kind. */
type Parts<T> =
  T extends ReadonlyMap<infer Key, infer Value>
    ? { "A key of a Map": Key; "A value of a Map": Value }
    : T extends ReadonlySet<infer Item>
      ? { "An item of a Set": Item }
      : T extends readonly unknown[]
        ? Elements<T>
        : "propertyIsEnumerable" | "isPrototypeOf" extends keyof T
          ? string extends keyof T
            ? Fields<T>
            : {}
          : Fields<T>;

type Elements<T extends readonly unknown[]> = "0" extends keyof T
  ? {
      [Key in keyof T as Key extends `${number}` ? `Element ${Key}` : never]: Element<
        T[Key],
        T[number]
      >;
    } & {
      [Key in number extends T["length"] ? "A rest element" : never]: T[number];
    }
  : { "An item of an array": T[number] };

/** In `[unknown, ...unknown[]] & string[]`, the items say more than the element does. */
type Element<Own, Item> =
  IsUnknown<Own> extends true
    ? Item
    : IsUnknown<Item> extends true
      ? Own
      : [Item] extends [Extract<Own, Scalar>]
        ? Item
        : Own;

type Fields<T> = {
  [
    Key in keyof T as Key extends string | number ? FieldName<T, Key> : never
  ]: IsLiteral<Key> extends true ? T[Key] : T[Key] | undefined;
};

type FieldName<T, Key extends string | number> =
  IsLiteral<Key> extends true
    ? `The field ${Key}`
    : Same<Exclude<T[Key & keyof T], undefined>, never> extends true
      ? never
      : string extends keyof T
        ? "A value of a record"
        : Key extends number
          ? "A value under a number"
          : "A value of a record";

type Optional<T> = { [Key in keyof T]-?: {} extends Pick<T, Key> ? Key : never }[keyof T];

type Difference<A, B> = Exclude<A, B> | Exclude<B, A>;

/** Keys that only one side has, or that are optional on only one. */
type OddKeys<S, P> =
  Difference<keyof S, keyof P> | Difference<FieldsOnly<Optional<S>>, FieldsOnly<Optional<P>>>;

type FieldsOnly<Key> = Extract<Key, `The field ${string}` | `Element ${string}`>;

/** A `keyof` in the condition would be worked out again for each key. */
type PairsOf<S, P, Key extends keyof S & keyof P = keyof S & keyof P> = Key extends unknown
  ? Pair<S[Key], P[Key], Key>
  : never;

/** Without `strictNullChecks`, `{ a: string | null } & { a: null }` is `never`, so a source may lack such a member. */
type Certain<P> = null extends string
  ? P extends unknown
    ? [NullFields<P>] extends [never]
      ? P
      : never
    : never
  : P;

type NullFields<P> = { [Key in keyof P]: [P[Key]] extends [null] ? Key : never }[keyof P] & string;

type CompareContainers<S, P, Name, LooksAhead> = [S] extends [never]
  ? [Certain<P>] extends [never]
    ? never
    : Name
  : [P] extends [never]
    ? Name
    : [IsUnion<Boxed<S>> | IsUnion<Boxed<P>>] extends [never]
      ? Inside<Parts<S>, Parts<P>, Name>
      : Members<S, P, Name, LooksAhead>;

/** Makes members that are assignable to each other count as different. */
type Boxed<T> = T extends unknown
  ? [T, KeysOfEach<T>, (value: T) => KeysOfEach<T>, (key: KeysOfEach<T>) => void]
  : never;

type Inside<S, P, Name> = [OddKeys<S, P>] extends [never]
  ? PairsOf<S, P>
  : [FieldsOnly<OddKeys<S, P>>] extends [never]
    ? Name
    : FieldsOnly<OddKeys<S, P>>;

/** Each member of a union needs its like on the other side. */
type Members<S, P, Name, LooksAhead> =
  EachSource<S, P, Name, LooksAhead> | EachParsed<S, Certain<P>, Name, LooksAhead>;

type EachSource<S, P, Name, LooksAhead> = S extends unknown
  ? Chosen<Matches<S, P>, Name, LooksAhead>
  : never;

type EachParsed<S, P, Name, LooksAhead> = P extends unknown
  ? Chosen<Matches<S, P>, Name, LooksAhead>
  : never;

/** The compiler keeps the result of a conditional type, but would work out a bare `keyof` for each pair. */
type PartNames<T> = T extends unknown ? keyof Parts<T> : never;

/** The pairs of members with the same keys and the same scalars under them. */
type Matches<S, P> = S extends unknown
  ? P extends unknown
    ? Same<PartNames<S>, PartNames<P>> extends true
      ? false extends Alike<Inside<Parts<S>, Parts<P>, "">>
        ? never
        : Pair<S, P, "">
      : never
    : never
  : never;

type Alike<Open> = Open extends { source: unknown; parsed: unknown }
  ? SameScalars<Open["source"], Open["parsed"]>
  : false;

/** Among several that look alike, one must still do so some levels further in. */
type Chosen<Found, Name, LooksAhead> = [Found] extends [never]
  ? Name
  : [IsUnion<Boxed<Found>>] extends [never]
    ? Open<Found>
    : LooksAhead extends true
      ? Chosen<Lasting<Found>, Name, false>
      : never;

type Lasting<Found> = Found extends unknown
  ? [Walk<Found, 4, false>] extends [never]
    ? Found
    : never
  : never;

type Open<Found> = Found extends { source: infer S; parsed: infer P }
  ? PairsOf<Parts<S>, Parts<P>>
  : never;
