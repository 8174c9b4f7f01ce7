import type { Catalog, ModelChoice } from "./schema";

/** Why a catalog does not list this combination, or null when it does. */
export function findChoiceProblem(
  catalog: Catalog | undefined,
  { model: id, effort, fast }: ModelChoice,
): string | null {
  const model = catalog?.models.find((listed) => listed.id === id);
  if (!model) return `The agent does not list the model “${id}”.`;
  if (effort !== null && !model.efforts.includes(effort))
    return `${model.name} has no “${effort}” reasoning. It has ${model.efforts.join(", ")}.`;
  return fast && !model.canBeFast ? `${model.name} has no Fast mode.` : null;
}
