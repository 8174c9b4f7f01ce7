import { createHash } from "node:crypto";
import { type ChosenSkill, LapdeskError, type Skill } from "@lapdesk/protocol";
import { headline } from "../text";
import type { CodexRpc } from "./rpc";
import type { ListedSkill, Listing } from "./wire";

const PROVIDERS: Record<string, string> = {
  repo: "This project",
  user: "Yours",
  system: "Codex",
  admin: "Your organisation",
};

export async function listSkills(
  rpc: CodexRpc,
  folder: string,
): Promise<Array<Skill & { path: string }>> {
  const { data } = await rpc.call<Listing<{ skills: ListedSkill[] }>>("skills/list", {
    cwds: [folder],
    forceReload: true,
  });
  return (data[0]?.skills ?? [])
    .filter(({ enabled }) => enabled)
    .map(({ name, path, scope, pluginId, description, interface: face }) => ({
      id: createHash("sha256").update(path).digest("hex").slice(0, 16),
      name,
      description: headline(face?.shortDescription ?? description),
      provider: pluginId?.split("@")[0] ?? PROVIDERS[scope] ?? scope,
      path,
    }));
}

export async function toSkillInput(
  rpc: CodexRpc,
  folder: string,
  chosen: ChosenSkill[],
): Promise<object[]> {
  const skills = chosen.length > 0 ? await listSkills(rpc, folder) : [];
  return chosen.map(({ id, name }) => {
    const skill = skills.find((listed) => listed.id === id);
    if (!skill)
      throw new LapdeskError("not_found", `The skill “${name}” is not available in this folder.`);
    return { type: "skill", name: skill.name, path: skill.path };
  });
}
