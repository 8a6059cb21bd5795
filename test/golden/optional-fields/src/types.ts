/** @format email */
type Email = string;

/**
 * A change to a contact.
 * @structured
 */
export interface Patch {
  cc: Email[];
  /** @integer @minimum 1 @default 3 */
  priority?: number;
  nickname?: string | null;
  seen: Date | undefined;
}
