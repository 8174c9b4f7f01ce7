// Paints settled ink and exports, so that neither holds up the pen.

import { expose } from "comlink";
import { Studio } from "./studio";

expose(new Studio());
