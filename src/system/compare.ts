/** Compares by UTF-16 code unit, so the order is the same in every locale. */
export const compareStrings = (a: string, b: string): number => +(a > b) - +(a < b);
