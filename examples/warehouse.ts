const stock = new Map([
  ["desk lamp", 3],
  ["chair", 0],
]);

/**
 * Counts the goods in stock, by name.
 * @tool
 */
export function countStock(): Map<string, number> {
  return stock;
}

/**
 * Sets goods aside for a customer.
 * @param item The name, as countStock spells it.
 * @tool
 */
export function reserve(
  item: string,
  /** @integer @minimum 1 */ count = 1,
): { reserved: boolean; left: number } {
  const available = stock.get(item) ?? 0;
  if (available < count) return { reserved: false, left: available };
  stock.set(item, available - count);
  return { reserved: true, left: available - count };
}
