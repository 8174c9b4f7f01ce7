import { callTool, inSequence, say, type Script } from "../steps";
import { WORD_MS } from "./scenes";

const CHECKOUT = {
  diagramId: "checkout",
  title: "From menu to order",
  blocks: [
    { id: "visitor", label: "Visitor", shape: "round", colour: "black" },
    { id: "menu", label: "menu.js" },
    { id: "cart", label: "cart.js" },
    { id: "style", label: "style.css", colour: "yellow" },
    { id: "checkout", label: "Check out", colour: "green" },
    { id: "order", label: "Order (not built yet)", colour: "red" },
  ],
  arrows: [
    { from: "visitor", to: "menu", label: "browses" },
    { from: "menu", to: "cart", label: "adds lines" },
    { from: "menu", to: "style" },
    { from: "cart", to: "checkout", label: "total" },
    { from: "checkout", to: "order" },
  ],
};

const SIZE_CARD = {
  type: "metrics",
  title: "The shop today",
  metrics: [
    { label: "Scripts", value: "2" },
    { label: "Tests", value: "1" },
    { label: "Dependencies", value: "0" },
  ],
};

export const DRAWING_SCENES: Record<string, Script> = {
  "Draw how an order flows": (request) =>
    inSequence(
      request,
      [callTool("lapdesk_diagram_publish", CHECKOUT)],
      [callTool("lapdesk_card_show", { card: SIZE_CARD })],
      [
        say(
          "Open the diagram to move its blocks or draw on it. I see your edits when I next read it.",
        ),
      ],
    ),
  "Redesign the shop's front page": (request) =>
    inSequence(
      request,
      [
        say("A rough layout would save us a few rounds."),
        callTool("lapdesk_sketch_ask", {
          prompt: "Sketch where the menu and the basket should go.",
        }),
      ],
      [
        say(
          request.toolResults[0]?.includes("declined")
            ? "No problem. I'll propose a layout instead."
            : "Got it. I'll build from that.",
          WORD_MS,
        ),
      ],
    ),
};
