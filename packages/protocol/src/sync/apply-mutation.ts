import type { InputOf, MutationName } from "../commands";
import { layoutMutators } from "../features/layout/mutators";
import { sessionMutators } from "../features/sessions/mutators";
import type { Mutators } from "./mutator";
import type { RecordAccess } from "./records";

const mutators: Mutators = { ...layoutMutators, ...sessionMutators };

export function applyMutation<Name extends MutationName>(
  records: RecordAccess,
  name: Name,
  input: InputOf<Name>,
): void {
  mutators[name](records, input);
}
