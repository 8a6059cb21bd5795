// What each key of an object and each position of a list may hold, for comparing two of them.
import {
  NEVER,
  type ArrayShape,
  type Field,
  type ObjectShape,
  type Shape,
  type TupleShape,
} from "./shape.js";

export const ANYTHING: Shape = { kind: "any", accepts: "anything" };

export interface Place {
  shape: Shape;
  optional?: boolean | undefined;
  nullable?: boolean | undefined;
  default?: Field["default"];
  decodedKey?: string | undefined;
  declared?: boolean;
  dropped?: boolean;
}

function placeOf(
  { shape, optional, default: fallback, decodedKey }: Field,
  nullable: boolean | undefined,
): Place {
  return { shape, optional, nullable, default: fallback, decodedKey, declared: true };
}

/** An object, arranged for comparing. */
export interface Places {
  byKey: Map<string, Place>;
  /** The place of any key that is not declared. */
  others: Place;
  required: Field[];
}

const arranged = new WeakMap<ObjectShape, Places>();

export function placesOf(object: ObjectShape): Places {
  let places = arranged.get(object);
  if (!places) {
    const shape = object.index?.value ?? (object.open ? ANYTHING : NEVER);
    places = {
      byKey: new Map(),
      others: { shape, optional: true, dropped: !!object.open },
      required: object.fields.filter((it) => !it.optional),
    };
    for (const field of object.fields) places.byKey.set(field.key, placeOf(field, field.nullable));
    arranged.set(object, places);
  }
  return places;
}

export const placeAt = ({ byKey, others }: Places, key: string): Place => byKey.get(key) ?? others;

export function itemAt(list: ArrayShape | TupleShape, index: number): Place {
  if (list.kind === "array") return { shape: list.items };
  const field = list.fields[index];
  // An absent element before a present one is written as `null`.
  return field ? placeOf(field, true) : { shape: list.rest?.shape ?? NEVER };
}
