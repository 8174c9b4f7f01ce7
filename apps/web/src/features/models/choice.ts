import type { Catalog, Model, ModelChoice } from "@lapdesk/protocol";

export function nameEffort(effort: string): string {
  return effort === "xhigh" ? "Extra high" : effort.charAt(0).toUpperCase() + effort.slice(1);
}

export function describeChoice(
  catalog: Catalog | undefined,
  { model: id, effort, fast }: ModelChoice,
): string {
  const model = catalog?.models.find((listed) => listed.id === id);
  const shownEffort = effort ?? model?.defaultEffort;
  return [model?.name ?? id, shownEffort && nameEffort(shownEffort), fast && "Fast"]
    .filter(Boolean)
    .join(" · ");
}

/** Switches model, keeping what the new one also has. */
export function withModel({ effort, fast }: ModelChoice, model: Model): ModelChoice {
  return {
    model: model.id,
    effort: effort && model.efforts.includes(effort) ? effort : model.defaultEffort,
    fast: fast && model.canBeFast,
  };
}
