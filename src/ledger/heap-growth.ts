import { setFlagsFromString } from "node:v8";

/**
 * Makes V8 collect garbage earlier, for bulk operations. By default the heap grows to four times
 * its live size.
 */
export const limitHeapGrowth = (): void => setFlagsFromString("--heap-growing-percent=30");
