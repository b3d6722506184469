import { showInPager } from "../git/pager.ts";
import type { CommandContext } from "./context.ts";

/** Prints `text` through the pager if stdout is a terminal, as git does, otherwise directly. */
export function printPaged(context: CommandContext, text: string): void {
  if (context.out.getColumnCount() === undefined) context.out.writeRaw(text);
  else showInPager(context, text);
}
