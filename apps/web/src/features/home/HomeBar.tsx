import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { useBridge, useReach } from "../../data/hooks";
import { Button } from "../../ui/Button";
import { DemoTag } from "../../ui/DemoTag";
import { goTo } from "../../ui/navigation";

export function HomeBar(): ReactNode {
  const bridge = useBridge();
  const reach = useReach();
  return (
    <header className="bar home-bar">
      <div className="bar-title">
        <h1 className="one-line">{bridge?.machine ?? "Lapdesk"}</h1>
        <p className="reach soft" data-reach={reach}>
          {{ live: "Live", connecting: "Connecting…" }[reach as string] ?? "Offline"} <DemoTag />
        </p>
      </div>
      <Button look="primary" icon={Plus} onClick={() => goTo("/new")}>
        New session
      </Button>
    </header>
  );
}
