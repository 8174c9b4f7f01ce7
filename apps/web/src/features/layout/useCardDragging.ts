import { inOrder, type SessionId } from "@lapdesk/protocol";
import { type RefObject, useEffect } from "react";
import type { Client } from "../../data/client";
import { useClient } from "../../data/hooks";
import { Drag, type Drop } from "./dragging";

const LONG_PRESS_MS = 400;
const SLOP_PIXELS = 10;

function applyDrop(
  { replica, connection }: Client,
  sessionId: SessionId,
  { groupId, beside }: Drop,
): void {
  const siblings = inOrder(replica.view.getState().pins.values()).filter(
    (pin) => pin.groupId === groupId && pin.id !== sessionId,
  );
  const next = siblings[siblings.findIndex(({ id }) => id === beside?.id) + 1];
  const beforeId = beside && (beside.isAfter ? (next?.id ?? null) : beside.id);
  void connection.mutate("layout.move", { sessionId, groupId, beforeId });
}

/** Lets a long press pick up any pinned card inside this element. Its first child scrolls. */
export function useCardDragging(ref: RefObject<HTMLElement | null>): void {
  const client = useClient();
  useEffect(() => {
    const area = ref.current as HTMLElement;
    const mounted = new AbortController();
    let drag: Drag | null = null;
    const holdStill = (event: Event): void => {
      if (drag) event.preventDefault();
    };

    function press(down: PointerEvent): void {
      const target = down.target as HTMLElement;
      const card = target.closest<HTMLElement>("[data-pinned]");
      if (!card || !down.isPrimary || down.button !== 0 || target.closest("button")) return;
      const pressing = new AbortController();
      const options = { signal: pressing.signal, passive: false };
      const timer = setTimeout(
        () => (drag = new Drag(card, area.firstElementChild as HTMLElement, down)),
        LONG_PRESS_MS,
      );

      function release(event: Event): void {
        clearTimeout(timer);
        pressing.abort();
        if (!drag) return;
        const drop = drag.end();
        drag = null;
        const swallow = (click: Event): void => {
          click.preventDefault();
          click.stopPropagation();
        };
        // A drop's click, if one comes, must not open the card. The next press is a new wish.
        addEventListener("click", swallow, { capture: true, once: true });
        for (const next of ["pointerdown", "keydown"])
          addEventListener(next, () => removeEventListener("click", swallow, true), { once: true });
        if (drop && event.type === "pointerup")
          applyDrop(client, card?.dataset.pinned as SessionId, drop);
      }

      addEventListener(
        "pointermove",
        (move) => {
          if (move.pointerId !== down.pointerId) return;
          if (drag) drag.moveTo(move);
          else if (
            Math.hypot(move.clientX - down.clientX, move.clientY - down.clientY) > SLOP_PIXELS
          )
            release(move);
        },
        options,
      );
      addEventListener("pointerup", release, options);
      addEventListener("pointercancel", release, options);
      addEventListener("contextmenu", (event) => event.preventDefault(), options);
      mounted.signal.addEventListener("abort", release, options);
      // Touches keep going to their first target, even once the list has scrolled it out of the page.
      target.addEventListener("touchmove", holdStill, options);
    }

    area.addEventListener("pointerdown", press, { signal: mounted.signal });
    // Safari decides whether a touch can be held back when it begins, from the listeners it has then.
    area.addEventListener("touchmove", holdStill, { signal: mounted.signal, passive: false });
    return () => mounted.abort();
  }, [ref, client]);
}
