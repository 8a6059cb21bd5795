/** @choices */
export type Label = string;

/** Where a support ticket belongs. @structured */
export interface Triage {
  label: Label;
  urgent: boolean;
}
