import type { InputOf, MutationName } from "../commands";
import type { RecordAccess } from "./records";

/**
 * Mutators are pure and run on both sides: on a device to show an edit at once, on the bridge to
 * make it true. They state intent, so they still make sense after someone else's edit.
 * One refuses by throwing a `LapdeskError`.
 */
export type Mutators = {
  [Name in MutationName]: (records: RecordAccess, input: InputOf<Name>) => void;
};

export interface Mutation<Name extends MutationName = MutationName> {
  /** Grows with each of a device's mutations. The bridge applies each number once. */
  sequence: number;
  name: Name;
  input: InputOf<Name>;
}
