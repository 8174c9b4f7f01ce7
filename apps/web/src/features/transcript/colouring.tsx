import { common, createLowlight } from "lowlight";
import type { ReactNode } from "react";

const lowlight = createLowlight(common);

type Node = ReturnType<typeof lowlight.highlight>["children"][number];

function render(nodes: Node[]): ReactNode {
  return nodes.map((node, index) => {
    if (node.type !== "element") return node.type === "text" ? node.value : null;
    return (
      <span key={index} className={(node.properties.className as string[]).join(" ")}>
        {render(node.children)}
      </span>
    );
  });
}

export function colour(code: string, language: string): ReactNode {
  return lowlight.registered(language) ? render(lowlight.highlight(language, code).children) : code;
}
