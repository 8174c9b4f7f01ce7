import { type ReactNode, useEffect } from "react";
import { useLocationProperty } from "wouter/use-browser-location";
import { useReach } from "../../data/hooks";
import { deferred } from "../../ui/deferred";
import { replaceWith } from "../../ui/navigation";
import { invitationIn } from "./invitation";

const PairingScreen = deferred(async () => (await import("./PairingScreen")).PairingScreen);

/** Shows the app to a paired device, and the way to pair to any other. */
export function PairingGate({ children }: { children: ReactNode }): ReactNode {
  const reach = useReach();
  const invitation = invitationIn(useLocationProperty(() => location.hash));
  useEffect(() => {
    if (invitation && reach === "live") replaceWith(location.pathname);
  }, [invitation, reach]);

  if (reach !== "unpaired" && reach !== "revoked") return children;
  return (
    <PairingScreen key={invitation} invitation={invitation} wasRevoked={reach === "revoked"} />
  );
}
