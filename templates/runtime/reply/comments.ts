// Tells comments that label an item from those that may stand for items left out.
import { Pattern } from "./pattern.js";

/** Wording that admits to a gap, wherever the comment stands. A string, since bundlers keep those ASCII. */
export const ELISION: Pattern = /* @__PURE__ */ new Pattern(
  "\\s*(?:\\.\\.\\.|…|etc\\b|usw\\b|и т\\. ?д|等等|など)|[^]*?(?:\\b(?:\\d+ more|more (?:items|entries|rows|fields)|rest of|remaining \\w+s|omitted|truncated|and so on)\\b|省略)",
  "i",
);

/** A label shares its line with an item, and another item follows that one. */
export class Labels {
  /** For each open container, how many more items must begin. */
  private owed: number[] = [];
  /** The depth of a comment that still waits for an item on its line. */
  private waitsAt = 0;

  comment(depth: number, followsItem: boolean): void {
    this.owed[depth] = Math.max(this.owed[depth] ?? 0, followsItem ? 1 : 2);
    if (!followsItem) this.waitsAt = depth;
  }

  lineEnds(): void {
    if (this.waitsAt) this.owed[this.waitsAt] = Infinity;
    this.waitsAt = 0;
  }

  itemBegins(depth: number): void {
    this.waitsAt = 0;
    if (this.owed[depth]) this.owed[depth]--;
  }

  /** Ends a container, and says whether one of its comments was no label. */
  closesWithGap(depth: number): boolean {
    const hasGap = !!this.owed[depth];
    this.owed[depth] = this.waitsAt = 0;
    return hasGap;
  }
}
