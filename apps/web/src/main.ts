import { openClient } from "./data/client";

// Storage opens while the views are still being fetched and compiled.
const opening = openClient(location.origin);
void import("./shell/launch").then(({ launch }) => launch(opening));
