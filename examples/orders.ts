import { Decimal } from "decimal.js";
import { customType, pgEnum, pgTable, serial, text, timestamp } from "drizzle-orm/pg-core";

/** @pattern ^-?[0-9]+(\.[0-9]+)?$ */
type DecimalText = string;

/** @codec */
export const decimal = {
  decode: (digits: DecimalText): Decimal => new Decimal(digits),
  encode: (value: Decimal): DecimalText => value.toFixed(),
};

const money = customType<{ data: Decimal; driverData: string }>({
  dataType: () => "numeric",
  fromDriver: decimal.decode,
  toDriver: decimal.encode,
});

export const shipping = pgEnum("shipping", ["standard", "express"]);

export const orders = pgTable("orders", {
  id: serial().primaryKey(),
  customer: text().notNull(),
  items: text().array().notNull(),
  /** In euros, with tax. */
  total: money().notNull(),
  shipping: shipping(),
  placed: timestamp().notNull(),
});

/** An order that a customer has sent. @structured */
export type NewOrder = Omit<typeof orders.$inferInsert, "id">;
