// Matching at one place in a text. A regex that ends in `$` would be tried from every position.

/** Compiled on first use, which keeps an import quick. */
export class Pattern {
  private readonly source: string;
  private readonly flags: string;
  private forward: RegExp | undefined;
  private backward: RegExp | undefined;

  constructor(pattern: RegExp | string, flags = "") {
    this.source = typeof pattern === "string" ? pattern : pattern.source;
    this.flags = `${flags}y`;
  }

  /** Where the match that starts at `from` ends; -1 if there is none. */
  skip(text: string, from = 0): number {
    const regex = (this.forward ??= new RegExp(this.source, this.flags));
    regex.lastIndex = from;
    return regex.test(text) ? regex.lastIndex : -1;
  }

  isAt(text: string, from: number): boolean {
    return this.skip(text, from) >= 0;
  }

  /** An empty text ends with nothing. */
  ends(text: string): boolean {
    return text !== "" && this.behind(text).test(text);
  }

  /** How long the match is that ends the text. Matching runs backwards, so the pattern's last part chooses first. */
  lengthAtEnd(text: string): number {
    return text ? (this.behind(text).exec(text)?.[1]!.length ?? 0) : 0;
  }

  private behind(text: string): RegExp {
    const regex = (this.backward ??= new RegExp(`(?<=(${this.source}))`, this.flags));
    regex.lastIndex = text.length;
    return regex;
  }
}
