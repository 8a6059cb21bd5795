/** A person named in the text. @structured */
export interface Person {
  name: string;
  /** @format email */
  email?: string;
  manager: string | null;
}

/**
 * An amount in the currency's smallest unit.
 * @integer
 * @minimum 0
 */
export type Cents = number;

export interface Line {
  description: string;
  /** @integer @minimum 1 @default 1 */
  quantity?: number;
  unitPrice: Cents;
}

export type Payment =
  | { method: "card"; /** @pattern ^[0-9]{4}$ */ last4: string }
  | { method: "transfer"; iban: string };

/**
 * A bill from a supplier.
 * @structured invoice
 */
export interface Invoice {
  number: string;
  issued: Date;
  status: "paid" | "unpaid";
  /** @minItems 1 */
  lines: Line[];
  /** Tax amounts by the name of the tax. */
  taxes: Record<string, Cents>;
  payment?: Payment;
}
