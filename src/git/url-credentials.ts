/** Removes the `user:password@` part of every URL in `text`. */
export const stripUrlCredentials = (text: string): string => text.replace(/:\/\/[^/\s]*@/g, "://");
