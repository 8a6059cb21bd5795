/** Keeps what `find` finds in the first few short texts. So few are quicker to compare than to hash. */
export function remembering<T>(find: (text: string) => T): (text: string) => T {
  const known: [string, T][] = [];
  return (text) => {
    for (const entry of known) if (entry[0] === text) return entry[1];
    const found = find(text);
    if (found && known.length < 32) {
      // A slice would keep its whole reply in memory.
      const copy = text.split("").join("");
      known.push([copy, find(copy)]);
    }
    return found;
  };
}
