/** Levels of arrays and objects in a value. */
export const MAX_DEPTH = 500;

/** Characters in a reply. */
export const MAX_TEXT = 16_000_000;

/** Issues kept in one error. */
export const MAX_ISSUES = 100;

/** Characters in the feedback for a model. */
export const MAX_FEEDBACK = 4000;

/** Opening brackets in a reply, each of which may cost an object. */
export const MAX_BRACKETS = 2_000_000;

/** Repairs in a reply. */
export const MAX_REPAIRS = 200_000;

/** The same, times the length of their paths. */
export const MAX_REPAIR_STEPS = 10_000_000;

/** 2^53: from here on, a number cannot hold every integer. */
export const EXACT = 9007199254740992;
