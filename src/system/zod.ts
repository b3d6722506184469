/*
 * The part of zod that the schemas of stored data use. Most commands read such data, so the build
 * emits this module once, as a shared bundle.
 */

export type * from "zod/mini";
export {
  array,
  discriminatedUnion,
  enum,
  literal,
  number,
  object,
  optional,
  record,
  regex,
  string,
  tuple,
  union,
} from "zod/mini";
