import { type RefObject, useLayoutEffect } from "react";

/** Grows a text box with its text. Safari has no `field-sizing` before 26. */
export function useFittedHeight(box: RefObject<HTMLTextAreaElement | null>, text: string): void {
  useLayoutEffect(() => {
    const element = box.current as HTMLTextAreaElement;
    function fit(): void {
      element.style.removeProperty("height");
      if (text) element.style.setProperty("height", `${element.scrollHeight}px`);
    }
    fit();
    addEventListener("resize", fit);
    return () => removeEventListener("resize", fit);
  }, [box, text]);
}
