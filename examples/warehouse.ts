import { ToolError } from "../generated/client/index.js";

/** What the tools are given, and the model never sees. */
export interface Shop {
  stock: Map<string, number>;
  customer: string;
}

/**
 * Counts the goods in stock, by name.
 * @tool
 */
export function countStock(/** @context */ shop: Shop): Map<string, number> {
  return shop.stock;
}

/**
 * Sets goods aside for the customer.
 * @param item The name, as countStock spells it.
 * @tool
 */
export function reserve(
  /** @context */ shop: Shop,
  item: string,
  /** @integer @minimum 1 */ count = 1,
): { reservedFor: string; left: number } {
  const available = shop.stock.get(item) ?? 0;
  if (available < count) throw new ToolError(`There are ${available} of "${item}" in stock.`);
  shop.stock.set(item, available - count);
  return { reservedFor: shop.customer, left: available - count };
}

/** @structured */
export interface Outcome {
  isReserved: boolean;
  /** For the customer. */
  message: string;
}
