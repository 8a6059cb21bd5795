/** @structured */
export type Formula = { kind: "number"; value: number } | { kind: "sum"; terms: Formula[] };
