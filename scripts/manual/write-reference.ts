import { writeFileSync } from "node:fs";
import { renderReference, REFERENCE_PATH } from "./reference.ts";

writeFileSync(REFERENCE_PATH, await renderReference());
