// Runs generated readers in this process, for checking defaults and for schemas known only at run time.
import * as rt from "../../../templates/runtime/index.js";
import type { Shape } from "../../model/shape.js";
import { Names } from "../code.js";
import { Readers, type ReaderForm } from "./readers.js";

export interface Evaluated {
  read: rt.Reader;
  readPlain: rt.Reader;
  layouts: () => rt.Layouts;
}

export type Rooted = ReaderForm & { shape: Shape };

export function evaluate(form: Rooted, plain: Rooted): Evaluated {
  const readers = new Readers(new Names(), false);
  const [read, readPlain] = [form, plain].map((it) => readers.reader(it.shape, "", it, plain));
  const result = `{ read: ${read}, readPlain: ${readPlain}, layouts: ${readers.layouts()} }`;
  return new Function("rt", `${readers.declarations.join("\n")}\nreturn ${result};`)(rt);
}
