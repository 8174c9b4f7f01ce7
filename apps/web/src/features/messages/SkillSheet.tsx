import type { Place, Skill } from "@lapdesk/protocol";
import { Folder } from "lucide-react";
import type { ReactNode } from "react";
import { useClient, useDraft } from "../../data/hooks";
import { Fold } from "../../ui/Fold";
import { Problem } from "../../ui/Problem";
import { Sheet } from "../../ui/Sheet";
import { useLoaded } from "../../ui/useLoaded";

export function SkillSheet({
  draftKey,
  place,
  onClose,
}: {
  draftKey: string;
  place: Place;
  onClose(): void;
}): ReactNode {
  const { commands, drafts } = useClient();
  const armed = useDraft(draftKey).skills;
  const { value, problem } = useLoaded(draftKey, () => commands.query("skill.list", { place }));
  const skills = value?.skills ?? [];

  function show({ id, name, description }: Skill): ReactNode {
    const others = armed.filter((skill) => skill.id !== id);
    return (
      <label key={id} className="choice">
        <input
          type="checkbox"
          checked={others.length < armed.length}
          onChange={({ target }) =>
            void drafts.update(draftKey, {
              skills: target.checked ? [...others, { id, name }] : others,
            })
          }
        />
        <span>
          {name}
          <small className="soft">{description}</small>
        </span>
      </label>
    );
  }

  return (
    <Sheet title="Skills" onClose={onClose}>
      <Problem text={problem} />
      {value && skills.length === 0 && (
        <p className="soft">
          No skills here yet. A project's go in <code>.agents/skills</code>.
        </p>
      )}
      {[...new Set(skills.map(({ provider }) => provider))].map((provider) => {
        const group = skills.filter((skill) => skill.provider === provider);
        if (group.length === 1) return group.map(show);
        return (
          <Fold
            key={provider}
            icon={<Folder />}
            summary={provider}
            startsOpen={group.length === skills.length}
            aside={<span className="tag">{group.length}</span>}
          >
            <div className="stack">{group.map(show)}</div>
          </Fold>
        );
      })}
    </Sheet>
  );
}
