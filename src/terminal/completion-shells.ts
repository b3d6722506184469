/** The shells that have a script in `hooks/completion`. */
export const COMPLETION_SHELLS = ["bash", "zsh", "fish"];
