import { confirm } from "@clack/prompts";

/** Returns true if the user confirms, and false if the user declines or cancels. */
export const promptForConfirmation = async (message: string): Promise<boolean> =>
  (await confirm({ message, initialValue: false })) === true;
