import { type ComponentType, type ReactNode, useEffect, useState } from "react";

type Deferred<Props> = ((props: Props) => ReactNode) & { preload(): void };

/** A component whose code loads on first use. Unlike `lazy`, it shows the moment that code arrives. */
export function deferred<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
  Meanwhile?: ComponentType<Props>,
): Deferred<Props> {
  let Loaded: ComponentType<Props> | undefined;
  async function fetchCode(): Promise<void> {
    Loaded ??= await load();
  }
  function Component(props: Props): ReactNode {
    const [, setIsLoaded] = useState(Boolean(Loaded));
    useEffect(() => {
      fetchCode().then(
        () => setIsLoaded(true),
        // Thrown from a state update, it reaches the error boundary, which offers a reload.
        (error: unknown) =>
          setIsLoaded(() => {
            throw error;
          }),
      );
    }, []);
    const Shown = Loaded ?? Meanwhile;
    return Shown && <Shown {...props} />;
  }
  return Object.assign(Component, { preload: () => void fetchCode().catch(() => {}) });
}
