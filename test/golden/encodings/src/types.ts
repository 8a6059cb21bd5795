/** @structured */
export interface Stock {
  counts: Record<string, bigint>;
  place: [aisle: string, shelf?: number];
  labels: Set<string>;
  extra?: unknown;
}
